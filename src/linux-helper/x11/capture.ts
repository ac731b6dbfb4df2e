import type { Params, ProcessRef, Result } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import { intersection, type Rect, subtract, union } from '../../tree/geometry.js';
import { processState, requireRunning } from '../apps/process.js';
import { encodePng } from '../png.js';
import { displayError, exclusively, x11 } from './display.js';
import { screenRect, stack } from './windows.js';

const MASK_GREY = 0x80;
const BAND_ROWS = 200;

export interface Pixels {
  /** In PNG's layout. The next capture overwrites them. */
  scanlines: Buffer;
  frame: Rect;
  /** Another program's window hides part of the app. */
  covered: boolean;
}

let scratch = Buffer.alloc(0);

export function capture(params: Params<'capture'>): Result<'capture'> {
  const { scanlines, frame, covered } = grabPixels(params);
  const { width, height } = frame;
  return { png: encodePng(scanlines, width, height).toString('base64'), frame, width, height, covered };
}

/** Captures a region, or an app's windows with everything else painted grey. `only` filters the windows by id. */
export function grabPixels({ app, others = [], region }: Params<'capture'>, only?: string[]): Pixels {
  // A stopped app can still be captured, and that screenshot is evidence.
  if (app && processState(app) === 'exited') requireRunning(app);
  return exclusively(() => {
    const own = app && appLayout([app, ...others], only);
    const { frame, pieces, covered } = own && !region ? own : regionLayout(region, own?.pieces);
    const stride = 1 + frame.width * 3;
    if (scratch.length < stride * frame.height) scratch = Buffer.alloc(stride * frame.height);
    const scanlines = scratch.subarray(0, stride * frame.height).fill(MASK_GREY);
    for (let row = 0; row < frame.height; row++) scanlines[row * stride] = 0;
    for (const { x, y, width, height } of pieces.flatMap(inBands)) {
      const offset = (y - frame.y) * stride + 1 + (x - frame.x) * 3;
      if (x11().capture(x, y, width, height, scanlines, offset, stride)) continue;
      throw displayError('The X server gave no 24-bit screenshot.', 'Run X at depth 24, or use `--desktop private`.');
    }
    return { scanlines, frame, covered };
  });
}

/** Each read needs shared memory of its own size, so a large one is made in bands. */
function inBands(rect: Rect): Rect[] {
  return Array.from({ length: Math.ceil(rect.height / BAND_ROWS) }, (_, band) => ({
    ...rect,
    y: rect.y + band * BAND_ROWS,
    height: Math.min(BAND_ROWS, rect.height - band * BAND_ROWS),
  }));
}

type Layout = Omit<Pixels, 'scanlines'> & { pieces: Rect[] };

/** With `within`, what lies outside those rectangles is left out. */
function regionLayout(region: Rect | undefined, within?: Rect[]): Layout {
  const screen = screenRect();
  const frame = region && intersection(region, screen);
  if (frame)
    return { frame, pieces: (within ?? [frame]).flatMap((piece) => intersection(piece, frame) ?? []), covered: false };
  throw new ArgusError(
    'invalid_argument',
    `The region is not on the screen, which is ${screen.width}×${screen.height} from (0, 0).`,
    'Give a region inside it.',
  );
}

function appLayout(processes: ProcessRef[], only?: string[]): Layout {
  const screen = screenRect();
  const foreign: Rect[] = [];
  const own: Rect[] = [];
  const pieces: Rect[] = [];
  let covered = false;
  for (const window of stack()) {
    const rect = intersection(window.outerRect, screen);
    if (rect && processes.some(({ pid }) => pid === window.pid) && (only?.includes(String(window.client)) ?? true)) {
      own.push(rect);
      covered ||= foreign.some((hole) => intersection(hole, rect));
      pieces.push(...foreign.reduce((parts, hole) => parts.flatMap((part) => subtract(part, hole)), [rect]));
    } else if (rect) {
      foreign.push(rect);
    }
  }
  if (own.length > 0) return { frame: own.reduce(union), pieces, covered };
  throw new ArgusError('not_actionable', 'The app has no window on the screen.', 'Open or restore one of its windows.');
}
