import { ancestors, descendants, isInside, type Snapshot, type UiElement } from './element.js';
import { onSameLine } from './geometry.js';
import { caption, isHelpIcon, overlaidText, rowOf, textBelow, wrapperOf } from './neighbours.js';
import { categoryOf, isControl, type Role } from './roles.js';
import { tidy } from './text.js';

const MAX_SIBLINGS = 200;
const MAX_LABEL_LENGTH = 60;
const MAX_TAG_LIST_HEIGHT = 80;

/** Whether a line break is part of this field's text. */
export const isMultiline = (field: UiElement): boolean => field.role === 'text area' || !!field.multiline;

export const takesCaption = (role: Role): boolean =>
  categoryOf(role) === 'edit' || ['checkbox', 'radio', 'switch', 'dropdown', 'slider'].includes(role);

/** Names unnamed controls after the text beside or above them. */
export function nameByCaptions({ elements }: Snapshot): void {
  const unnamed = elements.filter(({ name, role }) => !name && categoryOf(role) === 'edit');
  nameByTexts(elements);
  for (const field of unnamed) nameByCheckbox(field);
}

/** As in "[x] Limit the speed: [100]", where the label belongs to the checkbox and stands before the field. */
function nameByCheckbox(field: UiElement): void {
  const siblings = field.parent && field.parent.children.length <= MAX_SIBLINGS ? field.parent.children : [];
  const [box, { frame }] = [siblings[siblings.indexOf(field) - 1], field];
  if (box?.role !== 'checkbox' || !box.name.endsWith(':') || !box.frame || !frame || !onSameLine(box.frame, frame))
    return;
  if (field.name) field.aliases.push(field.name);
  [field.name, field.hasNameOfCheckbox] = [box.name, true];
}

function nameByTexts(elements: UiElement[]): void {
  for (const element of elements) {
    const { role, name } = element;
    const side = role === 'checkbox' || role === 'radio' ? 'after' : 'before';
    if (name || !takesCaption(role)) continue;
    const label = role === 'checkbox' ? labelOfRow(element) : undefined;
    if (label) {
      element.name = label.name;
      continue;
    }
    const [text, ...others] = side === 'after' ? boxCaptions(element) : fieldCaptions(element);
    element.aliases.push(...others.map((other) => other.name));
    // Long text above an editor is a banner, not a caption.
    const isCaption = text && (role !== 'text area' || text.name.length <= 40);
    const isPoor = !text || isPoorCaption(text, element);
    const cell = side === 'before' && isPoor ? firstCellOf(element) : undefined;
    if (cell) {
      element.name = cell;
      continue;
    }
    if (isCaption && isPoor) {
      element.name = element.aliases.shift() ?? '';
      element.aliases.push(text.name);
      continue;
    }
    // In a row, the text names the row: double-clicking it starts an edit, and must not toggle the box twice.
    if (isCaption && side === 'after' && rowOf(element)) element.aliases.push(text.name);
    else element.name = isCaption ? text.name : (element.aliases.shift() ?? '');
  }
}

/** In a form that is laid out as a table, a cell that ends in a colon labels the row's one checkbox. */
function labelOfRow(box: UiElement): UiElement | undefined {
  const row = rowOf(box);
  const [label, cell] = row?.role === 'row' && row.children.length <= 3 ? row.children : [];
  const isOnlyControl = !!row && !!cell && descendants(row).every((part) => part === box || !isControl(part.role));
  return label?.name.endsWith(':') && isOnlyControl && isInside(box, cell) ? label : undefined;
}

/** In such a form, the text of a row's first cell, without its help link, for the field that begins the second. */
function firstCellOf(field: UiElement): string | undefined {
  const row = ancestors(field).find(({ role }) => role === 'row');
  const [label, cell, ...more] = row?.children ?? [];
  if (!label || !cell || more.length > 0 || cell.column !== undefined) return undefined;
  const parts = [label, ...descendants(label)].filter((part) => !isHelpIcon(part));
  const first = descendants(cell).find(({ role, name }) => name || isControl(role));
  if (first !== field || field.aliases.length > 0 || parts.some(({ role }) => isControl(role))) return undefined;
  const text = tidy(
    parts
      .map(({ name }) => name)
      .join(' ')
      .replace(/\(\s*\)/, ''),
  );
  return /\p{L}/u.test(text) && text.length <= MAX_LABEL_LENGTH ? text : undefined;
}

/** The ":" between two numbers. Also a count, such as "3 Items", or a list's last row, if there is another label. */
const isPoorCaption = (text: UiElement, control: UiElement): boolean =>
  /^[:∶.,/\-–—×…|)]+$/.test(text.name) ||
  (/^\d[\d.,]*(?: \p{L}+){0,2}$/u.test(text.name) &&
    control.aliases.length > 0 &&
    categoryOf(control.role) !== 'press') ||
  (control.role === 'switch' && text.role === 'cell' && /^[\d.,]+$/.test(text.name)) ||
  (text.role === 'cell' && rowOf(text) !== rowOf(control) && control.aliases.length > 0);

/** A settings row has its text before its box. This applies only if all its children come in such pairs. */
function boxCaptions(box: UiElement): UiElement[] {
  const parts = box.parent?.children ?? [];
  const isTextFirst =
    parts.length % 2 === 0 && parts.every(({ role }, index) => (role === box.role) === (index % 2 === 1));
  const text = (isTextFirst ? caption(box, 'before') : undefined) ?? caption(box, 'after');
  return text ? [text] : [];
}

/** Best first. A prefix such as "$" names a field only if nothing else does. */
function fieldCaptions(field: UiElement): UiElement[] {
  const special = tagListCaption(field) ?? trailingCaption(field);
  if (special) return [special];
  const over = categoryOf(field.role) === 'edit' ? overlaidText(field) : undefined;
  const direct = unlessOtherCaption(caption(field, 'before'), field);
  if (!over && direct && /[\p{L}\p{N}]/u.test(direct.name)) return [direct];
  const wrapper = wrapperOf(field) ?? splitCodeOf(field);
  const found = [...new Set([over, wrapper && unlessOtherCaption(caption(wrapper, 'before'), field), direct])].filter(
    (text) => !!text,
  );
  // Text under a field that has a placeholder is a hint or an error.
  const below = found.length === 0 && field.aliases.length === 0 ? textBelow(field) : undefined;
  return below ? [below] : found;
}

/** In "[3] rows [4] columns", the line begins with a field, and each has its word after it. */
function trailingCaption(field: UiElement): UiElement | undefined {
  const all = field.parent && field.parent.children.length <= MAX_SIBLINGS ? field.parent.children : [];
  const parts = all.filter(({ role }) => role !== 'button');
  const isPaired = ({ role, name, frame }: UiElement, at: number): boolean =>
    (at % 2 === 0 ? role === field.role : role === 'text' && /^\p{L}{3,}$/u.test(name)) &&
    !!frame &&
    !!field.frame &&
    onSameLine(frame, field.frame);
  const isLine = parts.length >= 4 && parts.length % 2 === 0 && parts.every(isPaired);
  return isLine ? parts[parts.indexOf(field) + 1] : undefined;
}

/** A field that ends a list of the tags typed so far goes by the text before that list, and not by the last tag. */
function tagListCaption(field: UiElement): UiElement | undefined {
  const { parent: item } = field;
  const list = item?.role === 'list item' && item.children.length === 1 ? item.parent : undefined;
  if (!list?.frame || list.frame.height > MAX_TAG_LIST_HEIGHT || list.children.at(-1) !== item) return undefined;
  if (descendants(list).some((other) => other !== field && other.role === field.role)) return undefined;
  const wrapper = list.parent?.children[0] === list ? list.parent : list;
  return caption(list, 'before') ?? caption(wrapper, 'before');
}

/** For the first box of a code that has one for each character: the group of them all. */
function splitCodeOf(field: UiElement): UiElement | undefined {
  const boxes = field.parent?.children ?? [];
  const isBox = ({ role, frame }: UiElement): boolean =>
    role === field.role && !!frame && frame.width <= frame.height * 1.6;
  return boxes.length >= 3 && boxes[0] === field && boxes.every(isBox) ? field.parent : undefined;
}

/** The label of the row above stands before that row's own field. */
function isInRowOfOther(text: UiElement, field: UiElement): boolean {
  const { frame } = text;
  if (!frame || (field.frame && onSameLine(frame, field.frame))) return false;
  const row = ancestors(text).findLast((box) => !isInside(field, box));
  return (row ? descendants(row) : []).some(
    (other) => takesCaption(other.role) && other.frame && onSameLine(frame, other.frame) && other.frame.x > frame.x,
  );
}

/** Undefined if the text is another field's caption: it is under the previous field, or beside the next one. */
function unlessOtherCaption(text: UiElement | undefined, field: UiElement): UiElement | undefined {
  if (!text) return undefined;
  const parts = text.parent?.children ?? [];
  const position = parts.indexOf(text);
  const [previous, next] = [parts[position - 1], parts[position + 1]];
  const isBeside = ({ frame }: UiElement): boolean => !!frame && !!text.frame && onSameLine(frame, text.frame);
  const namesNext = next?.role === field.role && next.name === text.name && isBeside(next) && !isBeside(field);
  return namesNext || isInRowOfOther(text, field) || (previous && textBelow(previous) === text) ? undefined : text;
}
