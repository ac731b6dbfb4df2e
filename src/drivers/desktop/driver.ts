import type { ScreenAction } from '../../actions/index.js';
import { ViewHistory } from '../../assertions/shared/view-history.js';
import type { Deadline } from '../../system/deadline.js';
import { ArgusError, hasCode } from '../../system/errors.js';
import { createSnapshot, type Snapshot } from '../../tree/element.js';
import type { Rect } from '../../tree/geometry.js';
import type { ActionObserver, ActionResult, Driver, Screenshot, Subject } from '../driver.js';
import { afterFailure } from '../failure.js';
import { KeyedSecret } from '../keyed-secret.js';
import { AppClient } from './app-client.js';
import type { KnownApp } from './apps/exit-status.js';
import type { Helper } from './helper/helper.js';
import { act, type Memory } from './input/act.js';
import { ActionContext } from './input/context.js';
import { OwnTexts } from './input/type.js';

const TYPING_PAUSE_MS = 1000;
const MAX_WAIT_FOR_PAUSE_MS = 3000;

const ASKS_TO_QUIT = /\b(?:quit|exit|close|don.t save|discard|(?:cmd|ctrl)-[qw]|alt-f4)\b/i;

/** A desktop app, pinned to one process. */
export class DesktopDriver implements Driver<ScreenAction> {
  readonly kind = 'screen';
  /** A quit was asked for, so an exit after the app's question is no crash. */
  wasAskedToQuit = false;
  readonly seen = new ViewHistory();
  /** When input last reached this process. */
  lastInputAt: number | undefined;
  target: AppClient;
  private readonly memory: Memory = { ownTexts: new OwnTexts(), keyed: new KeyedSecret() };

  constructor(helper: Helper, app: KnownApp) {
    this.target = new AppClient(helper, app);
  }

  get app(): KnownApp {
    return this.target.app;
  }

  get subject(): Subject {
    const { id, name } = this.app;
    return { url: `screen://${encodeURIComponent(name)}`, id, name };
  }

  slowdown(): number {
    return this.target.helper.slowdown();
  }

  /** Moves on to the process that replaces one that has ended. */
  rebind(app: KnownApp): void {
    this.target = new AppClient(this.target.helper, app);
    this.lastInputAt = undefined;
  }

  async version(deadline: Deadline): Promise<string | undefined> {
    return (await this.target.call('version', {}, deadline)).version;
  }

  async observe(deadline: Deadline): Promise<Snapshot> {
    const snapshot = await this.target.read(deadline);
    this.seen.add(snapshot);
    return snapshot;
  }

  async picture(deadline: Deadline, region?: Rect): Promise<Screenshot> {
    const { png, ...facts } = await (region
      ? this.target.helper.call('capture', { region }, deadline)
      : this.target.call('capture', {}, deadline));
    return { ...facts, bytes: Buffer.from(png, 'base64') };
  }

  /** Raises the app, but not while someone types: their next keys would land in it. */
  async prepare(deadline: Deadline): Promise<string[]> {
    const state = await deadline.poll(MAX_WAIT_FOR_PAUSE_MS, 50, async () => {
      const answer = await this.target.call('front', {}, deadline);
      return answer.front || answer.keyboard_idle_ms >= TYPING_PAUSE_MS ? answer : undefined;
    });
    if (!state) {
      throw new ArgusError(
        'interrupted',
        'Someone is typing in another app, so the app was not raised and nothing was done.',
        'Try again when they pause.',
      );
    }
    if (state.front) return [];
    await this.target.call('activate', {}, deadline);
    await this.target.call('settle', { quiet_ms: 40, first_ms: 0, limit_ms: 500 }, deadline);
    return ['The app was not in front, so Argus raised it.'];
  }

  async act(action: ScreenAction, deadline: Deadline, observer: ActionObserver): Promise<ActionResult> {
    const acted = await this.perform(action, deadline, observer);
    this.seen.noteAction(action, acted.before, acted.after);
    return acted;
  }

  /** Like `act`, but the session has not seen it. */
  async perform(action: ScreenAction, deadline: Deadline, observer: ActionObserver): Promise<ActionResult> {
    const performance = new ActionContext(this.target, deadline, observer, await this.target.read(deadline));
    const { before, done, notes, methods } = performance;
    const answersQuit = this.wasAskedToQuit && before.elements.some(({ states }) => states.has('modal'));
    try {
      const summary = await act(performance, action, this.memory);
      this.wasAskedToQuit = answersQuit || ASKS_TO_QUIT.test(done.at(-1) ?? '');
      return { summary, method: [...methods].join(', '), notes, before, after: performance.now };
    } catch (error) {
      if (!(error instanceof ArgusError)) throw error;
      if (done.length === 0 || !hasQuit(error, answersQuit || ASKS_TO_QUIT.test(done.at(-1) ?? '')))
        throw await afterFailure(error, performance);
      const story = done.join(', then ');
      const summary = story.charAt(0).toUpperCase() + story.slice(1);
      return { summary, method: [...methods].join(', '), notes: [error.message], before, after: createSnapshot([]) };
    } finally {
      if (done.length > 0) this.lastInputAt = globalThis.performance.now();
    }
  }
}

/** Whether an exit was the app's answer to the input. Without a status, only what the input meant can tell. */
function hasQuit(error: ArgusError, wasMeantTo: boolean): boolean {
  if (!hasCode(error, 'app_exited') || error.data.exit_signal || error.data.sent) return false;
  return error.data.exit_code === undefined ? wasMeantTo : error.data.exit_code === 0;
}
