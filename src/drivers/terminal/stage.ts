import type { ScreenAction } from '../../actions/index.js';
import { type Stage, UNHEARD } from '../stage.js';
import type { TerminalDriver } from './driver.js';

export function terminalStage(surface: TerminalDriver): Stage {
  return {
    writes: undefined,
    restart: (deadline) => surface.start(deadline),
    async act(move, deadline) {
      await (move.kind === 'relaunch' ? surface.start(deadline) : surface.act(move as ScreenAction, deadline, UNHEARD));
    },
    look: async () => surface.read(),
    calm: async (deadline, timeoutMs) =>
      (await surface.program.settle(deadline, { quietMs: 300, timeoutMs }))
        ? undefined
        : 'the program is still writing',
    // A read has the scrollback already.
    sweep: async () => undefined,
    arrival: () => ({}),
    picture: () => surface.picture(),
  };
}
