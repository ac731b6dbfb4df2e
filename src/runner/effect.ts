// What an action did to an app, which decides whether a check may repeat it.
import { asRecorded } from '../actions/descriptions.js';
import { type Action, definitionOf } from '../actions/index.js';
import { typedCharacter } from '../actions/shared/chords.js';
import { placeKey } from '../assertions/shared/view-history.js';
import { isDestructiveLink } from '../locator/destructive.js';
import { resolve } from '../locator/resolve.js';
import { diff } from '../outline/diff.js';
import { ancestors, hasModal, isInside, type Snapshot, type UiElement } from '../tree/element.js';
import { categoryOf, isControl, type Role } from '../tree/roles.js';

export interface Performed {
  action: Action;
  before?: Snapshot;
  after?: Snapshot;
  /** The page before and after it. */
  from?: string;
  to?: string;
  /** Undefined where the driver cannot see writes. */
  hasWritten?: boolean;
}

export interface Effect {
  /** `load` replaces the view, `view` only changes what shows, `edit` changes a control, and a `command` acts on that. */
  kind: 'load' | 'view' | 'edit' | 'command';
  /** It may have changed the app's data. Where that cannot be seen, every edit and command may have. */
  writes: boolean;
}

const VIEW_ROLES: Role[] = ['tab', 'row', 'list item', 'cell', 'menu', 'menu button', 'dropdown', 'expander'];
const EDIT_ROLES: Role[] = ['checkbox', 'radio', 'switch', 'option', 'slider', 'toggle button'];
const VIEW_KEYS = /^(?:esc|tab|arrow-\w+|page-\w+|home|end)$/;
// On a Mac these open an ordinary window, which nothing else distinguishes from a new document.
const OPENS_SETTINGS = /\b(?:preferences|settings|options|about)\b/i;

const VIEW: Effect = { kind: 'view', writes: false };

export const targetOf = (action: Action): string | undefined => ('target' in action && action.target) || undefined;

export function elementOf({ action, before }: Performed): UiElement | undefined {
  const target = targetOf(action);
  return before && target ? resolve(before, targetOf(asRecorded(action)) ?? target, { guesses: 'mild' })[0] : undefined;
}

export const hasMoved = ({ from, to }: Performed): boolean => !!from && !!to && placeKey(from) !== placeKey(to);

export function effectOf(performed: Performed): Effect {
  const { action, hasWritten } = performed;
  const { loads, effect } = definitionOf(action);
  if (loads || action.kind === 'back') return { kind: 'load', writes: false };
  const element = elementOf(performed);
  const isDestructive = action.kind === 'click' && isDestructiveLink(element?.name ?? action.target);
  if (hasMoved(performed) && !isDestructive && (!hasWritten || effect === 'view' || followsLink(performed, element)))
    return { kind: 'load', writes: false };
  // A link that is sent back to its own page has done something on the way, though with a GET.
  const isReloaded = performed.before?.windows[0]?.id !== performed.after?.windows[0]?.id;
  if (action.kind === 'click' && element?.href && isReloaded && !followsLink(performed, element))
    return { kind: 'command', writes: true };
  if (effect === 'view' || (!isDestructive && onlyChangesView(performed, element))) return VIEW;
  // A column header sorts.
  const writes = isDestructive || (hasWritten ?? element?.role !== 'column header');
  return { kind: isEdit(performed, element) ? 'edit' : 'command', writes };
}

export const followsLink = ({ from, to = '' }: Performed, element: UiElement | undefined): boolean =>
  !!element?.href && URL.canParse(element.href, from) && placeKey(new URL(element.href, from).href) === placeKey(to);

function isEdit({ action }: Performed, element: UiElement | undefined): boolean {
  if ('text' in action && action.text.endsWith('\n')) return element?.role === 'text area';
  if (action.kind === 'type' && !action.target) return true;
  if (action.kind === 'keys') return action.chords.every((chord) => typedCharacter(chord) !== undefined);
  return definitionOf(action).effect === 'edit' || (!!element && EDIT_ROLES.includes(element.role));
}

function onlyChangesView({ action, before, after, hasWritten }: Performed, element: UiElement | undefined): boolean {
  if (!before || !after || (action.kind !== 'click' && action.kind !== 'keys')) return false;
  const { appeared, gone, changed } = diff(before, after);
  const toggled = changed.filter((pair) => pair.before.states.has('checked') !== pair.after.states.has('checked'));
  const isToggled = toggled.length > 0;
  if (action.kind === 'keys')
    return (
      action.chords.every(({ key, modifiers }) => VIEW_KEYS.test(key) && modifiers.length === 0) &&
      !changed.some((pair) => pair.after.states.has('focused') && pair.before.value !== pair.after.value) &&
      !isToggled &&
      !hasWritten
    );
  if (element?.role === 'tab' || (element && categoryOf(element.role) === 'edit')) return true;
  if (hasWritten) return false;
  // Choosing a row changes the checkboxes beside its list too, as they show its details.
  const isOwnToggled = toggled.some((pair) => element?.parent && isInside(pair.before, element.parent));
  if (element && VIEW_ROLES.includes(element.role))
    return !(isOwnToggled && changed.some((pair) => pair.after.id === element.id));
  // A row's text selects the row, which fills the pane beside the list.
  const isSelected = changed.some((pair) => pair.after.id === element?.id && pair.after.states.has('selected'));
  if (element?.role === 'text' && isSelected && !isToggled) return true;
  // A desktop sidebar's rows may be mere labels, with no sign of which is selected.
  if (element?.role === 'text' && hasWritten === undefined && !isToggled && changed.every(hasSameText)) return true;
  const isOpened = ({ role, name }: UiElement): boolean =>
    ['dialog', 'popup menu', 'popover'].includes(role) ||
    (role === 'window' && OPENS_SETTINGS.test(`${action.target} ${name}`));
  const isMenuPart = (one: UiElement): boolean => one.role === 'menu item' || one.role === 'popup menu';
  const isBeside = (one: UiElement): boolean => ![one, ...ancestors(one)].some(isOpened) && !isMenuPart(one);
  // A dialog with nothing but buttons may report what the click has done.
  const isForm = appeared.some(({ role }) => isControl(role) && role !== 'button' && role !== 'link');
  return (
    (isForm || OPENS_SETTINGS.test(action.target) || (hasWritten === false && appeared.length > 0)) &&
    appeared.length > 0 &&
    !isToggled &&
    !hasModal(before) &&
    !appeared.some(isBeside) &&
    gone.every(isMenuPart) &&
    changed.every(hasSameText)
  );
}

const hasSameText = ({ before, after }: Record<'before' | 'after', UiElement>): boolean =>
  before.name === after.name && before.value === after.value;
