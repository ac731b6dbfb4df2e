import { isDeepStrictEqual } from 'node:util';
import type { LaunchCommand } from '../../../actions/shared/launch-command.js';
import type { Deadline } from '../../../system/deadline.js';
import { ArgusError } from '../../../system/errors.js';
import { sendSignal } from '../../../system/processes.js';
import type { Helper } from '../helper/helper.js';
import type { App, ProcessRef, Result } from '../protocol/methods.js';
import { Environments } from './environment.js';
import type { KnownApp } from './exit-status.js';
import { isSameProcess, nameWithPid, onlyMatch } from './match.js';

export const refOf = ({ pid, started }: ProcessRef): ProcessRef => ({ pid, started });

/** The apps of one desktop, and which of them Argus may touch. */
export class Apps {
  /** What Argus launched holds nobody's work, so a restart may kill it. No tool ever sets this. */
  mayKill = false;
  /** Only a desktop with a home folder of its own does. */
  hasSandbox = false;
  readonly environments: Environments;
  /** The programs whose frameless first window was waited for in vain, and so is their main window. */
  readonly withoutSplash = new Set<string>();
  /** The launches that have had input, in any session. Each has a command object of its own. */
  readonly withInput = new WeakSet<LaunchCommand>();
  /** The launches that a call stopped waiting for, by command. Another would make a second copy. */
  readonly unfinished = new Map<string, Result<'launch'>>();
  private readonly given = new Map<string, LaunchCommand[]>();
  private launched: KnownApp[] = [];
  private hosts: number[] = [];

  constructor(
    readonly helper: Helper,
    private readonly allowHostApp: boolean,
    readonly onSecret?: (...texts: string[]) => void,
  ) {
    this.environments = new Environments(onSecret);
  }

  /** A background server has no terminal among its ancestors, so its callers name theirs. */
  addHosts(pids: number[]): void {
    this.hosts = [...new Set([...this.hosts, ...pids])].filter((pid) => sendSignal(pid, 0));
  }

  /** Front to back. A launched app counts for as long as its process lives, window or not. */
  async running(deadline: Deadline): Promise<KnownApp[]> {
    const { apps } = await this.helper.call('apps', {}, deadline);
    const alive = await Promise.all(this.launched.map((app) => this.isAlive(app, deadline)));
    this.launched = this.launched.filter((_, index) => alive[index]);
    const listed = apps.map((app) => {
      const known = this.launched.find((other) => isSameProcess(app, other));
      return {
        ...app,
        ancestor: this.runsArgus(app),
        launch: known?.launch,
        command: known?.command,
        hasLauncher: known?.hasLauncher,
        aliases: [...new Set([...app.aliases, ...(known?.aliases ?? [])])],
      };
    });
    const unlisted = this.launched.filter((known) => !apps.some((app) => isSameProcess(app, known)));
    return [...listed, ...unlisted.map((app) => ({ ...app, has_window: false }))];
  }

  async isAlive(app: ProcessRef, deadline: Deadline): Promise<boolean> {
    return (await this.helper.call('process', { app: refOf(app) }, deadline)).state !== 'exited';
  }

  /** The app that a name means. An empty name means the topmost one that Argus may touch. */
  async find(target: string, deadline: Deadline): Promise<KnownApp> {
    const apps = await this.running(deadline);
    if (target.trim()) return this.permitted(onlyMatch(apps, target));
    const topmost = apps.find(({ has_window, ancestor }) => has_window && (this.allowHostApp || !ancestor));
    // An app that has only a status item is meant when it was the last to be launched.
    const last = this.launched.at(-1);
    const found = apps.find((app) => app.accessory && last && isSameProcess(app, last)) ?? topmost;
    if (found) return found;
    throw new ArgusError(
      'app_not_found',
      'No app has a window, apart from any that runs Argus.',
      'Start one with screen_launch.',
    );
  }

  permitted<Found extends App>(app: Found): Found {
    if (!this.runsArgus(app) || this.allowHostApp) return app;
    throw new ArgusError(
      'permission_denied',
      `${nameWithPid(app)} is the app that runs Argus, so input would go to your own terminal or editor.`,
      'Name another app. To test this one, a person must start the server with --allow-host-app.',
    );
  }

  private runsArgus({ ancestor, pid }: App): boolean {
    return ancestor || this.hosts.includes(pid);
  }

  requireSandbox(): void {
    if (this.hasSandbox) return;
    throw new ArgusError(
      'permission_denied',
      "Faults in files and processes are refused on the host desktop, where an app's data is real.",
      'Use --desktop private or --desktop vm, which need Linux.',
    );
  }

  /** What a program was ever asked to open, since it may open that again by itself. */
  argumentsOf({ id }: App): LaunchCommand[] {
    return this.given.get(id) ?? [];
  }

  noteArguments(app: App, { target, args, cwd }: LaunchCommand): void {
    const [known, command] = [this.argumentsOf(app), { target, args, cwd }];
    if (!known.some((other) => isDeepStrictEqual(other, command))) this.given.set(app.id, [...known, command]);
  }

  remember(app: KnownApp): void {
    this.launched.push(app);
  }
}
