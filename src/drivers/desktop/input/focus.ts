import { title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import { focusedIn, type UiElement } from '../../../tree/element.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import { screenWindowOf } from './aim.js';
import type { DesktopActionContext } from './context.js';
import { isSameElement } from './locate.js';
import { press } from './press.js';

// A field in a Mac's list begins its edit about a second after the click.
const FOCUS_TIMEOUT_MS = 2000;

/** An editable dropdown may report the focus for the field inside it. */
const isDropdownOf = (other: UiElement, { parent }: UiElement): boolean =>
  other.role === 'dropdown' && other.id === parent?.id;

/** Nothing is typed until the app itself says that this field has the keyboard. */
export async function focus(context: DesktopActionContext, field: UiElement): Promise<void> {
  const hasFocus = ({ elements }: DesktopSnapshot): boolean =>
    elements.some(
      (other) => other.states.has('focused') && (isSameElement(other, field) || isDropdownOf(other, field)),
    );
  if (hasFocus(context.now) && field.role !== 'cell') {
    if (field.frame) context.observer.aimed(field.frame);
    return;
  }
  const window = screenWindowOf(context.now, field)?.id;
  await press(context, field);
  const mayHaveFocus = (snapshot: DesktopSnapshot): boolean => {
    const [focused, now] = [focusedIn(snapshot), snapshot.elements.find(({ id }) => id === field.id)];
    return !!now && !!snapshot.quirks.hidesFocus && !focused && snapshot.screenWindows[0]?.id === window;
  };
  const isReady = (snapshot: DesktopSnapshot): boolean => hasFocus(snapshot) || mayHaveFocus(snapshot);
  if (isReady(await context.settle(isReady, FOCUS_TIMEOUT_MS))) return;
  throw new ArgusError(
    'not_actionable',
    `The ${title(field)} did not take the focus, so nothing was typed.`,
    'Observe to see what has it.',
  );
}
