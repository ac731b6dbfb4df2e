import type { ActionOf } from '../../../actions/index.js';
import { describe, title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import { descendants, type UiElement } from '../../../tree/element.js';
import { normalize, quote } from '../../../tree/text.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import type { DesktopActionContext } from './context.js';
import { inView, locate } from './locate.js';
import { afterClosingMenus, openMenu } from './menus.js';
import { press } from './press.js';

const MAX_LISTED = 20;

export async function select(context: DesktopActionContext, { target, value }: ActionOf<'select'>): Promise<string> {
  context.observer.notSecret();
  const accept = ({ role }: UiElement): boolean => role === 'dropdown' || role === 'menu button';
  return choose(context, await locate(context, target, { accept }), value);
}

/** Opens a dropdown, and clicks the option that has exactly this label. */
export async function choose(context: DesktopActionContext, dropdown: UiElement, label: string): Promise<string> {
  const description = describe(context.now, dropdown);
  let option: UiElement;
  try {
    const items = await openMenu(context, dropdown).catch((error: unknown) => {
      // The options of some lists are not in the tree.
      const read = [...context.now.openItems]
        .flatMap(descendants)
        .filter(({ states }) => states.has('read from pixels'));
      if (read.length === 0) throw error;
      return read;
    });
    // Swing lists only the options that are in view, unless it is read in full.
    const isPartial = context.now.elements.some(({ unread }) => unread) && !items.some(({ name }) => name === label);
    const all = isPartial ? [...(await context.read({ thorough: true })).openItems] : [];
    option = await inView(context, onlyOption(all.length > items.length ? all : items, label, dropdown));
    await press(context, option);
  } catch (error) {
    throw await afterClosingMenus(context, error);
  }
  const shown = ({ elements }: DesktopSnapshot): string | undefined =>
    elements.find(({ id }) => id === dropdown.id)?.value;
  const held = shown(await context.settle((snapshot) => [undefined, option.name].includes(shown(snapshot))));
  if (held !== undefined && held !== option.name) context.notes.push(`Read back: it shows ${quote(held)}.`);
  return `Selected ${quote(option.name)} in ${description}`;
}

function onlyOption(items: UiElement[], label: string, dropdown: UiElement): UiElement {
  const exact = items.filter(({ name }) => name === label);
  const [option, ...others] =
    exact.length > 0 ? exact : items.filter(({ name }) => normalize(name) === normalize(label));
  if (option && others.length > 0) {
    const cause = `The ${title(dropdown)} has several options called ${quote(label)}.`;
    throw new ArgusError('ambiguous', cause, 'Click it, and then the option, with a call each.');
  }
  if (option?.states.has('disabled'))
    throw new ArgusError('not_actionable', `The option ${quote(label)} is disabled.`, 'Choose another.');
  if (option) return option;
  const names = items.flatMap(({ name }) => (name ? quote(name) : [])).slice(0, MAX_LISTED);
  const cause = `The ${title(dropdown)} has no such option. It has: ${names.join(', ')}${items.length > MAX_LISTED ? ', and more' : ''}.`;
  throw new ArgusError('no_match', cause, 'Give one of these labels.');
}
