import { descendants, type UiElement } from './element.js';

/** The parts of a date or time, if the element is a named group of nothing else. */
export function partsOf(element: UiElement): UiElement[] {
  if (element.role !== 'group' || !element.name) return [];
  const inner = descendants(element);
  const parts = inner.filter(({ role }) => role === 'spin button');
  const isLabel = ({ role, name }: UiElement): boolean =>
    role !== 'button' && role !== 'spin button' && /\p{L}{2}/u.test(name) && name !== element.name;
  // A number field of the browser's own has no `range`, and two of those are two fields.
  return parts.length > 1 && parts.every(({ range }) => range) && !inner.some(isLabel) ? parts : [];
}
