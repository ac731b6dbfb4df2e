// The earlier actions without which a later one could not be repeated.
import { isDeepStrictEqual } from 'node:util';
import { definitionOf } from '../../actions/index.js';
import { withoutNumbers } from '../../assertions/shared/warnings.js';
import { isDestructiveLink } from '../../locator/destructive.js';
import { contextLabels, parseMenuPath } from '../../locator/grammar.js';
import { resolve } from '../../locator/resolve.js';
import { elementOf, hasMoved, targetOf } from '../../runner/effect.js';
import type { Snapshot } from '../../tree/element.js';
import { hasModal } from '../../tree/element.js';
import { occurrences, visibleLines } from '../../tree/visible-text.js';
import { isSearch, overlaps } from './cause.js';
import { type Entry, isChange, isSamePage, labelOf, type Timeline } from './timeline.js';

/** A view that has to be reached. */
export interface Goal {
  position: number;
  snapshot?: Snapshot;
  /** Its page, if the session was on another at that position. */
  url?: string;
  /** Whether an entry brought up what is needed there. Without it, all that still shows of an entry counts. */
  isBroughtUpBy?(entry: Entry): boolean;
  /** What is looked for there. */
  texts: string[];
}

export function goalOf(entry: Entry): Goal {
  const target = targetOf(entry.action) ?? '';
  const opener = parseMenuPath(target)?.[0] ?? target;
  const has = (snapshot: Snapshot | undefined): boolean =>
    !!snapshot &&
    resolve(snapshot, opener, { includeBlocked: true, wholeLabel: true }).some(({ states }) => !states.has('disabled'));
  const isBroughtUpBy = ({ before, after }: Entry): boolean => !!before && !has(before) && has(after);
  const isKnown = has(entry.before);
  return { position: entry.index, snapshot: entry.before, texts: [target], ...(isKnown && { isBroughtUpBy }) };
}

const selectedIn = (snapshot: Snapshot | undefined): string[] =>
  snapshot?.elements.flatMap(({ states, role, name }) =>
    states.has('selected') && role !== 'menu item' ? `${role} ${name}` : [],
  ) ?? [];

const linesOf = (snapshot: Snapshot | undefined): Set<string> =>
  new Set(snapshot ? visibleLines(snapshot, { values: true }).map(withoutNumbers) : []);

/** The entries since the last load that lead to a view. Opening something and closing it again leaves nothing. */
function pathTo(timeline: Timeline, { position, snapshot, isBroughtUpBy }: Goal): Entry[] {
  const entries = timeline.sinceLoad(position);
  const [selected, lines] = [selectedIn(snapshot), linesOf(snapshot)];
  const selects = (name: string) => (entry: Entry) =>
    selectedIn(entry.after).includes(name) && !selectedIn(entry.before).includes(name);
  const isShowing = (entry: Entry): boolean => {
    // Without snapshots nothing shows that it was a detour.
    if (!entry.before || !entry.after || !snapshot) return entry.kind === 'view';
    if (entry.writes || entry.kind === 'edit' || hasModal(entry.before)) return false;
    const [before, after] = [linesOf(entry.before), linesOf(entry.after)];
    const added = [...after].filter((line) => !before.has(line));
    const own = withoutNumbers(elementOf(entry)?.name ?? '');
    const hasReplaced = !hasModal(entry.after) && [...before].some((line) => !after.has(line) && line !== own);
    const remaining = added.filter((line) => lines.has(line));
    return (hasReplaced || !isBroughtUpBy) && remaining.length * 2 > added.length;
  };
  // A dialog that was there from the load, such as a first-run wizard, has to be answered.
  const greeting = hasModal(entries[0]?.before) ? entries.findIndex(({ after }) => !hasModal(after)) : -1;
  const isNeeded = (entry: Entry | undefined): entry is Entry => !!entry;
  return [
    ...entries.slice(0, greeting + 1),
    isBroughtUpBy && entries.findLast(isBroughtUpBy),
    ...selected.map((name) => entries.findLast(selects(name))),
    ...entries.filter(isShowing),
  ].filter(isNeeded);
}

/** The writes that a view's data or address came from. */
export function dataFor(timeline: Timeline, { position, texts, url = timeline.urlAt(position) }: Goal): Entry[] {
  return timeline.entries.slice(0, position).filter((entry) => {
    if (!isChange(entry) || !timeline.lastsUntil(entry, position)) return false;
    if (entry.texts.some((typed) => texts.some((text) => overlaps(typed, text) && text.length >= typed.length)))
      return !isSearch(timeline.groupOf(entry));
    return (
      entry.writes && hasMoved(entry) && !isDestructiveLink(labelOf(entry)) && leadsTo(timeline, entry, position, url)
    );
  });
}

/** The session went on from this write to the page, without coming back, and had no link to that page before. */
function leadsTo(timeline: Timeline, entry: Entry, position: number, url: string | undefined): boolean {
  const [earlier, later] = [
    timeline.entries.slice(0, entry.index + 1),
    timeline.entries.slice(entry.index + 1, position),
  ];
  const linksTo = ({ before, from }: Entry): boolean =>
    isSamePage(from, url) ||
    !!before?.elements.some(
      ({ href }) => href && URL.canParse(href, from) && isSamePage(new URL(href, from).href, url),
    );
  if (earlier.some(linksTo)) return false;
  return isSamePage(entry.to, url) || !later.some(({ to }) => isSamePage(to, entry.from));
}

/** Signing in, unless a later sign-in replaced it, and the browser's settings. Every view depends on these. */
export function prerequisitesOf(timeline: Timeline, position: number): Entry[] {
  const earlier = timeline.entries.slice(0, position);
  const first = earlier.find(({ writes }) => writes);
  const signsIn = (entry: Entry): boolean => !!entry.typedSecret || (entry === first && opensApp(timeline, entry));
  const signIns = earlier.filter(signsIn).map((entry) => timeline.groupOf(entry));
  const isRejected = (group: Entry[]): boolean =>
    !!group.at(-1)?.after?.elements.some(({ role }) => role === 'password field');
  const accepted = signIns.filter((group, index) => !isRejected(group) || index === signIns.length - 1);
  const settings = new Map(earlier.flatMap((entry) => (isSetting(entry) ? [[entry.action.kind, entry]] : [])));
  const last = accepted.filter((group) => !accepted.some((other) => isLaterSignIn(other, group)));
  // Someone who has signed out since is meant to be signed out.
  const signOuts = last.flatMap((group) => earlier.findLast(signsOut(group)) ?? []);
  return [...last.flat(), ...signOuts, ...settings.values()].filter(({ index }) => index < position);
}

/** It replaced the first view for good, as signing in without a password does. */
function opensApp(timeline: Timeline, entry: Entry): boolean {
  const lines = [...linesOf(entry.before)];
  const showsAgain = ({ snapshot }: { snapshot: Snapshot }): boolean => {
    const later = linesOf(snapshot);
    return lines.filter((line) => later.has(line)).length * 2 >= lines.length;
  };
  const isFirstView =
    isSamePage(entry.from, timeline.moments[0]?.snapshot.url) && !!entry.hasWritten && !hasMoved(entry);
  const later = timeline.moments.filter(({ position }) => position > entry.index);
  return isFirstView && !isDestructiveLink(labelOf(entry)) && !later.some(showsAgain);
}

export const isSetting = ({ action }: Entry): boolean => !!definitionOf(action).isSetting;

const isLaterSignIn = ([later]: Entry[], [first]: Entry[]): boolean =>
  !!later && !!first && later.index > first.index && isDeepStrictEqual(later.stored?.action, first.stored?.action);

const signsOut =
  ([first]: Entry[]) =>
  (entry: Entry): boolean =>
    entry.action.kind === 'click' &&
    entry.index > (first?.index ?? 0) &&
    hasMoved(entry) &&
    isSamePage(entry.to, first?.from) &&
    isChange(entry);

/** Writes whose text or row shows in a view. For a claim that no action is known to have caused. */
export function shownIn(timeline: Timeline, { position, snapshot }: Goal): Entry[] {
  if (!snapshot) return [];
  const earlier = timeline.moments.find((moment) => isSamePage(moment.snapshot.url, snapshot.url));
  const lines = visibleLines(snapshot);
  return timeline.entries.slice(0, Math.min(position, earlier?.position ?? position)).filter((entry) => {
    const row = contextLabels(targetOf(entry.action) ?? '');
    const isShown = [...entry.texts, ...row].some((text) => text.length > 2 && occurrences(lines, text) > 0);
    return entry.writes && isShown && !isDestructiveLink(labelOf(entry));
  });
}

/** The entries and all that they and the goals depend on, in order. `accept` leaves out what must not be repeated. */
export function withDependencies(
  timeline: Timeline,
  entries: Entry[],
  goals: Goal[],
  accept: (entry: Entry) => boolean = () => true,
): Entry[] {
  const kept = new Set<Entry>();
  const reach = (goal: Goal): void => {
    for (const needed of [...pathTo(timeline, goal), ...dataFor(timeline, goal)])
      for (const part of isChange(needed) ? timeline.groupOf(needed) : [needed])
        if (part.index < goal.position) add(part);
  };
  const add = (entry: Entry): void => {
    if (kept.has(entry) || !entry.stored || !accept(entry)) return;
    kept.add(entry);
    if (!isSetting(entry)) reach(goalOf(entry));
  };
  for (const entry of entries) add(entry);
  for (const goal of goals) reach(goal);
  return [...kept].sort((a, b) => a.index - b.index);
}
