import type { Params, Result } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import { childrenOf, extentsOf, identify, type Reference } from './facts.js';
import { Peer } from './peer.js';
import { fromScreen } from './placement.js';
import { placements } from './tree.js';

const MAX_DEPTH = 120;
const SCROLL_ANYWHERE = 6;

/** What the toolkit finds at a point of one window, deepest first. Each level only knows the next. */
export async function elementAt(
  { app, at, within }: Params<'element_at'>,
  signal: AbortSignal,
): Promise<Result<'element_at'>> {
  const window = placements.get(within);
  if (!window) return { handles: [] };
  const handles = await Peer.talk(app, signal, async (peer) => {
    const found: string[] = [];
    let placement = window;
    for (let path: string | undefined = within; path && !found.includes(path) && found.length < MAX_DEPTH; ) {
      found.unshift(path);
      placement = placements.get(path) ?? placement;
      const { x, y } = fromScreen(at, placement);
      path = peer.pathOf(
        await peer.ask<Reference>(path, 'Component.GetAccessibleAtPoint', 'iiu', [x, y, peer.coordinates]),
      );
    }
    return found;
  });
  return { handles: handles ?? [] };
}

export async function reveal({ app, handle }: Params<'perform'>, signal: AbortSignal): Promise<Result<'perform'>> {
  const scrolled = await Peer.talk(app, signal, async (peer) =>
    (await isSpareTab(peer, handle))
      ? selectTab(peer, handle)
      : peer.ask<boolean>(handle, 'Component.ScrollTo', 'u', [SCROLL_ANYWHERE]),
  );
  if (scrolled) return { method: 'scroll request' };
  throw new ArgusError('unsupported', 'The app cannot scroll to an element.', 'Scroll with the wheel.');
}

const isSpareTab = async (peer: Peer, path: string): Promise<boolean> =>
  peer.toolkit === 'atk' && (await identify(peer, path))?.role === 'page tab' && !(await extentsOf(peer, path));

/** GTK's tab bar scrolls only by turning to another tab. */
async function selectTab(peer: Peer, tab: string): Promise<boolean | undefined> {
  const bar = peer.pathOf(await peer.property<Reference>(tab, 'Accessible.Parent'));
  const index = bar === undefined ? -1 : (await childrenOf(peer, bar)).indexOf(tab);
  return bar !== undefined && index >= 0 && peer.ask<boolean>(bar, 'Selection.SelectChild', 'i', [index]);
}
