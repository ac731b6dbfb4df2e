import { PROTOCOL_VERSIONS } from '../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../system/errors.js';
import { activate, front, quit, resize } from './apps/control.js';
import { launch, launched, output, sandbox } from './apps/launch.js';
import { listApps, listOwners } from './apps/list.js';
import { processState } from './apps/process.js';
import { quiet } from './apps/quiet.js';
import { isStale, packageVersion } from './apps/version.js';
import { elementAt, reveal } from './atspi/locate.js';
import { readRows } from './atspi/table.js';
import { readTree } from './atspi/tree.js';
import { runChecks } from './checks.js';
import { recognize } from './recognize.js';
import type { Handlers } from './serve.js';
import { capture } from './x11/capture.js';
import { clipboard } from './x11/clipboard.js';
import { pressChords, typeText } from './x11/keyboard.js';
import { click, drag, move, releaseEverything, scroll } from './x11/pointer.js';
import { settle } from './x11/settle.js';

export const handlers: Handlers = {
  hello: ({ protocol, newest: offered = protocol }) => {
    const { oldest, newest } = PROTOCOL_VERSIONS;
    if (protocol >= oldest && protocol <= newest)
      return { protocol: Math.min(Math.max(protocol, offered), newest), platform: 'linux' };
    throw new ArgusError(
      'unsupported',
      `This helper speaks protocols up to ${newest}, not ${protocol}.`,
      'Use a helper and a server from the same release of Argus.',
    );
  },
  check: async ({ thorough }, signal) => ({ checks: await runChecks(thorough, signal) }),
  apps: async (_, signal) => ({ apps: await listApps(signal) }),
  owners: () => ({ owners: listOwners() }),
  version: async ({ app }, signal) => ({
    version: await packageVersion(app, signal),
    stale: isStale(app) || undefined,
  }),
  process: ({ app }) => ({ state: processState(app) }),
  launch,
  launched,
  output,
  sandbox,
  quit,
  front,
  activate,
  resize,
  tree: readTree,
  rows: readRows,
  element_at: elementAt,
  perform: (params, signal) => {
    if (params.action === 'reveal') return reveal(params, signal);
    // AT-SPI's DoAction freezes GTK 3 dialogs, blocks in Qt and drops presses in GTK 4.
    throw new ArgusError('unsupported', 'Nothing is pressable on Linux.', 'Click it instead.');
  },
  click,
  move,
  drag,
  scroll,
  keys: pressChords,
  type: typeText,
  clipboard,
  release: releaseEverything,
  settle,
  quiet,
  capture,
  recognize,
};
