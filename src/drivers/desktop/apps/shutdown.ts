// Ends an app on a private desktop or in a guest, where its dialogs and unsaved changes are nobody's work.
import { title } from '../../../locator/describe.js';
import type { Deadline } from '../../../system/deadline.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import { frontDialog } from '../../../tree/dialogs.js';
import type { UiElement } from '../../../tree/element.js';
import { NO_OBSERVER } from '../../driver.js';
import { AppClient } from '../app-client.js';
import { DesktopActionContext } from '../input/context.js';
import { pressEscape } from '../input/keys.js';
import { press } from '../input/press.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import type { Apps } from './apps.js';
import type { KnownApp } from './exit-status.js';
import { nameWithPid } from './match.js';
import { quitApp, terminate, waitForExit } from './quit.js';
import { answerTo, kindOf } from './quit-question.js';

const MAX_DIALOGS = 6;
const CLOSE_TIMEOUT_MS = 1000;

/**
 * What the app may hold unsaved. `nothing`: it has had no input. `disposable`: input that nothing depends on.
 * `needed`: input that a check depends on. `real`: changes to a file of the user's.
 */
export type Unsaved = 'nothing' | 'disposable' | 'needed' | 'real';

export class Shutdown {
  /** Input was dropped, or may have been. */
  hasDiscarded = false;
  /** It did not quit when asked, and got a signal. */
  wasTerminated = false;
  private readonly client: AppClient;
  private readonly mayDiscard: boolean;
  /** The ids of the dialogs that were open before the app was asked to quit. */
  private readonly wasOpen = new Set<string>();

  constructor(
    private readonly apps: Apps,
    private readonly app: KnownApp,
    private readonly unsaved: Unsaved,
    private readonly deadline: Deadline,
  ) {
    this.client = new AppClient(apps.helper, app, apps.onSecret);
    this.mayDiscard = unsaved === 'nothing' || unsaved === 'disposable';
  }

  async run(waitMs: number): Promise<void> {
    const { apps, app, deadline } = this;
    try {
      await this.closeDialogs();
      let exit = (): Promise<unknown> => quitApp(apps, app, false, waitMs, deadline);
      for (let questions = 0; ; questions++) {
        const failure = await exit().then(() => undefined, keep('not_actionable', 'timeout', 'app_not_responding'));
        if (!failure) return;
        if (questions === MAX_DIALOGS || !(await this.answer(failure))) break;
        exit = () => waitForExit(apps, app, false, waitMs, deadline);
      }
      this.wasTerminated = true;
      await terminate(apps, app, deadline);
    } catch (error) {
      if (!hasCode(error, 'app_exited')) throw error;
    }
  }

  /** A menu or a modal dialog keeps an app from quitting. */
  private async closeDialogs(): Promise<void> {
    try {
      for (let count = 0; count < MAX_DIALOGS; count++) {
        const snapshot = await this.client.read(this.deadline);
        const dialog = frontDialog(snapshot);
        if (dialog) this.wasOpen.add(dialog.id);
        const isMenu = snapshot.openItems.size > 0;
        if (!isMenu && !(dialog && this.mayClose(dialog))) return;
        if (!(await this.escape(snapshot, isMenu ? undefined : dialog))) return;
        this.hasDiscarded ||= !isMenu && !!dialog && kindOf(dialog) !== 'message';
      }
    } catch (error) {
      // The quit that follows reports whatever still stands in its way.
      keep('not_actionable', 'interrupted', 'app_not_responding')(error);
    }
  }

  private mayClose(dialog: UiElement): boolean {
    const kind = kindOf(dialog);
    // A question that the app opens with may be whether to recover a document.
    return kind === 'message' || this.unsaved === 'disposable' || (this.unsaved === 'nothing' && kind === 'form');
  }

  /** Whether the menu or dialog has closed. */
  private async escape(snapshot: DesktopSnapshot, dialog: UiElement | undefined): Promise<boolean> {
    const context = await this.contextFor(snapshot, dialog);
    const hasClosed = ({ elements, openItems }: DesktopSnapshot): boolean =>
      dialog ? !elements.some(({ id }) => id === dialog.id) : openItems.size < snapshot.openItems.size;
    await pressEscape(context, 'pressed esc');
    return hasClosed(await context.settle(hasClosed, CLOSE_TIMEOUT_MS));
  }

  /** False if the process is to be ended by a signal. Throws if it has to be left running. */
  private async answer(failure: ArgusError): Promise<boolean> {
    const snapshot = await this.client.read(this.deadline).catch(keep('app_not_responding'));
    const isWindowless =
      !(snapshot instanceof ArgusError) && !snapshot.screenWindows.some(({ kind }) => kind === 'normal');
    const dialog = snapshot instanceof ArgusError ? undefined : frontDialog(snapshot);
    // A dialog that was open already is no answer to the quit.
    const isQuestion = dialog && !this.wasOpen.has(dialog.id);
    const { button, losesData } = isQuestion ? answerTo(dialog) : { button: undefined, losesData: true };
    if (this.unsaved === 'real') {
      const why = 'The app may have changed a file outside the private home folder, so Argus leaves it as it is.';
      throw new ArgusError(failure.code, `${why} ${failure.message}`, failure.next);
    }
    if (isWindowless) return false;
    if (losesData && !this.mayDiscard) {
      if (!dialog || snapshot instanceof ArgusError) throw failure;
      throw await this.refusal(snapshot, dialog, failure);
    }
    this.hasDiscarded ||= losesData;
    if (!button || !dialog || snapshot instanceof ArgusError) return false;
    const context = await this.contextFor(snapshot, dialog);
    const refused = await press(context, button).catch(keep('not_actionable', 'interrupted'));
    if (!refused) await context.settle();
    return !refused;
  }

  /** The question that the quit raised is cancelled, so that the app is left as it was found. */
  private async refusal(snapshot: DesktopSnapshot, dialog: UiElement, failure: ArgusError): Promise<ArgusError> {
    if (this.wasOpen.has(dialog.id) || !(await this.escape(snapshot, dialog))) return failure;
    return new ArgusError(
      'not_actionable',
      `${nameWithPid(this.app)} has unsaved changes: asked to quit, it opened its ${title(dialog)}, which Argus cancelled.`,
      'Save first. To drop the changes, call screen_quit and answer its question.',
    );
  }

  private async contextFor(snapshot: DesktopSnapshot, dialog: UiElement | undefined): Promise<DesktopActionContext> {
    const { client, deadline } = this;
    if (dialog) await client.call('activate', { window: snapshot.nodes.get(dialog.id)?.window }, deadline);
    return new DesktopActionContext(client, deadline, NO_OBSERVER, snapshot);
  }
}

/** For `catch`: returns an error that has one of these codes, and throws any other. */
const keep =
  (...codes: ArgusError['code'][]) =>
  (error: unknown): ArgusError => {
    if (hasCode(error, ...codes)) return error;
    throw error;
  };
