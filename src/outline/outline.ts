import { describe } from '../locator/describe.js';
import { ancestors, type Snapshot, STATES, type UiElement } from '../tree/element.js';
import { isListed } from '../tree/listed.js';
import { clip, normalize, plural, quote } from '../tree/text.js';

const MAX_VALUE_LENGTH = 200;
const MAX_AREA_VALUE_LENGTH = 1000;
const MAX_INDENT_DEPTH = 8;

export interface OutlineOptions {
  /** Keep only elements whose role, name or value contains this text, and show their whole values. */
  query?: string;
  /** Lines to skip. */
  offset?: number;
  /** The maximum number of characters to print. */
  budget: number;
}

export interface Outline {
  lines: string[];
  total: number;
  /** One of `lines` shows only the start of its value. A query shows the rest. */
  hasClippedValue: boolean;
}

/** A row says nothing by itself, but its line shows which cells belong together. */
const hasLine = (element: UiElement): boolean =>
  isListed(element) ||
  (element.role === 'row' && element.children.filter((part) => part.column !== undefined && isListed(part)).length > 1);

export function outline(snapshot: Snapshot, { query, offset = 0, budget }: OutlineOptions): Outline {
  const listed = snapshot.elements.filter(hasLine);
  const wanted = normalize(query ?? '');
  // Lines are built lazily, because describing an element means resolving it.
  const builders = wanted
    ? listed
        .filter(({ role, name, value = '', identifier = '' }) =>
          normalize(`${role} ${name} ${value} ${identifier}`).includes(wanted),
        )
        .flatMap((element) => [() => line(snapshot, element), ...restOfValue(element)])
    : listed.map((element) => () => indented(snapshot, element));
  const lines = withinBudget(builders.slice(offset), budget);
  const hasClippedValue = !wanted && listed.slice(offset, offset + lines.length).some(isValueClipped);
  return { lines, total: builders.length, hasClippedValue };
}

/** As many lines as fit, and at least one. They are measured as JSON, which is their larger form. */
export function withinBudget(builders: (() => string)[], budget: number): string[] {
  const lines: string[] = [];
  let size = 0;
  for (const build of builders) {
    const text = build();
    size += JSON.stringify(text).length + 1;
    if (size > budget && lines.length > 0) break;
    lines.push(text);
  }
  return lines;
}

/** `checkbox "Wrap" [checked]`, `text field "Name" = "Ada" [focused]` */
export function line(snapshot: Snapshot, element: UiElement): string {
  const { value, unread, emptyCells } = element;
  const notes: string[] = STATES.filter((state) => element.states.has(state));
  if (element.column) notes.push(`column ${quote(element.column)}`);
  if (element.remark) notes.push(element.remark);
  if (element.attachments) notes.push(plural(element.attachments, 'attachment'));
  if (value && isValueClipped(element))
    notes.push(`${element.valueCut ? 'over ' : ''}${plural(value.length, 'character')}`);
  if (emptyCells) notes.push(`${plural(emptyCells, 'empty cell')} not listed but usable by name`);
  if (unread) notes.push(`${unread.toLocaleString('en')} more out of view`);
  return [
    describe(snapshot, element),
    value === undefined ? '' : ` = ${quote(clip(value, valueLimit(element)))}`,
    notes.length > 0 ? ` [${notes.join(', ')}]` : '',
  ].join('');
}

const valueLimit = ({ role }: UiElement): number => (role === 'text area' ? MAX_AREA_VALUE_LENGTH : MAX_VALUE_LENGTH);
const isValueClipped = (element: UiElement): boolean => (element.value?.length ?? 0) > valueLimit(element);

function indented(snapshot: Snapshot, element: UiElement): string {
  return '  '.repeat(Math.min(ancestors(element).filter(hasLine).length, MAX_INDENT_DEPTH)) + line(snapshot, element);
}

/** The full value or text of a clipped line, in pieces that can be paged. */
function restOfValue(element: UiElement): (() => string)[] {
  const text = element.value ?? element.name;
  if (text.length <= valueLimit(element)) return [];
  const pieces = text.match(new RegExp(`.{1,${MAX_AREA_VALUE_LENGTH}}`, 'gsu')) ?? [];
  // The ellipses mark the cuts, which lets redaction find a secret that spans one.
  return pieces.map(
    (piece, index) => () => `  | ${quote(`${index > 0 ? '…' : ''}${piece}${index < pieces.length - 1 ? '…' : ''}`)}`,
  );
}
