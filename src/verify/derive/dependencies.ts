// The earlier actions without which a later one could not be repeated.

import { isDestructiveLink } from '../../locator/destructive.js';
import { contextLabels } from '../../locator/grammar.js';
import { elementOf, hasMoved, targetOf } from '../../runner/effect.js';
import { ancestors, hasModal, type Snapshot } from '../../tree/element.js';
import { words } from '../../tree/text.js';
import { occurrences, visibleLines } from '../../tree/visible-text.js';
import { isSearch, overlaps } from './cause.js';
import { type Goal, goalsOf, linesOf, pathTo, showsShareOf, withoutNeedlessTabs } from './path.js';
import { isRefusedSignIn } from './sign-ins.js';
import {
  type Entry,
  isChange,
  isSamePage,
  labelOf,
  replacesView,
  type TimedMoment,
  type Timeline,
} from './timeline.js';

const SAME_VIEW_SHARE = 0.75;

/** The writes that a view's data or address came from. */
export function dataFor(timeline: Timeline, { position, texts, url = timeline.urlAt(position) }: Goal): Entry[] {
  return timeline.entries.slice(0, position).filter((entry) => {
    if (!isChange(entry) || !timeline.lastsUntil(entry, position)) return false;
    if (
      !choosesKnownRecord(timeline, entry, url) &&
      entry.texts.some((typed) => texts.some((text) => overlaps(typed, text) && text.length >= typed.length))
    )
      return !isSearch(timeline.groupOf(entry));
    return (
      entry.writes &&
      hasMoved(entry) &&
      !isRefusedSignIn(entry) &&
      !isDestructiveLink(labelOf(entry)) &&
      leadsTo(timeline, entry, position, url)
    );
  });
}

/** It picks from a list what the session typed before or the page showed before, and so is not where that came from. */
function choosesKnownRecord({ entries, moments }: Timeline, { action, index, from }: Entry, url?: string): boolean {
  if (action.kind !== 'select') return false;
  const showed = ({ position, snapshot }: TimedMoment): boolean =>
    position <= index && isSamePage(snapshot.url, url) && occurrences(visibleLines(snapshot), action.value) > 0;
  return (
    entries.slice(0, index).some((other) => other.action.kind !== 'select' && other.texts.includes(action.value)) ||
    (!isSamePage(from, url) && moments.some(showed))
  );
}

/** The session went on from this write to the page, through pages that were all new, and had no link to it before. */
function leadsTo(timeline: Timeline, entry: Entry, position: number, url: string | undefined): boolean {
  const earlier = timeline.entries.slice(0, entry.index + 1);
  const linksTo = ({ before }: Entry): boolean =>
    !!before?.elements.some(
      ({ href }) => href && URL.canParse(href, before.url) && isSamePage(new URL(href, before.url).href, url),
    );
  const later = timeline.entries.slice(entry.index, position);
  const reached = later.findIndex(({ to }) => isSamePage(to, url));
  const pages = [...later.slice(0, reached < 0 ? undefined : reached).map(({ to }) => to), url];
  const isNew = !pages.some((page) => earlier.some(({ from }) => isSamePage(from, page))) && !earlier.some(linksTo);
  const hops = later.slice(1, reached < 0 ? undefined : reached + 1).filter(hasMoved);
  // A session that explores goes from new page to new page. Only an address of a record is tied to a write that far.
  const isTied = hops.length <= 1 || namesRecord(url, timeline.groupOf(entry));
  return isNew && isTied && !hops.some((hop) => usesSiteMenu(hop, entry));
}

/** It has an id, or a word that these entries typed. */
function namesRecord(url = '', entries: Entry[]): boolean {
  const parts = words(url.replace(/^\w+:\/\/[^/]*/, '').replace(/[^\p{L}\p{N}]+/gu, ' '));
  const typed = entries.flatMap(({ texts }) => texts.flatMap(words));
  return parts.some((part) => /\d/.test(part) || typed.includes(part));
}

/** It went to another page by a control that was there before the write, and that stays. */
function usesSiteMenu(hop: Entry, write: Entry): boolean {
  const control = hop.writes ? undefined : elementOf(hop);
  const has = (snapshot: Snapshot | undefined): boolean =>
    !!snapshot?.elements.some(({ role, name }) => role === control?.role && name === control.name);
  const isInMenu =
    !!control && ancestors(control).some(({ role }) => ['header', 'navigation', 'sidebar'].includes(role));
  return isInMenu && has(write.before) && has(hop.after);
}

/** The link to a record that the session made. Its address holds an id, which would differ in another run. */
function linkToOwnRecord(timeline: Timeline, { position, entry }: Goal): Entry[] {
  const arrival = entry && timeline.entries.slice(0, position).findLast(replacesView);
  if (arrival?.kind !== 'load' || arrival.action.kind !== 'click') return [];
  const goal = { position: arrival.index, texts: [arrival.action.target], url: 'about:blank' };
  return dataFor(timeline, goal).some(({ texts }) => texts.some((text) => overlaps(text, goal.texts[0] ?? '')))
    ? [arrival]
    : [];
}

/** Writes whose text or row shows in a view. For a claim that no action is known to have caused. */
export function shownIn(timeline: Timeline, { position, snapshot }: Goal, { byRow = true } = {}): Entry[] {
  if (!snapshot) return [];
  // One page may have two addresses, such as `/` and `/index.php`.
  const addressOf = ({ url }: Snapshot): string | undefined => url?.replace(/\/index\.\w+(?=$|[?#])/, '/');
  // A list may keep its order and filters in its query.
  const pathOf = (view: Snapshot): string | undefined => addressOf(view)?.replace(/\?[^#]*/g, '');
  const shown = linesOf(snapshot);
  const isSameView = (other: Snapshot): boolean =>
    isSamePage(addressOf(other), addressOf(snapshot)) ||
    (pathOf(other) === pathOf(snapshot) && showsShareOf(other, shown, SAME_VIEW_SHARE));
  const earlier = timeline.moments.find((moment) => isSameView(moment.snapshot));
  const lines = visibleLines(snapshot);
  return timeline.entries.slice(0, Math.min(position, earlier?.position ?? position)).filter((entry) => {
    const row = byRow ? contextLabels(targetOf(entry.action) ?? '') : [];
    const isShown = [...entry.texts, ...row].some((text) => text.length > 2 && occurrences(lines, text) > 0);
    return entry.writes && isShown && !isDestructiveLink(labelOf(entry));
  });
}

function isSave(entry: Entry): boolean {
  const { action, before } = entry;
  if (action.kind === 'click') return /^save$/i.test(labelOf(entry)) && !hasModal(before);
  const chords = action.kind === 'keys' ? action.chords : [];
  return chords.some(({ key, modifiers }) => key === 's' && modifiers.length === 1 && modifiers[0] !== 'shift');
}

/** The save that followed these entries. A desktop app may write nothing until then. */
export function saveAfter(timeline: Timeline, entries: Entry[]): Entry[] {
  const last = entries.toSorted((a, b) => a.index - b.index).findLast(({ writes }) => writes);
  if (!last || last.hasWritten !== undefined || isSave(last)) return [];
  const next = timeline.entries.slice(last.index + 1).find((entry) => replacesView(entry) || isSave(entry));
  return next && isSave(next) ? [next] : [];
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
    for (const needed of [...pathTo(timeline, goal), ...dataFor(timeline, goal), ...linkToOwnRecord(timeline, goal)])
      for (const part of isChange(needed) ? timeline.groupOf(needed) : [needed])
        if (part.index < goal.position) add(part);
  };
  const add = (entry: Entry): void => {
    if (kept.has(entry) || !entry.stored || !accept(entry)) return;
    kept.add(entry);
    for (const goal of goalsOf(entry)) reach(goal);
  };
  for (const entry of entries) add(entry);
  for (const goal of goals) reach(goal);
  return withoutNeedlessTabs(
    timeline,
    [...kept].sort((a, b) => a.index - b.index),
  );
}
