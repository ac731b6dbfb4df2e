import type { Params, Result } from '../drivers/desktop/protocol/methods.js';
import { placedLines, recognizeText } from '../images/recognition.js';
import { encodePng } from './png.js';
import { grabPixels } from './x11/capture.js';
import { windowsOf } from './x11/windows.js';

export async function recognize(
  { app, others, region, is_label: isLabel, script }: Params<'recognize'>,
  signal: AbortSignal,
): Promise<Result<'recognize'>> {
  // Nothing behind an open menu can be reached, and its words would run into the menu's.
  const menus = windowsOf(app.pid).filter(({ kind, modal }) => kind === 'popup' && modal);
  const only = menus.length > 0 ? menus.map(({ client }) => String(client)) : undefined;
  const { scanlines, frame } = grabPixels({ app, others, region }, only);
  const png = encodePng(scanlines, frame.width, frame.height);
  const { lines, scripts } = await recognizeText(png, { isLabel, script }, signal);
  return { lines: placedLines(lines, (part) => ({ ...part, x: frame.x + part.x, y: frame.y + part.y })), scripts };
}
