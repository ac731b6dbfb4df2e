import type { Clicking } from '../../../actions/shared/fields.js';
import { title } from '../../../locator/describe.js';
import { isQuitLabel } from '../../../locator/destructive.js';
import { hasCode } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import { aim, screenWindowOf } from './aim.js';
import type { DesktopActionContext } from './context.js';

export const MENU_TIMEOUT_MS = 1500;

export async function press(
  context: DesktopActionContext,
  element: UiElement,
  { button = 'left', count = 1, modifiers }: Partial<Clicking> = {},
): Promise<void> {
  const place = await aim(context, element);
  context.pointerOn = element.id;
  const words = `clicked the ${title(element)}`;
  const isPlain = button === 'left' && count === 1 && !modifiers;
  const isPressed = isPlain && isInMenus(context.now, element) && (await pressInMenu(context, element, words));
  if (!isPressed) await context.send('click', { ...place, button, count, modifiers, hold_ms: 0 }, words);
  context.asksToQuit = isQuitLabel(element.name);
}

/** Anywhere else the pointer is used, because a press is answered only once the app has dealt with it. */
const isInMenus = (snapshot: DesktopSnapshot, element: UiElement): boolean =>
  ['menu', 'menu item', 'option'].includes(element.role) &&
  screenWindowOf(snapshot, element)?.kind !== 'normal' &&
  !!snapshot.nodes.get(element.id)?.states.includes('pressable');

/** False if nothing was sent. After any other error, a click could act twice. */
async function pressInMenu(context: DesktopActionContext, element: UiElement, words: string): Promise<boolean> {
  const menusIn = ({ openItems }: DesktopSnapshot): string => [...openItems].map(({ id }) => id).join();
  const before = menusIn(context.now);
  try {
    await context.send('perform', { handle: element.id, action: 'press' }, words);
  } catch (error) {
    if (hasCode(error, 'unsupported')) return false;
    if (!hasCode(error, 'outcome_unknown')) throw error;
    // A press that was not answered has arrived if a menu has opened or closed.
    const hasArrived = (snapshot: DesktopSnapshot): boolean => menusIn(snapshot) !== before;
    if (!hasArrived(await context.settle(hasArrived, MENU_TIMEOUT_MS))) throw error;
    context.methods.add('AXPress');
    context.done.push(words);
  }
  return true;
}
