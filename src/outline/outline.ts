import { describe } from '../locator/describe.js';
import { ancestors, descendants, type Snapshot, STATES, type UiElement, windowOf } from '../tree/element.js';
import { centre, contains, type Point } from '../tree/geometry.js';
import { isListed } from '../tree/listed.js';
import { takesCaption } from '../tree/naming.js';
import { categoryOf, type Role } from '../tree/roles.js';
import { clip, normalize, plural, quote } from '../tree/text.js';

const MAX_VALUE_LENGTH = 200;
const MAX_AREA_VALUE_LENGTH = 1000;
const MAX_INDENT_DEPTH = 8;

export interface OutlineOptions {
  /** Keep only elements whose role, name or value contains this text, and show their whole values. */
  query?: string;
  /** The page before a navigation. The bars that it had too are not listed again. */
  previous?: Snapshot;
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

/** A row or a card says nothing by itself, but its line shows what belongs together. */
function hasLine(element: UiElement): boolean {
  if (isListed(element)) return true;
  if (element.region) return descendants(element).some(isListed);
  const isFilled = (part: UiElement): boolean =>
    part.column !== undefined && [part, ...descendants(part)].some(isListed);
  return element.role === 'row' && descendants(element).filter(isFilled).length > 1;
}

const FRAME_ROLES: Role[] = ['header', 'footer', 'navigation', 'sidebar'];
const MIN_FOLDED_LINES = 3;

/** The bars around a page that are mostly as on the page before, each with its parts that are the same. */
function repeatedBars(snapshot: Snapshot, previous: Snapshot): Map<UiElement, UiElement[]> {
  const isBar = ({ role, region }: UiElement): boolean => FRAME_ROLES.includes(role) || (!!region && !region.title);
  const barsOf = ({ elements }: Snapshot): UiElement[] =>
    elements.filter((one) => isBar(one) && !ancestors(one).some(isBar));
  const partsOf = (bar: UiElement): UiElement[] => descendants(bar).filter(hasLine);
  const keyOf = ({ role, name, value, states, remark }: UiElement): string =>
    JSON.stringify([role, name, value, remark, [...states].filter((state) => state !== 'focused')]);
  const earlier = barsOf(previous).map((bar) => ({ key: keyOf(bar), parts: partsOf(bar).map(keyOf) }));
  const repeated = new Map<UiElement, UiElement[]>();
  for (const bar of barsOf(snapshot)) {
    const parts = partsOf(bar);
    // With a part more or fewer, leaving the others out would hide which has gone.
    const twins = earlier.filter((old) => old.key === keyOf(bar) && old.parts.length === parts.length);
    const [same = []] = twins
      .map((old) => parts.filter((part, at) => keyOf(part) === old.parts[at]))
      .sort((a, b) => b.length - a.length);
    if (same.length >= Math.max(MIN_FOLDED_LINES, parts.length / 2)) repeated.set(bar, same);
  }
  return repeated;
}

export function outline(snapshot: Snapshot, { query, offset = 0, budget, previous }: OutlineOptions): Outline {
  const repeated = previous ? repeatedBars(snapshot, previous) : new Map<UiElement, UiElement[]>();
  const folded = new Set([...repeated.values()].flat());
  const listed = snapshot.elements.filter((element) => hasLine(element) && !folded.has(element));
  const remarkOn = (element: UiElement): string =>
    repeated.has(element) ? ` [${plural(repeated.get(element)?.length ?? 0, 'line')} as on the page before]` : '';
  const wanted = normalize(query ?? '');
  // Lines are built lazily, because describing an element means resolving it.
  const builders = wanted
    ? listed
        .filter(({ role, name, value = '', identifier = '' }) =>
          normalize(`${role} ${name} ${value} ${identifier}`).includes(wanted),
        )
        .flatMap((element) => [() => line(snapshot, element), ...restOfValue(element)])
    : listed.map((element) => () => indented(snapshot, element) + remarkOn(element));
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
  const point = snapshot.url && pointOf(element);
  if (point) notes.push(`at (${Math.round(point.x)}, ${Math.round(point.y)})`);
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

/** Where a button or link without a name is, so that it can be matched with a screenshot. Undefined if it is out of view. */
function pointOf(element: UiElement): Point | undefined {
  const { name, role, frame } = element;
  const view = !name && categoryOf(role) === 'press' && !takesCaption(role) ? windowOf(element).frame : undefined;
  return view && frame && contains(view, centre(frame)) ? centre(frame) : undefined;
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
