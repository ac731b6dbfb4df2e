// The actions since a load that lead to a view.
import { withoutNumbers } from '../../assertions/shared/warnings.js';
import { parseMenuPath } from '../../locator/grammar.js';
import { resolve } from '../../locator/resolve.js';
import { elementOf, targetOf } from '../../runner/effect.js';
import { hasModal, isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { categoryOf } from '../../tree/roles.js';
import { visibleLines } from '../../tree/visible-text.js';
import { selectedTabs } from './tabs.js';
import { type Entry, replacesView, type Timeline, targetsOf } from './timeline.js';

/** A view that has to be reached. */
export interface Goal {
  position: number;
  snapshot?: Snapshot;
  /** Its page, if the session was on another at that position. */
  url?: string;
  /** The action that is taken there. */
  entry?: Entry;
  /** Whether an entry brought up what is needed there. Without it, all that still shows of an entry counts. */
  isBroughtUpBy?(entry: Entry): boolean;
  /** What is looked for there. */
  texts: string[];
}

/** A form has one for each of its fields, as another action may have brought up each. */
export function goalsOf(entry: Entry): Goal[] {
  return [...new Set([targetOf(entry.action) ?? '', ...targetsOf(entry)])].map((target) => goalOf(entry, target));
}

function goalOf(entry: Entry, target: string): Goal {
  const opener = parseMenuPath(target)?.[0] ?? target;
  const has = (snapshot: Snapshot | undefined, includeBlocked: boolean): boolean =>
    !!snapshot && resolve(snapshot, opener, { includeBlocked }).some(({ states }) => !states.has('disabled'));
  // Closing a dialog only uncovers what was there.
  const isBroughtUpBy = ({ before, after }: Entry): boolean =>
    !!before && !has(before, !hasModal(after)) && has(after, false);
  const isKnown = has(entry.before, false);
  return { position: entry.index, snapshot: entry.before, entry, texts: [target], ...(isKnown && { isBroughtUpBy }) };
}

export const linesOf = (snapshot: Snapshot | undefined): Set<string> =>
  new Set(snapshot ? visibleLines(snapshot, { values: true }).map(withoutNumbers) : []);

/** Whether the snapshot has at least this share of the lines. */
export function showsShareOf(snapshot: Snapshot, lines: Set<string>, share: number): boolean {
  const own = linesOf(snapshot);
  return [...lines].filter((line) => own.has(line)).length >= lines.size * share;
}

const selectedIn = (snapshot: Snapshot | undefined): UiElement[] =>
  snapshot?.elements.filter(({ states, role }) => states.has('selected') && role !== 'menu item') ?? [];

const isAmong = (elements: UiElement[], { role, name }: UiElement): boolean =>
  elements.some((other) => other.role === role && other.name === name);

/** A dialog may have a tab of the same name, and closing it selects nothing. */
const selects = (entry: Entry, element: UiElement): boolean =>
  !!entry.opensTab?.includes(element.name) ||
  (isAmong(selectedIn(entry.after).filter(isReachable), element) &&
    !isAmong(
      selectedIn(entry.before).filter((one) => isReachable(one) || hasModal(entry.before) !== hasModal(entry.after)),
      element,
    ));

/** What selected the tabs and rows that the goal's action may depend on. */
function selections(entries: Entry[], { snapshot, entry: next }: Goal): (Entry | undefined)[] {
  const selected = selectedIn(snapshot).filter(isReachable);
  // To choose a tab or row, it does not matter which was chosen before.
  const isReplaced = (element: UiElement): boolean =>
    next?.kind === 'view' && !!next.after && !isAmong(selectedIn(next.after), element);
  const isUsed = (element: UiElement): boolean =>
    !!next &&
    (next.kind !== 'view' ||
      (hasModal(next.after) &&
        !!next.after?.elements.some(
          (one) =>
            isReachable(one) &&
            categoryOf(one.role) === 'edit' &&
            one.value === element.name &&
            !one.states.has('read-only'),
        )));
  return selected
    .filter((element) => !isReplaced(element) && !next?.opensTab)
    .map((element) => {
      const last = entries.findLast(
        (entry) => selects(entry, element) && (element.role !== 'tab' || isBeside(entry, snapshot)),
      );
      // An app selects what it has just created, which is rarely why the next action was taken.
      return last?.writes && !isUsed(element) ? undefined : last;
    });
}

/** The last click on a sidebar's label, which no state of the view tells of. */
function labelChosen(entries: Entry[], { snapshot, entry: next }: Goal): Entry | undefined {
  const chooses = (entry: Entry): boolean =>
    entry.kind === 'view' && entry.hasWritten === undefined && ['text', 'tab'].includes(elementOf(entry)?.role ?? '');
  const last = entries.findLast((entry) => chooses(entry) && hasModal(entry.before) === hasModal(snapshot));
  return last && elementOf(last)?.role === 'text' && !(next && chooses(next)) ? last : undefined;
}

const isBeside = ({ after }: Entry, snapshot: Snapshot | undefined): boolean => hasModal(after) === hasModal(snapshot);

/** It opened a menu or a list of options that is closed by now, though the choice may still show. */
function hasClosedSince(before: Snapshot, after: Snapshot, now: Snapshot): boolean {
  const itemsIn = ({ elements }: Snapshot): UiElement[] =>
    elements.filter(({ role }) => role === 'menu item' || role === 'option');
  const [earlier, later] = [itemsIn(before), itemsIn(now)];
  const opened = itemsIn(after).filter((item) => !isAmong(earlier, item));
  return opened.length > 0 && !opened.some((item) => isAmong(later, item));
}

/** Opening something and closing it again leaves nothing. */
export function pathTo(timeline: Timeline, goal: Goal): Entry[] {
  const { position, snapshot, isBroughtUpBy, entry: next } = goal;
  const entries = timeline.sinceLoad(position);
  const lines = linesOf(snapshot);
  const isShowing = (entry: Entry): boolean => {
    // Without snapshots nothing shows that it was a detour.
    if (!entry.before || !entry.after || !snapshot) return entry.kind === 'view';
    const isTab = elementOf(entry)?.role === 'tab' && selectedTabs(entry.after).length > 0;
    if (entry.writes || entry.kind === 'edit' || hasModal(entry.before) || isTab) return false;
    if (hasClosedSince(entry.before, entry.after, snapshot)) return false;
    const [before, after] = [linesOf(entry.before), linesOf(entry.after)];
    const added = [...after].filter((line) => !before.has(line));
    const own = withoutNumbers(elementOf(entry)?.name ?? '');
    const hasReplaced = !hasModal(entry.after) && [...before].some((line) => !after.has(line) && line !== own);
    // Another dialog may have the same words.
    const isOpen =
      !hasModal(entry.after) || entries.every((later) => later.index < entry.index || hasModal(later.after));
    return (
      isOpen && (hasReplaced || !isBroughtUpBy) && added.filter((line) => lines.has(line)).length * 2 > added.length
    );
  };
  // A dialog that was there from the load, such as a first-run wizard, has to be answered.
  const greeting = hasModal(entries[0]?.before) ? entries.findIndex(({ after }) => !hasModal(after)) : -1;
  const opener = hasModal(snapshot)
    ? entries.findLast(({ before, after }) => !hasModal(before) && hasModal(after))
    : undefined;
  // What was brought up outside a dialog is no reason why it shows inside.
  const inside = opener ? entries.filter(({ index }) => index >= opener.index) : entries;
  const selecting = selections(inside, goal);
  const bringsUp = (entry: Entry): boolean => (!!opener || !hasModal(entry.after)) && !!isBroughtUpBy?.(entry);
  // A menu may open only after the reply to the hover or click.
  const bringsUpLater = (entry: Entry): boolean =>
    !!next &&
    !entry.writes &&
    entry.kind !== 'edit' &&
    bringsUp({ ...entry, after: timeline.entries[entry.index + 1]?.before });
  const bringer = inside.findLast(bringsUp) ?? inside.findLast(bringsUpLater);
  // A command that needs some selection is enabled by the one that it acts on.
  const isSuperseded = bringer?.writes && selecting.some((entry) => entry?.writes && entry.index > bringer.index);
  return [
    ...entries.slice(0, greeting + 1),
    opener,
    isSuperseded ? undefined : bringer,
    ...selecting,
    labelChosen(inside, goal),
    ...(next?.opensTab ? [] : inside.filter(isShowing)),
  ].filter((entry) => entry !== undefined);
}

/** A tab that the step before left selected needs no click. */
export const withoutNeedlessTabs = (timeline: Timeline, entries: Entry[]): Entry[] =>
  entries.filter((entry, at) => {
    const [previous, tab] = [entries[at - 1], elementOf(entry)];
    if (!previous || tab?.role !== 'tab' || timeline.entries.slice(previous.index, entry.index).some(replacesView))
      return true;
    return !(isAmong(selectedTabs(previous.after), tab) && hasModal(previous.after) === hasModal(entry.after));
  });
