// Turns a session's actions into steps that run from a fresh start.
import { isDeepStrictEqual } from 'node:util';
import { type Action, definitionOf } from '../../actions/index.js';
import type { Start } from '../../drivers/driver.js';
import { type ActionStep, type CheckStep, isActionStep } from '../../ledger/receipts.js';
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

const isSetting = (step: CheckStep | Entry): boolean => 'action' in step && !!definitionOf(step.action).isSetting;

/** Keeps track of the size, the device, the preferences and the current app along a route. */
class Settings {
  private readonly applied = new Map<string, unknown>();

  constructor(private readonly timeline: Timeline) {
    const { width = 0, height = 0 } = timeline.moments[0]?.snapshot.windows[0]?.frame ?? {};
    this.applied.set('resize', [width, height]);
  }

  /** A window may open at another size than it had. */
  forgetSize(): void {
    this.applied.delete('resize');
  }

  /** The steps that make them what they were at a position. With `kind`, only that one. */
  stepsTo(position: number, kind?: Action['kind']): ActionStep[] {
    const made = this.timeline.entries
      .slice(0, position)
      .filter((entry) => isSetting(entry) && (!kind || entry.action.kind === kind));
    const latest = made.filter(
      ({ action }, at) => made.findLastIndex((other) => other.action.kind === action.kind) === at,
    );
    return latest.flatMap(({ action, stored }) => {
      const setting = action.kind === 'resize' ? [action.width, action.height] : action;
      if (!stored || isDeepStrictEqual(setting, this.applied.get(action.kind))) return [];
      this.applied.set(action.kind, setting);
      // A device has a size of its own.
      if (action.kind === 'device') this.applied.delete('resize');
      return stored;
    });
  }
}

/**
 * The entries, with a load wherever the session changed page or restarted in between, and before `end`.
 * It ends with the browser's settings of the position `settingsAt`.
 */
export function routeOf(
  timeline: Timeline,
  entries: Entry[],
  end?: { position: number; url?: string },
  settingsAt = timeline.entries.length,
): Route {
  const [actions, settings] = [entries.filter((entry) => !isSetting(entry)), new Settings(timeline)];
  const stops = actions.map(({ index }) => ({ position: index, start: startAt(timeline, index) }));
  if (end) stops.push({ position: end.position, start: end.url ? { url: end.url } : startAt(timeline, end.position) });
  const steps: CheckStep[] = [];
  for (const [at, { position, start }] of stops.entries()) {
    const previous = actions[at - 1];
    const isElsewhere = !!start && 'url' in start && !isSamePage(previous?.to, start.url);
    // Each user has a page of their own, so the switch comes before the load.
    const switches = settings.stepsTo(position, 'switch_user');
    steps.push(...switches);
    if (
      switches.length > 0 ||
      (previous && (isElsewhere || timeline.entries.slice(previous.index + 1, position).some(replacesView)))
    ) {
      steps.push({ action: loadOf(start, stops[at - 1]?.start) });
      if (start && 'target' in start) settings.forgetSize();
    }
    const stored = actions[at]?.stored;
    if (stored) steps.push(...settings.stepsTo(position), stored);
  }
  return { start: stops[0]?.start, steps: [...steps, ...settings.stepsTo(settingsAt)] };
}

/** One route after the other, with a fresh start between them. */
export function joined(first: Route, second: Route, { isDone }: { isDone: boolean }): Route {
  if (first.steps.length === 0) return second;
  // The browser's settings have no page of their own, and do no harm when they are repeated.
  const actionOf = (step: CheckStep): Action | false => isActionStep(step) && step.action;
  const isRepeated = (step: CheckStep): boolean =>
    isSetting(step) && second.steps.some((other) => isDeepStrictEqual(actionOf(other), actionOf(step)));
  const own = first.steps.slice(0, first.steps.findLastIndex((step) => !isRepeated(step)) + 1);
  if (!first.start) return { start: second.start, steps: [...own, ...second.steps] };
  const steps = isDone ? own.map((step) => ({ ...step, isDone })) : own;
  return { start: first.start, steps: [...steps, { action: loadOf(second.start, first.start) }, ...second.steps] };
}
