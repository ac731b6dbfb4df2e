// The rows and cards of a list.
import { ancestors, descendants, type UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { headingOf } from '../../tree/regions.js';
import { categoryOf, isControl } from '../../tree/roles.js';
import { isReference } from '../other-record.js';
import { acts, isField, isRecordButton } from './traits.js';

export const isItem = ({ role, markup }: UiElement): boolean =>
  role === 'row' || role === 'list item' || !!markup?.isRepeated;

export const isInOtherRow = (title: UiElement, element: UiElement): boolean =>
  !!rowOf(title) && rowOf(title) !== rowOf(element) && rowOf(title)?.parent === rowOf(element)?.parent;

/** A row's later texts may name other records, as a manager or a source does. An email address is its own. */
export function namesItsRow(title: UiElement): boolean {
  const item = rowOf(title) ?? ancestors(title).find(isItem);
  if (!item || headingOf(title) || categoryOf(title.role) === 'container' || title.name.includes('@')) return true;
  const isName = (part: UiElement): boolean =>
    (!acts(part) || isRecordButton(part)) &&
    (part === title ||
      (/\p{L}{2}/u.test(part.value ?? part.name) && !part.isNamedByCode && !['checkbox', 'image'].includes(part.role)));
  // A text that other rows begin with too, such as a category, names none of them.
  const isShared = ({ name, column }: UiElement): boolean =>
    column !== undefined &&
    !!item.parent?.children.some(
      (row) => row !== item && row.children.some((cell) => cell.column === column && cell.name === name),
    );
  const mayBeTitle = !!title.href && !isReference(title);
  const first = [item, ...descendants(item)].find((part) => isName(part) && !(mayBeTitle && isShared(part)));
  return first === title || first?.name === title.name;
}

/** A first row of plain cells, over rows of fields. */
const isHeadingRow = (row: UiElement, other: UiElement): boolean =>
  row.role === 'row' &&
  row.parent?.children[0] === row &&
  !descendants(row).some(({ role }) => isControl(role)) &&
  descendants(other).some(isField);

/** Counts the rows or cards of the nearest list in which others have such an element too. */
export function isInItemNumber(element: UiElement, ordinal: number): boolean {
  const isTwin = ({ role, name }: UiElement): boolean =>
    role === element.role && (name === element.name || role !== 'button');
  for (const item of ancestors(element).filter(isItem)) {
    const isRecord = (other: UiElement): boolean =>
      other.role === item.role &&
      isItem(other) &&
      !descendants(other).some(({ isHeader }) => isHeader) &&
      !isHeadingRow(other, item);
    const items = item.parent?.children.filter(isRecord) ?? [];
    if (item.role === 'row' || items.some((other) => other !== item && descendants(other).some(isTwin)))
      return items.at(ordinal > 0 ? ordinal - 1 : ordinal) === item;
  }
  return false;
}
