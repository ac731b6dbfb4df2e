import type { ActionOf } from '../../../actions/index.js';
import { clickVerb } from '../../../actions/shared/fields.js';
import { describe, title } from '../../../locator/describe.js';
import { parseMenuPath } from '../../../locator/grammar.js';
import { resolve } from '../../../locator/resolve.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import { narrowedToWords } from '../tree/pixels.js';
import { toggleInCell } from './cell-checkbox.js';
import type { DesktopActionContext } from './context.js';
import { locate } from './locate.js';

import { followMenuPath } from './menus.js';
import { press } from './press.js';

export async function click(context: DesktopActionContext, action: ActionOf<'click'>): Promise<string> {
  const { target } = action;
  const isLabel = resolve(context.now, target, { exactOnly: true }).length > 0;
  const path = isLabel ? undefined : parseMenuPath(target);
  if (path && action.modifiers)
    throw new ArgusError('invalid_argument', 'A menu path takes no modifiers.', 'Open the menu, then click the item.');
  if (path) return `Chose ${await followMenuPath(context, target, path)}`;

  let element: UiElement;
  try {
    element = await locate(context, target);
  } catch (error) {
    const isPlain = action.button === 'left' && action.count === 1 && !action.modifiers;
    const summary = hasCode(error, 'no_match') && isPlain && (await toggleInCell(context, target));
    if (summary) return summary;
    throw error;
  }
  if (element.role === 'window' || element.role === 'dialog') {
    throw new ArgusError('not_actionable', `That is the whole ${title(element)}.`, 'Describe something inside it.');
  }
  const aimed = narrowedToWords(element, target);
  const description = aimed.name === element.name ? describe(context.now, element) : title(aimed);
  if (element.states.has('read from pixels'))
    context.notes.push('The target was read from pixels, not from the accessibility tree.');
  await press(context, aimed, action);
  await context.settle();
  return `${clickVerb(action)} ${description}`;
}
