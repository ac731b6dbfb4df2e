import type { Params, Result } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import { Peer } from './peer.js';
import { fromScreen } from './placement.js';
import { placements } from './tree.js';

const MAX_DEPTH = 120;
const SCROLL_ANYWHERE = 6;

/** The toolkit's hit test at a point of one window, deepest first. Each call descends only one level. */
export async function elementAt(
  { app, at, within }: Params<'element_at'>,
  signal: AbortSignal,
): Promise<Result<'element_at'>> {
  const window = placements.get(within);
  if (!window) return { handles: [] };
  const handles = await Peer.run(app, signal, async (peer) => {
    const found: string[] = [];
    let placement = window;
    for (let path: string | undefined = within; path && !found.includes(path) && found.length < MAX_DEPTH; ) {
      found.unshift(path);
      placement = placements.get(path) ?? placement;
      const { x, y } = fromScreen(at, placement);
      path = await peer.askPath(path, 'Component.GetAccessibleAtPoint', 'iiu', [x, y, peer.coordinates]);
    }
    return found;
  });
  return { handles: handles ?? [] };
}

export async function reveal({ app, handle }: Params<'perform'>, signal: AbortSignal): Promise<Result<'perform'>> {
  const scroll = async (peer: Peer): Promise<boolean | undefined> =>
    (await peer.quirks.reveal?.(peer, handle)) ?? peer.ask(handle, 'Component.ScrollTo', 'u', [SCROLL_ANYWHERE]);
  if (await Peer.run(app, signal, scroll)) return { method: 'scroll request' };
  throw new ArgusError('unsupported', 'The app cannot scroll to an element.', 'Scroll with the wheel.');
}
