import type { ActionOf } from '../../../actions/index.js';
import { ArgusError } from '../../../system/errors.js';
import type { Rect } from '../../../tree/geometry.js';
import { quote } from '../../../tree/text.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import type { DesktopActionContext } from './context.js';

const RESIZE_TIMEOUT_MS = 1500;

export async function resize(context: DesktopActionContext, { width, height }: ActionOf<'resize'>): Promise<string> {
  const window = context.now.screenWindows.find(({ kind, frame }) => kind === 'normal' && frame);
  if (!window) throw new ArgusError('not_actionable', 'The app has no window on the screen.', 'Open one first.');
  const frameIn = ({ screenWindows }: DesktopSnapshot): Rect | undefined =>
    screenWindows.find(({ id }) => id === window.id)?.frame;
  const sizeOf = (frame: Partial<Rect> = {}): string => `${frame.width}×${frame.height}`;
  const asked = sizeOf({ width, height });
  await context.send('resize', { window: window.id, width, height }, 'resized the window');
  const hasChanged = (snapshot: DesktopSnapshot): boolean =>
    sizeOf(frameIn(snapshot)) === asked || sizeOf(frameIn(snapshot)) !== sizeOf(window.frame);
  const reached = sizeOf(frameIn(await context.settle(hasChanged, RESIZE_TIMEOUT_MS)) ?? window.frame);
  if (reached !== asked) context.notes.push(`The app or the screen allows only ${reached}.`);
  return `Resized the window ${quote(window.title)} to ${reached}`;
}
