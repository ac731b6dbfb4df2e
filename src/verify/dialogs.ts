// An open dialog keeps a desktop app from quitting, so one that was opened only to look is closed before a restart.
import { definitionOf } from '../actions/index.js';
import type { Driver } from '../drivers/driver.js';
import { effectOf, type Performed } from '../runner/effect.js';
import { Runner } from '../runner/runner.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode } from '../system/errors.js';
import { controlsOf, frontDialog, isMessage } from '../tree/dialogs.js';
import type { Snapshot, UiElement } from '../tree/element.js';

const dialogIn = (snapshot: Snapshot | undefined): UiElement | undefined => snapshot && frontDialog(snapshot);

/** Never a dialog with the session's input in it, and never a question that may be about unsaved work. */
function wasOpenedToLook(performed: Performed[], dialog: UiElement, hasOwnInput: boolean): boolean {
  const own = performed.slice(performed.findLastIndex(({ action }) => definitionOf(action).loads) + 1);
  const at = own.findLastIndex(({ before, after }) => !dialogIn(before) && dialogIn(after)?.id === dialog.id);
  const effects = own.map(effectOf);
  const inside = effects.slice(at + 1);
  if (hasOwnInput && at >= 0 && isMessage(dialog)) return true;
  if (effects[at]?.kind !== 'view' || inside.some(({ kind }) => kind !== 'view' && !(hasOwnInput && kind === 'edit')))
    return false;
  const isQuestion = controlsOf(dialog).every(({ role }) => role === 'button');
  return !isQuestion || !effects.some(({ writes }) => writes);
}

/** With `hasOwnInput`, what was entered in it came from an attempt, and is nobody's work. */
export async function closeOwnDialog(
  driver: Driver,
  performed: Performed[],
  deadline: Deadline,
  { hasOwnInput }: { hasOwnInput: boolean },
): Promise<void> {
  if (!driver.supports.process || !dialogIn(performed.at(-1)?.after)) return;
  try {
    const dialog = dialogIn(await driver.snapshot(deadline));
    if (!dialog || !wasOpenedToLook(performed, dialog, hasOwnInput)) return;
    const runner = new Runner(driver, { views: [], knownWarnings: [] });
    await runner.act({ kind: 'keys', chords: [{ modifiers: [], key: 'esc' }] }, deadline);
  } catch (error) {
    // The restart that follows reports whatever still stands in its way.
    if (hasCode(error, 'cancelled')) throw error;
  }
}
