// Which of a run's goals have been tested, and what shows it.

import { type Coverage, type Finding, type Goal, hadEffect } from '../ledger/records.js';
import { allRuns, type Run } from '../ledger/run.js';
import { ArgusError } from '../system/errors.js';
import { normalize, quote, words } from '../tree/text.js';

export interface GoalUpdate {
  goal: string[];
  status: Goal['status'];
  evidence?: string;
}

const MAX_REFERENCES = { urls: 20, actions: 25, screenshots: 10, verifications: 10, findings: 20, attachments: 20 };
type References = Record<keyof typeof MAX_REFERENCES, string[]> & { omitted: number };

export interface GoalView extends Omit<Goal, 'windows'> {
  evidence_refs?: References;
}

export interface CoverageView {
  goals: GoalView[];
  summary: Record<string, number>;
  constraints: string[];
  pages: { visited: string[]; discovered: string[]; unvisited: string[] };
  time_budget: { minutes: number; elapsed_seconds: number; remaining_seconds: number | null; exceeded: boolean };
}

export const isUnfinished = ({ status }: Pick<Goal, 'status'>): boolean =>
  status === 'untested' || status === 'in_progress';

export function coverageOf(run: Run): Coverage {
  return (
    run.all('coverage')[0] ?? {
      goals: run.contract.goals.map((goal) => ({ goal, status: 'untested', windows: [] })),
      discovered: [],
    }
  );
}

/** The whole text, or else a part that matches only one goal, either way round. */
export function findGoal({ goals }: Coverage, given: string): Goal {
  const wanted = normalize(given);
  const exact = goals.filter(({ goal }) => normalize(goal) === wanted);
  const [goal, ...others] =
    exact.length > 0
      ? exact
      : goals.filter(({ goal }) => normalize(goal).includes(wanted) || wanted.includes(normalize(goal)));
  if (goal && others.length === 0) return goal;
  const listed = (goal ? [goal, ...others] : goals).map((other) => quote(other.goal)).join(', ');
  throw new ArgusError(
    goal ? 'ambiguous' : 'no_match',
    `${quote(given)} matches ${goal ? 'several goals' : 'no goal'}: ${listed || 'the session was started without any'}.`,
    'Give one of the goals whole.',
  );
}

const isWithin = ({ windows }: Goal, call = 0): boolean =>
  windows.some(({ from, to = Number.POSITIVE_INFINITY }) => call > from && call <= to);

/**
 * The goals that a finding names, or else those that were in progress when it was recorded.
 * A failed goal that was among them, or whose evidence names the finding, takes it.
 */
function belongsTo(finding: Finding, goal: Goal, all: Goal[]): boolean {
  if (finding.goals.length > 0) return finding.goals.some((name) => normalize(name) === normalize(goal.goal));
  const takes = (other: Goal): boolean =>
    other.status === 'fail' &&
    (isWithin(other, finding.call) || words(other.evidence ?? '').includes(normalize(finding.id)));
  return all.some(takes) ? takes(goal) : isWithin(goal, finding.call);
}

/** Applies all of the updates or none. */
export function updateCoverage(run: Run, updates: GoalUpdate[], discovered: string[]): void {
  const coverage = { ...coverageOf(run), discovered };
  const call = run.count('step');
  const lastFinished = Math.max(
    0,
    ...coverage.goals.filter((goal) => !isUnfinished(goal)).map(({ windows }) => windows.at(-1)?.to ?? 0),
  );
  const passed: Goal[] = [];
  for (const { goal: names, status, evidence } of updates) {
    const goals = names.map((name) => findGoal(coverage, name));
    if (!isUnfinished({ status }) && !evidence)
      throw new ArgusError(
        'invalid_argument',
        `The status ${status} needs evidence.`,
        'Say in `evidence` what you did and saw.',
      );
    // Starting other goals closes the evidence windows of earlier ones.
    const closing = status === 'in_progress' ? coverage.goals.filter((other) => !goals.includes(other)) : goals;
    for (const window of closing.flatMap(({ windows }) => windows)) window.to ??= call;
    for (const goal of goals) {
      if (status === 'untested') goal.windows = [];
      else if (status === 'in_progress' && goal.windows.every(({ to }) => to !== undefined))
        goal.windows.push({ from: call });
      else if (goal.windows.length === 0 || (!isUnfinished(goal) && goal.windows.at(-1)?.to !== call))
        goal.windows.push({ from: lastFinished, to: call });
      Object.assign(goal, { status, evidence: status === 'untested' ? undefined : evidence || goal.evidence });
      if (status === 'pass') passed.push(goal);
    }
  }
  for (const goal of passed) requirePassable(run, goal, coverage.goals);
  run.put('coverage', coverage, 1);
}

function requirePassable(run: Run, goal: Goal, all: Goal[]): void {
  const [bug] = verifiedBugs(run, goal, all);
  if (bug)
    throw new ArgusError(
      'not_actionable',
      `${quote(goal.goal)} cannot pass: the verified bug ${quote(bug.title)} of this build belongs to it.`,
      `Mark it fail${bug.goals.length === 0 ? `, or fail the goal that the bug is about with ${bug.id} in its evidence` : ''}. Once the bug is fixed, regression_check lifts this.`,
    );
  const { urls: _, findings: __, omitted: ___, ...proof } = referencesOf(run, goal, all);
  if (Object.values(proof).flat().length === 0) {
    throw new ArgusError(
      'not_actionable',
      `${quote(goal.goal)} cannot pass: no action, screenshot or check is linked to it.`,
      'Mark it in_progress, test it, and then mark it pass.',
    );
  }
}

/** Earlier runs count only if they name the same build: without a name, nobody knows that it is the same. */
function verifiedBugs(run: Run, goal: Goal, all: Goal[]): Finding[] {
  const { build, app } = run.contract;
  const others = build
    ? allRuns(run.ledger).filter(
        (other) => other.id !== run.id && other.contract.build === build && other.contract.app.id === app.id,
      )
    : [];
  const checks = [...others, run].flatMap((each) => each.all('verification'));
  // Different bugs may share a title, so the latest check of each has to say it.
  const isFixed = (title: string): boolean => {
    const latest = new Map(checks.filter((one) => one.title === title).map((one) => [one.fingerprint, one.result]));
    return latest.size > 0 && [...latest.values()].every((result) => result === 'NO-LONGER-REPRODUCES');
  };
  return [run, ...others].flatMap((each) => {
    const goals = each === run ? all : coverageOf(each).goals;
    const own = goals.find((other) => normalize(other.goal) === normalize(goal.goal)) ?? { ...goal, windows: [] };
    return each
      .all('finding')
      .filter((finding) => finding.verdict === 'verified' && belongsTo(finding, own, goals) && !isFixed(finding.title));
  });
}

function referencesOf(run: Run, goal: Goal, goals: Goal[]): References {
  const steps = run.all('step').filter((step, index) => isWithin(goal, index + 1) && hadEffect(step));
  const all = {
    urls: [...new Set(steps.flatMap(({ url }) => url ?? []))],
    actions: steps.map(({ summary = '' }) => summary.split('\n')[0] ?? ''),
    screenshots: run
      .all('screenshot')
      .filter(({ call }) => isWithin(goal, call))
      .map(({ path }) => path),
    verifications: run
      .all('verification')
      .filter(({ call }) => isWithin(goal, call))
      .map(({ summary }) => summary),
    findings: run
      .all('finding')
      .filter((finding) => belongsTo(finding, goal, goals))
      .map(({ id }) => id),
    attachments: run
      .all('attachment')
      .filter(({ call }) => isWithin(goal, call))
      .map(({ description }) => description),
  };
  const kinds = Object.keys(all) as (keyof typeof all)[];
  const kept = Object.fromEntries(kinds.map((kind) => [kind, all[kind].slice(-MAX_REFERENCES[kind])])) as typeof all;
  return { ...kept, omitted: kinds.reduce((sum, kind) => sum + all[kind].length - kept[kind].length, 0) };
}

export function coverageView(run: Run, until = new Date()): CoverageView {
  const { goals, discovered } = coverageOf(run);
  const { constraints, time_budget_minutes: minutes, started_at, url } = run.contract;
  const views = goals.map((goal): GoalView => {
    const { windows: _, ...view } = goal;
    // A bug that was verified after the goal had passed takes the pass away.
    const [bug] = goal.status === 'pass' ? verifiedBugs(run, goal, goals) : [];
    const overruled = bug && {
      status: 'fail' as const,
      evidence: `Marked pass, but ${quote(bug.title)} was then verified.`,
    };
    return {
      ...view,
      ...overruled,
      evidence_refs: goal.status === 'untested' ? undefined : referencesOf(run, goal, goals),
    };
  });
  const summary: Record<string, number> = {
    total: goals.length,
    untested: 0,
    in_progress: 0,
    exercised: 0,
    blocked: 0,
  };
  for (const { status } of views) summary[status] = (summary[status] ?? 0) + 1;
  const visited = [...new Set([url, ...run.all('step').flatMap((step) => step.url ?? [])])];
  const elapsed = Math.round((until.getTime() - Date.parse(started_at)) / 1000);
  return {
    goals: views,
    summary,
    constraints,
    pages: { visited, discovered, unvisited: discovered.filter((page) => !visited.includes(page)) },
    time_budget: {
      minutes,
      elapsed_seconds: elapsed,
      remaining_seconds: minutes ? Math.max(0, minutes * 60 - elapsed) : null,
      exceeded: minutes > 0 && elapsed > minutes * 60,
    },
  };
}
