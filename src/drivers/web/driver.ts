import type { WebAction } from '../../actions/index.js';
import { ViewHistory } from '../../assertions/shared/view-history.js';
import { title } from '../../locator/describe.js';
import type { Deadline } from '../../system/deadline.js';
import { ArgusError, hasCode } from '../../system/errors.js';
import { createSnapshot } from '../../tree/element.js';
import { intersection, type Rect } from '../../tree/geometry.js';
import { clip, quote } from '../../tree/text.js';
import type { ActionObserver, ActionResult, Driver, Screenshot, Subject } from '../driver.js';
import { afterFailure } from '../failure.js';
import { KeyedSecret } from '../keyed-secret.js';
import { UNHEARD } from '../stage.js';
import { isAllowed } from './access.js';
import type { Browsing } from './browser/browsing.js';
import { failuresIn } from './failed-requests.js';
import { act } from './input/act.js';
import { ActionContext, readPage } from './input/context.js';
import { aimAt, locate } from './input/locate.js';
import { open } from './input/navigation.js';
import { beginCapture, type Capture, jpegScreenshotOf } from './screenshots.js';
import type { WebSnapshot } from './snapshot.js';

export function subjectAt(url: string): Subject {
  const { origin, host, pathname } = new URL(url);
  return { url, id: host ? origin : url, name: host || pathname };
}

/** A web app, in a browser context of its own. */
export class WebDriver implements Driver<WebAction> {
  readonly kind = 'web';
  readonly seen = new ViewHistory();
  /** When input last reached the document that shows. */
  lastInputAt: number | undefined;
  /** Of the last action's result, until the page is looked at or acted on again. */
  private capture: Capture | undefined;
  private readonly keyed = new KeyedSecret();

  constructor(readonly browsing: Browsing) {}

  get subject(): Subject {
    return subjectAt(this.browsing.url ?? 'about:blank');
  }

  async observe(deadline: Deadline): Promise<WebSnapshot> {
    const snapshot = await this.read(deadline);
    this.seen.add(snapshot);
    return snapshot;
  }

  /** Like `observe`, but the session has not seen it. */
  async read(deadline: Deadline): Promise<WebSnapshot> {
    this.capture = undefined;
    return this.withFailures(await readPage(this.browsing, deadline));
  }

  picture(deadline: Deadline): Promise<Screenshot> {
    const { tab } = this.browsing;
    const picture = jpegScreenshotOf(tab, deadline, this.capture);
    this.capture = undefined;
    tab.capturing = picture.catch(() => {});
    return picture;
  }

  /** Where an element is in the viewport, once it has been scrolled there. */
  async frameOf(description: string, deadline: Deadline): Promise<Rect> {
    const action = new ActionContext(this.browsing, deadline, UNHEARD, await this.observe(deadline));
    const element = await locate(action, description, { allowDisabled: true });
    await aimAt(action, element.id, action.hostOf(element), false, ['center']);
    const { elements, windows } = await action.read();
    const [frame, view] = [elements.find(({ id }) => id === element.id)?.frame, windows[0]?.frame];
    const part = frame && view && intersection(frame, view);
    if (part) return part;
    throw new ArgusError(
      'not_actionable',
      `The ${title(element)} cannot be brought into view.`,
      'Take a picture of the whole page.',
    );
  }

  events(): string[] {
    return this.browsing.takeEvents();
  }

  close(): Promise<void> {
    return this.browsing.close();
  }

  async act(what: WebAction, deadline: Deadline, observer: ActionObserver): Promise<ActionResult> {
    const { dialogs } = this.browsing;
    const prepared = dialogs.next;
    const acted = await this.perform(what, deadline, observer);
    // An answer that was prepared belongs to the action that met the dialog, so that a replay gives it too.
    if (prepared?.accept && !dialogs.next) observer.accepted?.(prepared.text);
    if (what.kind !== 'navigate') this.seen.noteAction(what, acted.before, acted.after);
    else this.seen.add(acted.after);
    return acted;
  }

  /** Like `act`, but the session has not seen it. */
  async perform(what: WebAction, deadline: Deadline, observer: ActionObserver): Promise<ActionResult> {
    const { browsing } = this;
    this.capture = undefined;
    browsing.dialogs.acceptAll = !!what.acceptDialog;
    if (what.promptText) browsing.dialogs.next = { accept: true, text: what.promptText };
    browsing.network.beforeLastAction = browsing.network.newest;
    try {
      if (what.kind !== 'navigate') return await this.onPage(what, deadline, observer);
      await open(browsing, what.url, deadline);
      this.lastInputAt = undefined;
      const capture = observer === UNHEARD ? undefined : beginCapture(browsing.tab);
      const after = await this.read(deadline);
      this.capture = capture;
      return {
        summary: `Opened ${quote(clip(after.url, 300))}`,
        method: 'navigation',
        notes: this.arrival(),
        before: createSnapshot([]),
        after,
      };
    } finally {
      browsing.dialogs.acceptAll = false;
      if (what.kind !== 'navigate') this.lastInputAt = performance.now();
    }
  }

  /** What is wrong with the document that has just come. */
  arrival(): string[] {
    const { status, failure } = this.browsing.tab;
    if (failure)
      return [
        `${quote(clip(failure.url, 300))} could not be loaded: ${isAllowed(failure.url, this.browsing.settings) ? failure.cause : 'it is outside ARGUS_ALLOWED_ORIGINS'}.`,
      ];
    return status !== undefined && status >= 400 ? [`The server answered with HTTP ${status}.`] : [];
  }

  private withFailures(snapshot: WebSnapshot): WebSnapshot {
    snapshot.failures = failuresIn(this.browsing.network.log.entries);
    return snapshot;
  }

  private async onPage(
    what: Exclude<WebAction, { kind: 'navigate' }>,
    deadline: Deadline,
    observer: ActionObserver,
  ): Promise<ActionResult> {
    const { browsing } = this;
    // Leaving a tab must work even when it does not answer.
    const isLeaving = what.kind === 'switch_tab' || what.kind === 'close_tab';
    const before = await readPage(browsing, deadline, { mark: true }).catch((error: unknown) => {
      if (!isLeaving || !hasCode(error, 'app_not_responding', 'app_exited', 'timeout')) throw error;
      return createSnapshot([]) as WebSnapshot;
    });
    const action = new ActionContext(browsing, deadline, observer, before);
    try {
      const summary = await act(action, what, this.keyed);
      this.capture = action.capture;
      const after = this.withFailures(action.now);
      const hasArrived = after.windows[0]?.id !== before.windows[0]?.id;
      return {
        summary,
        method: [...action.methods].join(', '),
        notes: [...new Set(action.notes), ...(hasArrived ? this.arrival() : [])],
        before,
        after,
      };
    } catch (error) {
      throw error instanceof ArgusError ? await afterFailure(error, action) : error;
    }
  }
}
