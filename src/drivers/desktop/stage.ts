import type { Move, ScreenAction } from '../../actions/index.js';
import type { Deadline } from '../../system/deadline.js';
import { ArgusError, hasCode } from '../../system/errors.js';
import { descendants, type Snapshot, type UiElement } from '../../tree/element.js';
import type { Screenshot } from '../driver.js';
import { SAVE_GRACE_MS, type Stage, type Start, UNHEARD } from '../stage.js';
import type { Apps } from './apps/apps.js';
import type { KnownApp } from './apps/exit-status.js';
import { launchApp } from './apps/launch.js';
import { exactMatches, nameWithPid } from './apps/match.js';
import { quitApp } from './apps/quit.js';
import { DesktopDriver } from './driver.js';
import { ActionContext } from './input/context.js';
import { turnWheel } from './input/scroll.js';

const QUIT_WAIT_MS = 8000;
const LAUNCH_WAIT_MS = 15_000;
const SCROLL_TIMEOUT_MS = 10_000;
// A step of the wheel moves a view by at most this, so that no row is passed unseen.
const MAX_WHEEL_STEP_PX = 100;
const ON_SCREEN = ['click', 'type', 'keys', 'scroll', 'click_at', 'hover_at', 'drag', 'type_at'];

export class ScreenStage implements Stage {
  readonly writes = undefined;
  /** Runs while the app is down, at the next restart only. */
  whileDown: (() => Promise<void>) | undefined;
  hasRestarted = false;

  /** Without a surface, the first restart launches the app. */
  constructor(
    private readonly apps: Apps,
    private current?: DesktopDriver,
  ) {}

  private get surface(): DesktopDriver {
    return this.current as DesktopDriver;
  }

  get app(): KnownApp {
    return this.surface.app;
  }

  /** Launches an app for a command that has no session. One that a person has open is quit only with their leave. */
  static async launch(
    apps: Apps,
    start: Start | undefined,
    mayRelaunch: boolean,
    deadline: Deadline,
  ): Promise<ScreenStage> {
    const [running] = start && 'target' in start ? exactMatches(await apps.running(deadline), start.target) : [];
    if (running && !mayRelaunch)
      throw new ArgusError(
        'permission_denied',
        `${nameWithPid(running)} is running, and would have to quit for a fresh start.`,
        'Quit it, or add --relaunch.',
      );
    const stage = new ScreenStage(apps, running && new DesktopDriver(apps.helper, apps.permitted(running)));
    await stage.restart(deadline, start);
    return stage;
  }

  /** It never answers the app's questions, and kills it only under `mayKill`: either could lose a person's work. */
  async quit(deadline: Deadline): Promise<void> {
    const { apps, current } = this;
    if (!current || !(await apps.isAlive(current.app, deadline))) return;
    const force = apps.mayKill && !!current.app.launch;
    if (!force) await deadline.sleep(Math.max(0, (current.lastInputAt ?? 0) + SAVE_GRACE_MS - performance.now()));
    current.wasAskedToQuit = true;
    await quitApp(apps, current.app, force, QUIT_WAIT_MS * apps.helper.slowdown(), deadline);
  }

  async restart(deadline: Deadline, start?: Start): Promise<void> {
    const { target, args } =
      start && 'target' in start ? start : (this.surface.app.command ?? { target: this.surface.app.id, args: [] });
    await this.quit(deadline);
    this.hasRestarted = true;
    await this.whileDown?.();
    this.whileDown = undefined;
    const { app, how } = await launchApp(
      this.apps,
      target,
      args,
      LAUNCH_WAIT_MS * this.apps.helper.slowdown(),
      deadline,
      { evenIfRunning: true },
    );
    if (how !== 'started')
      throw new ArgusError(
        'not_actionable',
        `The launch went to ${nameWithPid(app)}, which was already running, so it was no fresh start.`,
        'Quit that one first.',
      );
    if (this.current) this.current.rebind(app);
    else this.current = new DesktopDriver(this.apps.helper, app);
  }

  async act(move: Move, deadline: Deadline): Promise<void> {
    if (move.kind === 'relaunch') return this.restart(deadline, move.command);
    if (!ON_SCREEN.includes(move.kind))
      throw new ArgusError('unsupported', 'That step is for the web.', 'Leave it out.');
    await this.surface.prepare(deadline);
    await this.surface.perform(move as ScreenAction, deadline, UNHEARD);
  }

  look(deadline: Deadline): Promise<Snapshot> {
    return this.surface.target.read(deadline, { thorough: true });
  }

  async calm(deadline: Deadline, timeoutMs: number): Promise<string | undefined> {
    const { settled } = await this.surface.target.call(
      'settle',
      { quiet_ms: 300, first_ms: 0, limit_ms: timeoutMs },
      deadline,
    );
    return settled ? undefined : 'the app is still drawing';
  }

  /** A long table is read only by the rows that show. */
  async sweep(deadline: Deadline, isEnough: (snapshot: Snapshot) => boolean): Promise<string | undefined> {
    const action = new ActionContext(
      this.surface.target,
      deadline,
      UNHEARD,
      await this.surface.target.read(deadline, { thorough: true }),
    );
    const long = action.now.elements.filter(({ unread }) => unread);
    if (long.length > 0) await this.surface.prepare(deadline);
    const end = performance.now() + SCROLL_TIMEOUT_MS;
    for (const { id, frame, unread = 0 } of long) {
      const find = (): UiElement | undefined => action.now.elements.find((element) => element.id === id);
      const rows = (): string =>
        JSON.stringify(descendants(find() ?? (long[0] as UiElement)).map(({ name, value }) => [name, value]));
      let hasMoved = false;
      for (const direction of ['up', 'down'] as const) {
        for (let earlier = ''; rows() !== earlier; hasMoved ||= rows() !== earlier) {
          const table = find();
          if (!table || performance.now() > end) return `a list with ${unread} more rows is too long to scroll through`;
          earlier = rows();
          const failure = await turnWheel(
            action,
            table,
            direction,
            Math.max(1, Math.floor((frame?.height ?? 0) / MAX_WHEEL_STEP_PX)),
          ).catch((error: unknown) => {
            if (!hasCode(error, 'not_actionable', 'unsupported')) throw error;
            return error;
          });
          if (failure) return `a list with ${unread} more rows could not be scrolled`;
          if (isEnough(action.now)) return undefined;
        }
      }
      if (!hasMoved) return `a list with ${unread} more rows did not scroll`;
    }
    return undefined;
  }

  arrival(): ReturnType<Stage['arrival']> {
    return {};
  }

  picture(deadline: Deadline): Promise<Screenshot> {
    return this.surface.picture(deadline);
  }
}
