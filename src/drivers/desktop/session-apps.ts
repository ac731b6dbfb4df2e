// The apps of one session: which one is current, and how they restart.
import { isDeepStrictEqual } from 'node:util';
import type { ActionOf } from '../../actions/index.js';
import type { LaunchCommand } from '../../actions/shared/launch-command.js';
import type { Deadline } from '../../system/deadline.js';
import { ArgusError } from '../../system/errors.js';
import { quote } from '../../tree/text.js';
import { BoundedLog } from '../bounded-log.js';
import type { FreshStartOptions, FreshStarts, Interference } from '../driver.js';
import type { Apps } from './apps/apps.js';
import type { KnownApp } from './apps/exit-status.js';
import { launchApp, launchFresh } from './apps/launch.js';
import { exactMatches, isSameProcess, matches, nameWithPid, onlyMatch } from './apps/match.js';
import type { Desktop } from './display/desktop.js';
import { AppLog } from './logs/app-log.js';
import { SessionApp } from './session-app.js';

const MAX_DISCARDS = 200;
const REOPEN_TIMEOUT_MS = 5000;

export class SessionApps {
  current: SessionApp;
  restarts = 0;
  readonly log: AppLog;
  readonly discards = new BoundedLog<Interference>(MAX_DISCARDS);
  /** The apps that the session has been in, the current one included. */
  private members: SessionApp[];
  /** For the next restart only, which begins an attempt. */
  private next: { clearsHome?: boolean; mayDiscard?: boolean; isAttempt?: boolean } = {};
  readonly discarded = new WeakSet<SessionApp>();
  private quits = 0;
  private terminations = 0;

  /** `given` are further apps that it may switch to, though Argus did not launch them. */
  constructor(
    private readonly desktop: Desktop,
    private readonly apps: Apps,
    app: KnownApp,
    private given: KnownApp[],
  ) {
    this.current = new SessionApp(desktop, apps, app);
    this.members = [this.current];
    this.log = new AppLog(apps.helper, desktop.settings, app.launch);
  }

  get all(): readonly SessionApp[] {
    return this.members;
  }

  /** An app that a restart may reach, and that Argus did not launch. */
  get foreign(): KnownApp | undefined {
    return [...this.members.map(({ app }) => app), ...this.given].find(({ command }) => !command);
  }

  /** Moves on to the process that replaces one that has ended. */
  replace(old: SessionApp, app: KnownApp): void {
    this.log.switchTo(old.app.launch);
    this.log.follow(app.launch);
    this.given = this.given.filter((other) => !isSameProcess(other, old.app));
    this.current = new SessionApp(this.desktop, this.apps, app);
    this.members = this.members.map((member) => (member === old ? this.current : member));
  }

  async switchTo({ app: name, command }: ActionOf<'switch_app'>, deadline: Deadline): Promise<void> {
    const known = this.members.find((member) => isDeepStrictEqual(member.command, command));
    const app = known?.app ?? (await this.find(name, command, deadline));
    let member = this.members.find((one) => isSameProcess(one.app, app));
    if (!member) {
      member = new SessionApp(this.desktop, this.apps, app);
      this.members = [...this.members.filter((one) => !isDeepStrictEqual(one.command, app.command)), member];
    }
    this.current = member;
    this.log.switchTo(app.launch);
  }

  /** Every app of the session restarts, since any of them may hold what a check looks for. */
  async restart(deadline: Deadline, command = this.current.command): Promise<void> {
    const { clearsHome, mayDiscard = false, isAttempt } = this.next;
    const target = this.members.find((member) => isDeepStrictEqual(member.command, command)) ?? this.current;
    const order = [...this.members.filter((member) => member !== target), target];
    this.next = {};
    for (const member of order) await this.quit(member, mayDiscard, deadline);
    await this.log.refresh(deadline);
    this.restarts++;
    // Faults damage data, so each attempt in a sandbox begins with the same, and the session gets that back.
    if (!command.sandbox) await this.desktop.releaseHome();
    else if (isAttempt) await this.desktop.resetHome();
    if (clearsHome) await this.desktop.clearHome();
    const end = (copy: KnownApp): Promise<void> =>
      this.quit(new SessionApp(this.desktop, this.apps, copy), mayDiscard, deadline);
    const endCopy = this.desktop.kind === 'host' ? undefined : end;
    for (const member of order)
      this.replace(
        member,
        await launchFresh(this.apps, member === target ? command : member.command, deadline, endCopy),
      );
    await this.log.refresh(deadline);
  }

  /** There is room for one copy of an app, so each fresh start replaces the session's own processes. */
  freshStarts({ clearStorage, acts, mayDiscard }: FreshStartOptions): Pick<FreshStarts, 'restore'> & {
    around<T>(work: () => Promise<T>): Promise<T>;
  } {
    const { restarts, quits, terminations } = this;
    const position = this.members.indexOf(this.current);
    const before = this.members;
    return {
      around: (work) => {
        // After the first restart, all that is unsaved comes from the check's own steps.
        this.next = { clearsHome: clearStorage, mayDiscard: mayDiscard || this.restarts > restarts, isAttempt: true };
        return work().finally(() => {
          this.next = {};
        });
      },
      restore: async (deadline) => {
        if (this.quits === quits && this.restarts === restarts) return undefined;
        const hasReopened = await this.reopen(deadline);
        this.current = this.members[position] ?? this.current;
        this.log.switchTo(this.current.app.launch);
        if (this.restarts === restarts && !hasReopened) return undefined;
        const isFresh = this.restarts > restarts && (hasReopened || !acts);
        const shows = isFresh ? 'what it opens with' : 'what the last attempt left';
        const { pid } = this.current.app;
        const dropped = before.filter((member) => this.discarded.has(member)).map(({ app }) => quote(app.name));
        const notes = [
          dropped.length > 0 && `To restart ${dropped.join(' and ')}, Argus dropped what was not saved there.`,
          this.terminations > terminations && 'The app went on running after it was asked to quit, so Argus ended it.',
          this.restarts > restarts
            ? `The app was restarted (now pid ${pid}), and shows ${shows}.`
            : 'The app closed its window and went on running, so Argus opened it again.',
        ];
        return { note: notes.filter(Boolean).join(' '), isFresh };
      },
    };
  }

  private async quit(member: SessionApp, mayDiscard: boolean, deadline: Deadline): Promise<void> {
    this.quits++;
    const { hasDiscarded, wasTerminated } = await member.quit(deadline, mayDiscard);
    if (wasTerminated) this.terminations++;
    const what = 'A restart dropped input that the app had not saved';
    if (!hasDiscarded) return;
    this.discarded.add(member);
    this.discards.add({ kind: 'discard', what, at: performance.now(), since: member.since });
  }

  /** Launches each app that a check has left without a process or a window. */
  private async reopen(deadline: Deadline): Promise<boolean> {
    const { apps } = this;
    const running = await apps.running(deadline);
    let hasReopened = false;
    for (const member of this.members) {
      const now = running.find((app) => isSameProcess(app, member.app));
      if (now && (now.has_window || now.accessory || !member.wasAskedToQuit)) continue;
      hasReopened = true;
      if (await apps.isAlive(member.app, deadline)) {
        const waitMs = REOPEN_TIMEOUT_MS * apps.helper.slowdown();
        const { app, how } = await launchApp(apps, member.command, waitMs, deadline, { fresh: true });
        if (how !== 'started') continue;
        this.replace(member, app);
      } else {
        this.replace(member, await launchFresh(apps, member.command, deadline));
      }
      this.restarts++;
    }
    return hasReopened;
  }

  private async find(name: string, command: LaunchCommand | undefined, deadline: Deadline): Promise<KnownApp> {
    const running = await this.apps.running(deadline);
    const allowed = [...this.given, ...this.members.map(({ app }) => app)];
    const own = running.filter((app) => app.command || allowed.some((other) => isSameProcess(app, other)));
    const byCommand = own.find((app) => command && isDeepStrictEqual(app.command, command));
    if (byCommand) return this.apps.permitted(byCommand);
    const isNameOnly = !command || (command.args.length === 0 && !command.env && !command.cwd);
    if (isNameOnly && (command ? exactMatches : matches)(own, name).length > 0)
      return this.apps.permitted(onlyMatch(own, name));
    if (command && exactMatches(running, name).every((app) => own.includes(app)))
      return launchFresh(this.apps, command, deadline);
    throw new ArgusError(
      'permission_denied',
      `${nameWithPid(this.apps.permitted(onlyMatch(running, name)))} is no app of this session, and Argus did not launch it.`,
      command ? 'Quit it first.' : 'If it is under test, name it in other_apps of start_screen_session.',
    );
  }
}
