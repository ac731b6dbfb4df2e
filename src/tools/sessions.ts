import { z } from 'zod';
import { describeAction } from '../actions/index.js';
import type { Driver } from '../drivers/driver.js';
import { GOAL_STATUSES, hasUnknownOutcome } from '../ledger/records.js';
import { FORMATS } from '../reports/formats.js';
import { summaryOf, tally } from '../reports/report.js';
import { VERDICT_LABELS } from '../reports/wording.js';
import { type Written, writeReports } from '../reports/write.js';
import { coverageOf, coverageView, isUnfinished, updateCoverage } from '../session/coverage.js';
import type { Session } from '../session/session.js';
import type { Brief, Workspace } from '../session/workspace.js';
import type { Deadline } from '../system/deadline.js';
import { hasCode } from '../system/errors.js';
import { choice } from '../system/lenient.js';
import { clip, plural, quote } from '../tree/text.js';
import { text } from './arguments.js';
import { withGoals } from './goals.js';
import { PROTOCOL } from './protocol.js';
import { type Answer, defineTool, recordTool } from './tool.js';
import { observationView } from './views.js';

const MAX_LISTED = 20;

const linkedPages = ({ run, runner }: Session): string[] => [
  ...new Set([...coverageOf(run).discovered, ...runner.state.views.linked]),
];

/** Writes the report of the current session. Without `ending`, the run can still be resumed. */
export async function report(
  { session, settings }: Workspace,
  { ending }: { ending: boolean },
): Promise<Written | undefined> {
  if (!session) return undefined;
  await session.pendingScreenshot;
  updateCoverage(session.run, [], linkedPages(session));
  return writeReports(session.run, settings, { ending });
}

/** Opens a session on a driver, and ends the one that was open with its report. If it fails, that one goes on. */
export async function startSession(
  workspace: Workspace,
  opening: Driver | Promise<Driver>,
  brief: Brief,
  deadline: Deadline,
): Promise<{ notes: string[]; data: object; view?: Answer }> {
  let driver: Driver | undefined;
  try {
    driver = await opening;
    const version = driver.version?.(deadline).catch(() => undefined);
    // Reading needs no focus, so an app that cannot be raised yet is no reason to refuse.
    const prepared = await driver.prepare?.(deadline).catch((error: unknown) => {
      if (hasCode(error, 'interrupted', 'not_actionable')) return [error.message];
      throw error;
    });
    const snapshot = driver.supports.snapshots ? await driver.snapshot(deadline) : undefined;
    const session = await workspace.createSession(driver, brief, await version);
    if (snapshot) session.runner.state.views.add(snapshot);
    const { notes, data } = await install(workspace, session, deadline);
    const shown = snapshot && ((await driver.withPaintedText?.(snapshot, deadline).catch(() => undefined)) ?? snapshot);
    return { notes: [...(prepared ?? []), ...notes], data, view: shown && withGoals(observationView(shown), session) };
  } catch (error) {
    if (workspace.session?.driver !== driver) await driver?.close?.();
    await workspace.drivers.release(workspace.session?.driver);
    throw error;
  }
}

/** Makes a session the current one, and returns what the agent should know at its start. */
async function install(
  workspace: Workspace,
  session: Session,
  deadline: Deadline,
): Promise<{ data: object; notes: string[] }> {
  const { run } = session;
  const previous =
    workspace.session?.run.id === run.id ? undefined : (await report(workspace, { ending: true }))?.paths.html;
  await session.addCheckpoint(deadline);
  await workspace.replaceSession(session);

  const steps = run.all('step');
  const unknown = steps
    .filter(hasUnknownOutcome)
    .map(
      ({ tool, action, timestamp }) =>
        `${action ? describeAction(action, session.driver.supports) : tool} (${timestamp})`,
    );
  const open = coverageOf(run).goals.filter(isUnfinished);
  const resumed = [
    `Resumed the run ${run.id}, with ${plural(run.count('finding'), 'finding')} and ${plural(session.actionsUsed, 'action')} so far.`,
    ...run
      .all('finding')
      .slice(-MAX_LISTED)
      .map(({ id, verdict, title }) => `  ${id} ${verdict}: ${quote(clip(title, 100))}`),
    ...(unknown.length > 0
      ? [
          'It is not known whether these took effect. They were not repeated:',
          ...unknown.slice(-MAX_LISTED).map((action) => `  ${action}`),
        ]
      : []),
    ...(open.length > 0 ? [`Unfinished goals: ${open.map(({ goal }) => quote(clip(goal, 80))).join(', ')}`] : []),
  ];
  const notes = [
    ...(steps.length > 0 ? resumed : []),
    ...(previous ? [`The session before was ended. Its report: ${previous}`] : []),
    ...(workspace.hasSentProtocol ? [] : [PROTOCOL]),
  ];
  workspace.hasSentProtocol = true;
  return {
    data: { previous_report: previous, ...(steps.length > 0 && { unknown_outcomes: unknown.slice(-MAX_LISTED) }) },
    notes,
  };
}

const update = z.object({
  goal: z
    .preprocess((value) => [value].flat(), z.array(text(300)).min(1).max(20))
    .meta({ type: 'string', items: undefined, maxItems: undefined }),
  status: choice(GOAL_STATUSES),
  evidence: z.string().trim().max(1000).optional(),
});

const coverageUpdate = defineTool({
  ...recordTool,
  name: 'coverage_update',
  title: 'Update a goal',
  description:
    "Sets a goal's status. in_progress begins collecting its evidence; the final ones need `evidence`. pass is refused while the goal has a verified bug.",
  input: update,
  async handler(given, { session }) {
    updateCoverage(session.run, [given], linkedPages(session));
    const { goals, summary, constraints, pages, time_budget } = coverageView(session.run);
    const time =
      time_budget.minutes > 0
        ? [
            time_budget.exceeded
              ? 'The time budget is used up.'
              : `${time_budget.remaining_seconds} s of the time budget are left.`,
          ]
        : [];
    const lines = goals.map(({ goal, status }) => `${status}: ${quote(clip(goal, 150))}`);
    // The report has every reference. Here they would crowd out the rest.
    const brief = goals.map(({ goal, status, evidence_refs: refs }) => ({
      goal: clip(goal, 150),
      status,
      findings: refs?.findings,
      actions: refs?.actions.length,
    }));
    const few = Object.fromEntries(Object.entries(pages).map(([kind, urls]) => [kind, urls.slice(0, 10)]));
    return {
      message: [`${goals.filter(isUnfinished).length} of ${plural(goals.length, 'goal')} unfinished.`, ...time].join(
        ' ',
      ),
      listing: lines,
      data: { coverage: { goals: brief, summary, constraints, pages: few, time_budget } },
    };
  },
});

const end = defineTool({
  ...recordTool,
  name: 'end_session',
  title: 'End the session',
  description:
    'Writes the report and returns its path. The browser closes; a desktop app keeps running. coverage_updates apply together or not at all.',
  effect: 'destructive',
  input: z.object({ coverage_updates: z.array(update).max(20).optional() }),
  async handler({ coverage_updates = [] }, { workspace, session }) {
    updateCoverage(session.run, coverage_updates, linkedPages(session));
    const { report: written, paths } = (await report(workspace, { ending: true })) as Written;
    const collected = await workspace.collect();
    await workspace.replaceSession(undefined);
    const { findings, observations, trail, coverage, damaged } = written;
    const verdicts = Object.entries(tally(findings, 'verdict')).map(
      ([verdict, count]) => `${count} ${VERDICT_LABELS[verdict as keyof typeof VERDICT_LABELS][0]}`,
    );
    const unfinished = coverage.goals.filter(isUnfinished).map(({ goal }) => goal);
    const message = [
      `Session ended: ${plural(findings.length, 'finding')}${verdicts.length > 0 ? ` (${verdicts.join(', ')})` : ''}, ${plural(observations.length, 'observation')}, ${plural(trail.length, 'action')}.`,
      ...(unfinished.length > 0
        ? [`Unfinished goals: ${unfinished.map((goal) => quote(clip(goal, 150))).join(', ')}`]
        : []),
      ...(damaged.size > 0
        ? [`${plural(damaged.size, 'evidence file')} went missing or changed, and the report leaves them out.`]
        : []),
      ...collected,
      `Report: ${paths.html}`,
      `Beside it: ${Object.values(FORMATS)
        .flatMap(({ extension }) => (extension === 'html' ? [] : `.${extension}`))
        .join(', ')}`,
    ];
    return {
      message: message.join('\n'),
      data: { reports: paths, summary: summaryOf(written), unfinished_goals: unfinished },
    };
  },
});

export const sessionTools = [coverageUpdate, end];
