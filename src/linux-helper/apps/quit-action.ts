// An app may run on after its last window. Its own Quit command still works then, and lets it save.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessRef } from '../../drivers/desktop/protocol/methods.js';
import { hasCode } from '../../system/errors.js';
import { Peer } from '../atspi/peer.js';
import { childrenOf, identify, nameOf } from '../atspi/properties.js';
import { joinSessionBus } from '../atspi/registry.js';
import { textOf } from '../x11/display.js';

// Whole labels only: "Exit Full Screen" is something else.
const QUIT =
  /^(?:quit|exit|beenden|quitter|salir|sair|esci|afsluiten|avsluta|zakończ|выход|выйти|終了|退出|끝내기)(?:\(.\))?$/iu;
// From a menu bar down to its items, which Qt keeps in a menu of their own.
const MENU_DEPTH = 3;
// An item that asks a question is not answered until a person has.
const ANSWER_TIMEOUT_MS = 300;

async function quitItemsUnder(peer: Peer, path: string, depth: number): Promise<string[]> {
  const found = (await childrenOf(peer, path)).map(async (child) => {
    const [identity, name = ''] = await Promise.all([identify(peer, child), nameOf(peer, child)]);
    if (identity?.role === 'menu item' && QUIT.test(name.trim())) return [child];
    return depth > 1 ? quitItemsUnder(peer, child, depth - 1) : [];
  });
  return (await Promise.all(found)).flat();
}

/** The menus of a hidden window are no longer in the tree, but those that were read still answer. Returns whether one has the item. */
export async function chooseQuitItem(app: ProcessRef, signal: AbortSignal): Promise<boolean> {
  const choose = async (peer: Peer): Promise<boolean> => {
    const bars = [...peer.identities].flatMap(([path, { role }]) => (role === 'menu bar' ? path : []));
    const [item] = (await Promise.all(bars.map((bar) => quitItemsUnder(peer, bar, MENU_DEPTH)))).flat();
    if (!item) return false;
    const chosen = peer.ask<boolean>(item, 'Action.DoAction', 'i', [0]).catch(() => true);
    return !!(await Promise.race([chosen, sleep(ANSWER_TIMEOUT_MS, true)]));
  };
  return !!(await Peer.run(app, signal, choose).catch((error: unknown) => {
    if (!hasCode(error, 'app_not_responding')) throw error;
  }));
}

/** GTK has one on the session bus, and only a window says where the command is. */
let last: { app: ProcessRef; destination: string; path: string } | undefined;

export function rememberQuitAction(app: ProcessRef, windows: number[]): void {
  for (const window of windows) {
    const [destination, path] = ['_GTK_UNIQUE_BUS_NAME', '_GTK_APPLICATION_OBJECT_PATH'].map((name) =>
      textOf(window, name),
    );
    if (destination && path) last = { app, destination, path };
  }
}

/** Returns whether the app has one. */
export async function activateQuitAction({ pid, started }: ProcessRef): Promise<boolean> {
  if (last?.app.pid !== pid || last.app.started !== started) return false;
  const { destination, path } = last;
  const bus = await joinSessionBus().catch(() => undefined);
  const call = { destination, path, interface: 'org.gtk.Actions', member: 'Activate', signature: 'sava{sv}' };
  const answer = await bus?.call({ ...call, body: ['quit', [], []] }).catch(() => undefined);
  bus?.close();
  return !!answer;
}
