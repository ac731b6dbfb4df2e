import { describe, title } from '../locator/describe.js';
import {
  addTo,
  ancestors,
  descendants,
  isReachable,
  type Snapshot,
  STATES,
  type State,
  type UiElement,
  windowOf,
} from '../tree/element.js';
import { isInformative, isListed } from '../tree/listed.js';
import { rowOf } from '../tree/neighbours.js';
import { clip, quote } from '../tree/text.js';
import { line, withinBudget } from './outline.js';

const CONTEXT_LENGTH = 40;
const MAX_EXCERPT_LENGTH = 200;
const MAX_REORDERED = 12;

export interface Diff {
  /** Elements of the later snapshot. */
  appeared: UiElement[];
  /** Elements of the earlier snapshot. */
  gone: UiElement[];
  changed: { before: UiElement; after: UiElement }[];
  /** The part of a window whose order is another, as it is now. Only where nothing appeared or went. */
  reordered: UiElement[];
}

export function diff(before: Snapshot, after: Snapshot): Diff {
  const earlier = new Map(before.elements.map((element) => [element.id, element]));
  const laterIds = new Set(after.elements.map(({ id }) => id));
  // Toolkits rebuild elements that look identical, which is no change to the user.
  const rebuilt = new Map<string, UiElement[]>();
  for (const element of before.elements) if (!laterIds.has(element.id)) addTo(rebuilt, identityKey(element), element);
  const added = rebuilt.size > 0 ? after.elements.filter(({ id }) => !earlier.has(id)) : [];
  const inSameRow = takeFromSameRow(added, rebuilt);
  const result: Diff = { appeared: [], gone: [], changed: [], reordered: [] };
  const kept = new Map<UiElement, UiElement>();
  for (const element of after.elements) {
    const old = earlier.get(element.id) ?? inSameRow.get(element) ?? rebuilt.get(identityKey(element))?.shift();
    if (!isListed(element)) continue;
    if (old && element.name && element.parent) kept.set(old, element);
    if (!old) result.appeared.push(element);
    else if (differences(old, element).length > 0) result.changed.push({ before: old, after: element });
    else if (element.remark && !isInformative(old)) result.appeared.push(element);
  }
  // An element that a confirmation dialog deletes was blocked before, so report it once the dialog has closed.
  const isNothingBlocked = after.elements.every(isReachable);
  const wasBlocked = (element: UiElement): boolean =>
    isNothingBlocked && !isReachable(element) && isInformative(element);
  result.gone = [...rebuilt.values()].flat().filter((element) => isListed(element) || wasBlocked(element));
  if (result.appeared.length + result.gone.length === 0) result.reordered = reordered(before, kept);
  return result;
}

/** Pairs these first. Otherwise a row that is inserted above takes an old row's "Delete", and the old one is called new. */
function takeFromSameRow(added: UiElement[], rebuilt: Map<string, UiElement[]>): Map<UiElement, UiElement> {
  const rowNames = new Map<UiElement, string>();
  const keyOf = (element: UiElement): string | undefined => {
    const row = rowOf(element);
    if (!row) return undefined;
    const name = rowNames.get(row) ?? [row, ...descendants(row)].map(({ name }) => name).join('\n');
    rowNames.set(row, name);
    return `${identityKey(element)}\n${name}`;
  };
  const byRow = new Map<string, UiElement[]>();
  for (const old of [...rebuilt.values()].flat()) addTo(byRow, keyOf(old) ?? '', old);
  const pairs = new Map<UiElement, UiElement>();
  for (const element of added) {
    const key = keyOf(element);
    const old = key && byRow.get(key)?.shift();
    if (old) pairs.set(element, old);
  }
  const taken = new Set(pairs.values());
  for (const [key, all] of rebuilt)
    rebuilt.set(
      key,
      all.filter((old) => !taken.has(old)),
    );
  return pairs;
}

/** Windows are compared one by one, as raising one reorders nothing. */
function reordered(before: Snapshot, kept: Map<UiElement, UiElement>): UiElement[] {
  const [earlier, later] = [new Map<string, UiElement[]>(), new Map<string, UiElement[]>()];
  for (const element of before.elements) if (kept.has(element)) addTo(earlier, windowOf(element).id, element);
  for (const [old, element] of kept) addTo(later, windowOf(old).id, element);
  return [...later].flatMap(([window, now]) => {
    const old = earlier.get(window) ?? [];
    const differs = now.map((element, at) => element.name !== kept.get(old[at] as UiElement)?.name);
    return now.slice(differs.indexOf(true), differs.lastIndexOf(true) + 1);
  });
}

export const isUnchanged = ({ appeared, gone, changed, reordered }: Diff): boolean =>
  appeared.length + gone.length + changed.length + reordered.length === 0;

/** A click moves the focus even when it does nothing else. */
export function isOnlyFocusMoved(before: Snapshot, after: Snapshot): boolean {
  const changes = diff(before, after);
  const changed = changes.changed.filter((pair) => {
    const states = new Set([...pair.after.states].filter((state) => state !== 'focused'));
    return differences(pair.before, { ...pair.after, states }).length > 0;
  });
  return isUnchanged({ ...changes, changed });
}

/** `~` changed, `-` gone and `+` new, as many as fit. A closed window or menu is one line. */
export function diffLines(after: Snapshot, changes: Diff, budget: number): { lines: string[]; total: number } {
  const gone = new Set(changes.gone);
  const removals = changes.gone
    .filter((element) => !ancestors(element).some((parent) => gone.has(parent)))
    .filter(
      (element) => element.role !== 'menu item' || element === element.parent?.children.find((item) => gone.has(item)),
    );
  const removal = (element: UiElement) => () =>
    element.role === 'menu item' && element.parent?.children.some((item) => item !== element)
      ? `- the items of ${title(element.parent)}`
      : `- ${title(element)}`;
  const builders = [
    ...changes.changed.map(
      (pair) => () => `~ ${describe(after, pair.after)}: ${differences(pair.before, pair.after).join(', ')}`,
    ),
    ...(changes.reordered.length > 0 ? [() => orderLine(changes.reordered)] : []),
    ...removals.filter(({ parent }) => !parent).map(removal),
    ...changes.appeared.map((element) => () => `+ ${line(after, element)}`),
    ...removals.filter(({ parent }) => parent).map(removal),
  ];
  return { lines: withinBudget(builders, budget), total: builders.length };
}

function orderLine(elements: UiElement[]): string {
  const names = [...new Set(elements.map(({ name }) => quote(clip(name, CONTEXT_LENGTH))))];
  return `~ the order is now ${names.slice(0, MAX_REORDERED).join(', ')}${names.length > MAX_REORDERED ? ', …' : ''}`;
}

/** A dialog's "Delete" is new, though the menu that has just closed had one too. */
const identityKey = (element: UiElement): string =>
  [windowOf(element).id, ancestors(element).some(({ role }) => role === 'dialog'), element.role, element.name].join(
    '\n',
  );

function differences(before: UiElement, after: UiElement): string[] {
  const found: string[] = [];
  if (before.name !== after.name) found.push(`was ${quote(clip(before.name, MAX_EXCERPT_LENGTH))}`);
  if ((before.value ?? '') !== (after.value ?? ''))
    found.push(after.role === 'password field' ? 'now secret' : valueChange(before.value ?? '', after.value ?? ''));
  // Closing a dialog unblocks a whole window. Report that as one change, not hundreds.
  if (!isReachable(before)) return after.parent ? found : [...found, 'reachable again'];
  if (before.states.size + after.states.size === 0) return found;
  const gained = STATES.filter((state) => after.states.has(state) && !before.states.has(state));
  const lost = STATES.filter((state) => before.states.has(state) && !after.states.has(state));
  return [...found, ...gained.map((state) => `now ${state}`), ...lost.flatMap((state) => lostState(state, after))];
}

function lostState(state: State, { states }: UiElement): string[] {
  // A cell or a tab has no state for not being ticked.
  if (state === 'checked' && !states.has('unchecked') && !states.has('mixed')) return ['no longer checked'];
  if (state === 'disabled') return ['now enabled'];
  // The state that replaced it, here or on another element, is already reported.
  const isImplied = ['checked', 'unchecked', 'mixed', 'expanded', 'collapsed', 'focused'].includes(state);
  return isImplied ? [] : [`no longer ${state}`];
}

/** Both values, starting just before their first difference, so that an edit deep in a long text is visible. */
function valueChange(before: string, after: string): string {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const isShort = Math.max(before.length, after.length) <= MAX_EXCERPT_LENGTH;
  const start = isShort ? 0 : Math.max(0, same - CONTEXT_LENGTH);
  const excerpt = (text: string): string =>
    quote(clip(start > 0 ? `…${text.slice(start).replace(/^[\udc00-\udfff]/, '')}` : text, MAX_EXCERPT_LENGTH));
  return `${excerpt(before)} → ${excerpt(after)}`;
}
