import { title } from '../../../locator/describe.js';
import { type Target, targetOf } from '../../../locator/record.js';
import { writeRecorded } from '../../../locator/recorded-syntax.js';
import { type ResolveOptions, resolve } from '../../../locator/resolve.js';
import { findTarget, partialLabelError } from '../../../locator/target.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import { isInside, type UiElement } from '../../../tree/element.js';
import { quote } from '../../../tree/text.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import type { DesktopActionContext } from './context.js';
import { pressEscape } from './keys.js';
import { inView, locate } from './locate.js';

import { MENU_TIMEOUT_MS, press } from './press.js';

const MAX_MENU_DEPTH = 6;

/** Opens one menu after another, as a person does. If a step is refused, they are closed again. */
export async function followMenuPath(
  context: DesktopActionContext,
  description: string,
  [first = '', ...rest]: string[],
): Promise<string> {
  await closeMenus(context);
  const isMenu = ({ role }: UiElement): boolean => role === 'menu' || role === 'menu button';
  const startsAtMenu = resolve(context.now, first, { accept: isMenu, exactOnly: true }).length > 0;
  let element = await locate(context, first, {
    accept: (candidate) => isMenu(candidate) || (!startsAtMenu && candidate.role === 'dropdown'),
  }).catch((error: unknown) => {
    throw hasCode(error, 'no_match')
      ? error.withDetail('A path starts at a menu or dropdown. Click anything else with a call of its own.')
      : error;
  });
  const names = [element.name];
  const targets: Target[] = [
    targetOf(context.now, element, first, context.resolving({ accept: ({ role }) => role === element.role })),
  ];
  try {
    for (const [index, step] of rest.entries()) {
      const items = await openMenu(context, element);
      const options = context.resolving({ accept: (candidate) => items.includes(candidate) });
      const item = findItem(context.now, step, options, [names, rest.slice(index + 1)]);
      targets.push(targetOf(context.now, item, step, options));
      element = await inView(context, item);
      names.push(element.name);
      if (index < rest.length - 1 && !hasSubmenu(context.now, element)) {
        throw new ArgusError('no_match', `The ${title(element)} has no submenu.`, 'End the path with it.');
      }
    }
    context.observer.located?.(description, {
      recorded: targets.map(({ recorded }) => writeRecorded(recorded)).join(' > '),
      full: targets.some(({ full }) => full) ? names.map(quote).join(' > ') : undefined,
      isGuess: targets.some(({ isGuess }) => isGuess),
    });
    await press(context, element);
  } catch (error) {
    throw await afterClosingMenus(context, error);
  }
  await context.settle();
  return names.map(quote).join(' > ');
}

/** Clicks `opener`, and returns the items that this shows. */
export async function openMenu(context: DesktopActionContext, opener: UiElement): Promise<UiElement[]> {
  const known = new Set([...context.now.openItems].map(({ id }) => id));
  const newItems = (snapshot: DesktopSnapshot): UiElement[] =>
    [...snapshot.openItems].filter(({ id, role }) => role !== 'popup menu' && !known.has(id));
  await press(context, opener);
  const items = newItems(await context.settle((snapshot) => newItems(snapshot).length > 0, MENU_TIMEOUT_MS));
  if (items.length === 0) throw noItems(context.now, opener);
  return items;
}

/** After a refusal, closes the menus that were opened. Returns the error to throw. */
export async function afterClosingMenus(context: DesktopActionContext, error: unknown): Promise<unknown> {
  if (!hasCode(error, 'no_match', 'ambiguous', 'not_actionable') || context.now.openItems.size === 0) return error;
  await closeMenus(context);
  // Opening and closing a menu leaves nothing that the caller must not repeat.
  context.done.length = 0;
  return error.withDetail('The menu was opened to look, and closed again.');
}

/** The menu is closed after a refusal, so what is sent again has to be the whole path. */
function findItem(
  snapshot: DesktopSnapshot,
  step: string,
  options: ResolveOptions,
  [before, after]: [string[], string[]],
): UiElement {
  try {
    return findTarget(snapshot, step, options);
  } catch (error) {
    if (!hasCode(error, 'no_match') || !error.data.partial_label) throw error;
    const [item] = resolve(snapshot, step, { ...options, guesses: 'any' });
    throw partialLabelError(step, [...[...before, item?.name ?? step].map(quote), ...after].join(' > '));
  }
}

function noItems({ openItems }: DesktopSnapshot, opener: UiElement): ArgusError {
  const isUnread = [...openItems].some(({ children }) => children.some(({ states }) => states.has('read from pixels')));
  return isUnread
    ? new ArgusError(
        'not_actionable',
        `The items of the ${title(opener)} can only be read from pixels.`,
        'Click it, and then the item, with a call each.',
      )
    : new ArgusError('not_actionable', `The ${title(opener)} opened no menu.`, 'Observe to see what it did.');
}

function hasSubmenu({ elements }: DesktopSnapshot, item: UiElement): boolean {
  return item.states.has('submenu') || elements.some((other) => other.role === 'popup menu' && isInside(other, item));
}

async function closeMenus(context: DesktopActionContext): Promise<void> {
  for (let level = 0; level < MAX_MENU_DEPTH && context.now.openItems.size > 0; level++) {
    const open = context.now.openItems.size;
    await pressEscape(context, 'closed a menu');
    await context.settle(({ openItems }) => openItems.size < open);
  }
}
