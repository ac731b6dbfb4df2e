import { descendants, inReadingOrder, intoLines, type UiElement } from '../tree/element.js';
import { rowOf } from '../tree/neighbours.js';
import { categoryOf, isControl } from '../tree/roles.js';
import { normalize } from '../tree/text.js';
import type { Query } from './grammar.js';
import { printedName } from './labels.js';
import { closedTwins, withoutInnerTwins } from './twins.js';

/** Prefers a button "Save" to a heading "Save", and that to a dialog "Save". */
export function preferControls(elements: UiElement[]): UiElement[] {
  const controls = elements.filter(({ role }) => isControl(role));
  if (controls.some(({ role }) => role === 'checkbox')) return controls.filter((one) => !one.hasNameOfCheckbox);
  if (controls.length > 0) return controls;
  const content = elements.filter(({ role }) => categoryOf(role) === 'content');
  return content.length > 0 ? content : elements;
}

export const selectsRow = ({ role, name }: UiElement): boolean =>
  role === 'checkbox' && /\bselect(?:ion)?\b/i.test(name);

/** "Checkbox for Ada" may mean the one that selects her row, though her star is closer to the name. */
export function withSelectingBox(found: UiElement[], { near }: Query): UiElement[] {
  const [box, other] = found;
  const row = box && !other && box.role === 'checkbox' && !box.isNamedByCode ? rowOf(box) : undefined;
  const isOwnName = !!box && (!box.name || normalize(box.name).includes(normalize(near?.label ?? '')));
  return row && !isOwnName ? [...new Set([...descendants(row).filter(selectsRow), ...found])] : found;
}

/** Reverses each line of right-to-left text. */
const withDirection = (ordered: UiElement[]): UiElement[] =>
  ordered.every(({ rightToLeft }) => rightToLeft) ? intoLines(ordered).flatMap((line) => line.reverse()) : ordered;

/** To a person, the first row is the one under it. */
const isHeaderRow = ({ children }: UiElement): boolean =>
  children.length > 0 && children.every(({ role, isHeader }) => isHeader || role === 'column header');

export function pick(elements: UiElement[], { label, kind, quoted, ordinal, isOrdinalWord }: Query): UiElement[] {
  // A quoted label prefers the exact case, to distinguish a calculator's "e" from its "E".
  // So does one with a number, because an outline counts each spelling by itself.
  const isLiteral = quoted || label?.endsWith(':') || (ordinal !== undefined && !isOrdinalWord);
  const verbatim = isLiteral ? elements.filter((element) => printedName(element) === label) : [];
  const all = verbatim.length > 0 ? verbatim : elements;
  const pool = all.length > 1 && label !== undefined ? withoutInnerTwins(all) : all;
  const closed = pool.length > 1 ? closedTwins(pool) : [];
  const shown = pool.filter(
    (element) => !closed.includes(element) && !(isOrdinalWord && kind === 'row' && isHeaderRow(element)),
  );
  const ordered = shown.length > 1 ? withDirection(inReadingOrder(shown)) : shown;
  if (ordinal === undefined) return ordered;
  const chosen = ordinal > 0 ? [...ordered, ...closed][ordinal - 1] : ordered.at(ordinal);
  return chosen ? [chosen] : [];
}
