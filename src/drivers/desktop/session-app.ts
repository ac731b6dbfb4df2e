import type { LaunchCommand } from '../../actions/shared/launch-command.js';
import type { Deadline } from '../../system/deadline.js';
import { SAVE_GRACE_MS } from '../driver.js';
import { type Apps, refOf } from './apps/apps.js';
import type { KnownApp } from './apps/exit-status.js';
import { quitApp } from './apps/quit.js';
import { opensRealFiles } from './apps/real-files.js';
import { Shutdown, type Unsaved } from './apps/shutdown.js';
import { ClipboardWatch } from './clipboard.js';
import type { Desktop } from './display/desktop.js';
import { CellImages } from './pixels/cell-images.js';
import { ProcessTreeClient } from './process-tree-client.js';

const QUIT_TIMEOUT_MS = 8000;
const POLL_MS = 100;
const MAX_WAIT_MS = 600_000;

export type Ending = Partial<Pick<Shutdown, 'hasDiscarded' | 'wasTerminated'>>;

/** One app of a session, from its launch to its exit. */
export class SessionApp {
  readonly client: ProcessTreeClient;
  readonly clipboard: ClipboardWatch;
  readonly cells = new CellImages();
  readonly since = performance.now();
  /** A quit was asked for, so an exit after the app's question is no crash. */
  wasAskedToQuit = false;

  private lastInputAt: number | undefined;

  constructor(
    private readonly desktop: Desktop,
    private readonly apps: Apps,
    app: KnownApp,
  ) {
    this.client = new ProcessTreeClient(apps, app);
    this.clipboard = new ClipboardWatch(apps.helper);
  }

  get app(): KnownApp {
    return this.client.app;
  }

  get command(): LaunchCommand {
    return this.app.command ?? { target: this.app.path ?? this.app.id, args: [] };
  }

  noteInput(text = ''): void {
    this.lastInputAt = performance.now();
    if (this.app.command) this.apps.withInput.add(this.app.command);
    if (/^\/[^\0\n]*\n?$/.test(text)) this.apps.noteArguments(this.app, { target: '', args: [text] });
  }

  /** A Mac does not tell. */
  async isQuiet(deadline: Deadline, withinMs: number): Promise<boolean> {
    const { helper } = this.apps;
    if ((await helper.platform(deadline)) !== 'linux' || (await helper.protocol(deadline)) < 3) return false;
    const params = { app: refOf(this.app), within_ms: Math.min(withinMs, MAX_WAIT_MS) };
    // The next read or quit reports an app that has ended or hangs.
    return helper.call('quiet', params, deadline).then(
      ({ quiet }) => quiet,
      () => false,
    );
  }

  /** On the host it never answers the app's questions, and kills it only under `mayKill`: either could lose a person's work. */
  async quit(deadline: Deadline, mayDiscard: boolean): Promise<Ending> {
    const { apps, app, desktop } = this;
    if (!(await apps.isAlive(app, deadline))) return {};
    const force = apps.mayKill && !!app.launch;
    const waitMs = QUIT_TIMEOUT_MS * desktop.slowdown;
    const graceMs = (): number => (this.lastInputAt ?? -Infinity) + SAVE_GRACE_MS - performance.now();
    if (!force && graceMs() > 0)
      await deadline.poll(
        graceMs(),
        POLL_MS,
        async () => (await this.isQuiet(deadline, Math.max(0, graceMs()))) || undefined,
      );
    this.wasAskedToQuit = true;
    if (force || desktop.kind === 'host') return quitApp(apps, app, force, waitMs, deadline).then(() => ({}));
    const unsaved = this.unsaved(mayDiscard);
    const shutdowns = [...this.client.children, app].map((one) => new Shutdown(apps, one, unsaved, deadline));
    for (const shutdown of shutdowns) await shutdown.run(waitMs);
    return {
      hasDiscarded: unsaved !== 'nothing' && shutdowns.some(({ hasDiscarded }) => hasDiscarded),
      wasTerminated: shutdowns.some(({ wasTerminated }) => wasTerminated),
    };
  }

  private unsaved(mayDiscard: boolean): Unsaved {
    const { privateHome } = this.desktop;
    const { command } = this.app;
    if (this.lastInputAt === undefined && command && !this.apps.withInput.has(command)) return 'nothing';
    if (command?.sandbox) return 'disposable';
    const isReal = (one: LaunchCommand): boolean => !!privateHome && opensRealFiles(one, privateHome);
    if ([this.command, ...this.apps.argumentsOf(this.app)].some(isReal)) return 'real';
    return mayDiscard ? 'disposable' : 'needed';
  }
}
