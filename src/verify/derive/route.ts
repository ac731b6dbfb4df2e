// Turns a session's actions into steps that run from a fresh start.
import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../../actions/index.js';
import type { Start } from '../../drivers/driver.js';
import type { ActionStep, CheckStep } from '../../ledger/receipts.js';
import { isSetting } from './dependencies.js';
import { type Entry, isSamePage, replacesView, type Timeline } from './timeline.js';

export interface Route {
  start?: Start;
  steps: CheckStep[];
}

/** The page at a position, or the command that last started the app. */
export function startAt(timeline: Timeline, position: number): Start | undefined {
  const url = timeline.urlAt(position);
  return url ? { url } : timeline.entries.slice(0, position).findLast(({ start }) => start)?.start;
}

function loadOf(start: Start | undefined, previous: Start | undefined): Action {
  if (start && 'url' in start) return { kind: 'navigate', url: start.url };
  return !start || isDeepStrictEqual(start, previous) ? { kind: 'relaunch' } : { kind: 'relaunch', command: start };
}

/** The entries, with a load wherever the session changed page or restarted in between, and before `end`. */
export function routeOf(timeline: Timeline, entries: Entry[], end?: { position: number; url?: string }): Route {
  const actions = entries.filter((entry) => !isSetting(entry));
  const stops = actions.map(({ index }) => ({ position: index, start: startAt(timeline, index) }));
  if (end) stops.push({ position: end.position, start: end.url ? { url: end.url } : startAt(timeline, end.position) });
  const steps = entries.filter(isSetting).map(({ stored }) => stored as ActionStep);
  for (const [at, { position, start }] of stops.entries()) {
    const previous = actions[at - 1];
    const isElsewhere = !!start && 'url' in start && !isSamePage(previous?.to, start.url);
    if (previous && (isElsewhere || timeline.entries.slice(previous.index + 1, position).some(replacesView)))
      steps.push({ action: loadOf(start, stops[at - 1]?.start) });
    const stored = actions[at]?.stored;
    if (stored) steps.push(stored);
  }
  return { start: stops[0]?.start, steps };
}

/** One route after the other, with a fresh start between them. */
export function joined(first: Route, second: Route, { isDone }: { isDone: boolean }): Route {
  if (first.steps.length === 0) return second;
  // The browser's settings have no page of their own, and do no harm when they are repeated.
  if (!first.start) return { start: second.start, steps: [...first.steps, ...second.steps] };
  const steps = isDone ? first.steps.map((step) => ({ ...step, isDone })) : first.steps;
  return { start: first.start, steps: [...steps, { action: loadOf(second.start, first.start) }, ...second.steps] };
}
