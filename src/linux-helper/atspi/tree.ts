import type { Params, RawNode, RawWindow, Result } from '../../drivers/desktop/protocol/methods.js';
import type { Rect } from '../../tree/geometry.js';
import { requireRunning } from '../apps/process.js';
import { watchingActivity } from '../x11/activity.js';
import { caughtUp } from '../x11/ping.js';
import { type AppWindow, clientsOf, titleOf, windowsOf } from '../x11/windows.js';
import { childrenOf } from './facts.js';
import { Peer, type Toolkit } from './peer.js';
import { type Placement, place, placeChild, toScreen } from './placement.js';
import { ROOT_PATH } from './registry.js';
import { type Branch, Walk } from './walk.js';

/** Where each window of the last tree was, and each part that counts differently, for questions about a point in it. */
export const placements = new Map<string, Placement>();

export async function readTree(
  { app, budget_ms, thorough }: Params<'tree'>,
  signal: AbortSignal,
): Promise<Result<'tree'>> {
  const { read, disturbed } = await watchingActivity(app, async (activity) => {
    const read = await Peer.talk(app, signal, async (peer) => {
      const walk = new Walk(peer, budget_ms, thorough, peer.isGtk2 ? popupsOf(app.pid) : []);
      // Every child of the application is a window, whatever role it claims.
      const roots = await walk.branches(await childrenOf(peer, ROOT_PATH));
      return { roots, truncated: walk.truncated, toolkit: peer.toolkit };
    });
    return { read, disturbed: activity.hasChanged() };
  });
  // With no tree to ask, only a ping tells a hung app from an empty one.
  if (!read) await caughtUp(app, signal);
  const shown = windowsOf(app.pid);
  requireRunning(app);

  placements.clear();
  const nodes = read ? flatten(read.roots, read.toolkit, shown) : [];
  return {
    windows: describeWindows(app.pid, shown),
    nodes,
    truncated: read?.truncated ?? false,
    disturbed,
    toolkit: read?.toolkit,
  };
}

const popupsOf = (pid: number): Rect[] =>
  windowsOf(pid)
    .filter(({ kind }) => kind === 'popup')
    .map(({ frame }) => frame);

/** Parents first, in screen coordinates. Where a window cannot be found there are none, so that nothing is clicked by guess. */
function flatten(roots: Branch[], toolkit: Toolkit, shown: AppWindow[]): RawNode[] {
  const nodes: RawNode[] = [];
  const add = (
    { children, active: _, frame, ...node }: Branch,
    parent: number,
    placement?: Placement,
    outer?: Placement,
  ): void => {
    if (placement && placement !== outer) placements.set(node.handle, placement);
    const window = placement?.window === outer?.window ? undefined : placement?.window.id;
    const placed = frame && placement && toScreen(frame, placement);
    const index = nodes.push({ ...node, parent, window, frame: placed }) - 1;
    for (const child of children)
      add(child, index, placement && placeChild(child, placed, placement, toolkit, shown), placement);
  };
  for (const root of roots) add(root, -1, place(root, shown, toolkit));
  return nodes;
}

function describeWindows(pid: number, shown: AppWindow[]): RawWindow[] {
  const minimized = clientsOf(pid).filter((client) => !shown.some((window) => window.client === client));
  return [
    ...shown.map(({ id, title, kind, frame, dialog, modal, focused }) => ({
      id,
      title,
      kind,
      frame,
      dialog,
      modal,
      focused,
    })),
    ...minimized.map(
      (client): RawWindow => ({
        id: String(client),
        title: titleOf(client),
        kind: 'normal',
        dialog: false,
        modal: false,
        focused: false,
      }),
    ),
  ];
}
