import { z } from 'zod';
import { clauseInside, parseClause } from '../compat/clause.js';
import { isActionStep } from '../ledger/receipts.js';
import { BUG_TYPES, type Finding, hadEffect, isScreenshot, SEVERITIES, type Step } from '../ledger/records.js';
import type { Run } from '../ledger/run.js';
import { describeCall, instructionsFor, notRepeated } from '../ledger/wording.js';
import { describeReceipt } from '../reports/wording.js';
import { coverageOf, findGoal } from '../session/coverage.js';
import type { Session } from '../session/session.js';
import { ArgusError, hasCode, toArgusError } from '../system/errors.js';
import { choice } from '../system/lenient.js';
import { clip, quote } from '../tree/text.js';
import { checkClause } from '../verify/checker.js';
import { bounded, listing, STEP_LIST, text } from './arguments.js';
import { isDuplicate, resembles } from './duplicates.js';
import { screenshot, screenshotFor, screenshotNote } from './evidence.js';
import { stepGuard } from './steps/guard.js';
import { type Answer, type Context, defineTool, sessionTool } from './tool.js';

const MAX_RECHECKS = 2;
const MAX_LOG_LINES = 10;
// The Python Argus's words, which agents' prompts look for.
const HEADLINES = {
  verified: 'CONFIRMED',
  intermittent: 'FLAKY',
  not_reproduced: 'NOT REPRODUCED',
  inconclusive: 'INCONCLUSIVE',
  observed: 'NONE',
  attested: 'NONE',
};

const prose = z.string().max(10_000);
/** A list, or one text whose steps are on lines of their own or numbered. */
const steps = z.preprocess(
  (value) =>
    typeof value === 'string'
      ? value
          .split(/\r?\n|(?:^|(?<=\S)\s+)\d{1,2}[.)]\s+/m)
          .map((step) => step.trim())
          .filter(Boolean)
      : value,
  z.array(z.string().max(2000)).max(200),
);

const evidence = z.preprocess(
  (value) => (typeof value === 'string' ? { description: value } : value),
  z.looseObject({
    description: prose.optional(),
    expected: prose.optional(),
    actual: prose.optional(),
    steps: steps.optional(),
    bug_type: choice(BUG_TYPES).optional(),
    url: z.string().max(4096).optional(),
    goal: text(300).optional(),
    screenshot,
  }),
);

const typed = (type: string, ...names: string[]): Record<string, object> =>
  Object.fromEntries(names.map((name) => [name, { type }]));
const CLAUSE_KEYS = {
  steps: STEP_LIST,
  should: STEP_LIST,
  ...typed('string', 'at_url', 'expect', 'target_text', 'anchor_text', 'error_text'),
  ...typed('integer', 'expect_status'),
  ...typed('boolean', 'replay', 'crash', 'hang', 'clear_storage', 'minimize', 'relaunch'),
};

export const recordBug = defineTool({
  ...sessionTool,
  name: 'record_bug',
  title: 'Record a bug',
  description: `Records a defect. With verify, Argus tries it on two fresh starts: verified, intermittent, not_reproduced or inconclusive.
verify.should lists assertions of the CORRECT behaviour, as in run_steps: {steps: [{click: "Buy near Lamp"}, {text_visible: "Lamp added"}], should: [{text_visible: {text: "1", in: "Main navigation"}}]}
steps run from a fresh start at at_url or the current page, writes too. Omit them to derive them from your actions, whose writes only replay: true repeats. A missing text needs in, anchor or an assertion among the steps, unless you saw it there.
Or name a symptom: {expect: present|absent, target_text, anchor_text?}, {expect_status}, {error_text}, {hang: true}, {crash: true}. Also clear_storage, minimize, and relaunch: true to restart an app that Argus did not launch.
finding_id checks an unverified finding again.`,
  reach: 'record',
  restarts: true,
  input: z.object({
    title: text(300),
    severity: choice(SEVERITIES),
    evidence: bounded(evidence).optional(),
    verify: listing(CLAUSE_KEYS).optional(),
    finding_id: text(20).optional(),
  }),
  withSteps: ['verify'],
  implied: ({ finding_id }) => (finding_id ? { title: finding_id, severity: 'info' } : undefined),
  async handler({ title, severity, evidence: given, verify, finding_id }, context) {
    const { session, workspace } = context;
    // An empty clause goes to the check too, which says what it lacks.
    const clause = verify && Object.keys(verify).length > 0 ? verify : (clauseInside(given) ?? verify);
    if (finding_id) return recheck(findingOf(session.run, finding_id), clause, context);
    const earlier = session.run.all('finding');
    const description = given?.description || title;
    const report = workspace.vault.redact({ title, description });
    const duplicate = duplicateOf(report, { clause, url: given?.url }, context);
    if (duplicate) {
      const answer =
        clause && mayRecheck(duplicate) && duplicate.verdict !== 'not_reproduced'
          ? await recheck(duplicate, clause, context)
          : answerFor(duplicate, []);
      return {
        message: `Not recorded again: it is the same as ${duplicate.id}.\n${answer.message}`,
        data: { ...answer.data, duplicate_of: duplicate.id },
      };
    }

    const lastClaimed = Math.max(0, ...earlier.map(({ trail }) => trail.at(-1) ?? 0));
    const actions = session.run.all('step').filter(({ acts }) => acts);
    const trail = actions.flatMap((step, index) => (index >= lastClaimed && hadEffect(step) ? [index + 1] : []));
    const { goals, notes } = goalsOf(
      session,
      [given?.goal, given?.goals].flat().filter((goal) => typeof goal === 'string'),
    );
    const similar = earlier.findLast((other) => resembles(other, report));
    if (similar) notes.push(`It resembles ${similar.id}, but differs in its words, page or claim, so both are kept.`);
    if (!clause && given?.target) notes.push('Nothing was checked: `evidence.target` counts only with `expect`.');
    const finding: Finding = {
      id: `F${earlier.length + 1}`,
      title,
      severity,
      type: given?.bug_type ?? 'ux_issue',
      bug_type: given?.bug_type,
      verdict: session.driver.supports.snapshots ? 'observed' : 'attested',
      receipt: clause && { attempted: false, reason: 'The check was cut short.' },
      url: given?.url ?? session.driver.url,
      description,
      expected: given?.expected,
      actual: given?.actual,
      reported_steps: given?.steps,
      steps_to_reproduce: given?.steps ?? trail.map((number) => describeCall(actions[number - 1] as Step)),
      trail,
      call: session.run.count('step'),
      goals,
      ...logsOf(session),
      screenshot: await screenshotFor(session, given?.screenshot ?? 'auto'),
      timestamp: new Date().toISOString(),
    };
    // Before the check, so that nothing that happens during it can lose the finding.
    session.run.put('finding', finding);
    const isVisited = session.history.entries.some(({ to }) => to && to === given?.url);
    const checked = clause ? await check(finding, clause, context, { url: isVisited ? given?.url : undefined }) : [];
    return answerFor(finding, [...notes, ...checked, ...screenshotNote(session, finding.screenshot)], 'Recorded ');
  },
});

export function findingOf(run: Run, given: string): Finding {
  const all = run.all('finding');
  const found = all.find(({ id }) => id === given.toUpperCase());
  if (found) return found;
  const next = `This run has ${all.map(({ id }) => id).join(', ') || 'none'}. For an earlier run's, start a session with its id as resume.`;
  throw new ArgusError('no_match', `There is no finding ${quote(given)}.`, next);
}

const rechecksOf = ({ verification_history = [] }: Finding): number =>
  verification_history.filter(({ attempted }) => attempted).length;

const mayRecheck = (finding: Finding): boolean => finding.verdict !== 'verified' && rechecksOf(finding) < MAX_RECHECKS;

async function recheck(
  finding: Finding,
  clause: Record<string, unknown> | undefined,
  context: Context<'session'>,
): Promise<Answer> {
  if (finding.verdict === 'verified')
    return answerFor(finding, ['It is verified already. regression_check tells whether it has been fixed.']);
  if (!clause) throw new ArgusError('invalid_argument', 'finding_id goes with a verify clause.', 'Give what to check.');
  if (!mayRecheck(finding))
    throw new ArgusError(
      'not_actionable',
      `${finding.id} has been checked again twice already, and stays ${finding.verdict}.`,
      'Go on testing.',
    );
  const { receipt, verdict } = finding;
  const notes = await check(finding, clause, context, { keepsVerdict: true });
  if (finding.receipt === receipt) return answerFor(finding, notes);
  finding.verification_history = [...(finding.verification_history ?? []), ...(receipt ? [receipt] : [])];
  context.session.run.put('finding', finding, Number(finding.id.slice(1)));
  return answerFor(finding, [`Its earlier verdict was ${verdict}.`, ...notes]);
}

/** Updates the finding in place and in the ledger. A clause that cannot be checked leaves it as it is. */
async function check(
  finding: Finding,
  given: Record<string, unknown>,
  context: Context<'session'>,
  { keepsVerdict = false, url }: { keepsVerdict?: boolean; url?: string },
): Promise<string[]> {
  const { run } = context.session;
  const number = Number(finding.id.slice(1));
  const span = { after: run.all('finding')[number - 2]?.call ?? 0, until: finding.call };
  let notes: string[] = [];
  try {
    const checked = await checkClause(
      { ...context, guard: stepGuard(context, { inSymptomClause: !given.should }) },
      given,
      {
        ...span,
        url,
        foundAt: keepsVerdict ? (finding.check?.url ?? finding.url) : undefined,
      },
    );
    Object.assign(finding, { verdict: checked.verdict, receipt: checked.receipt, check: checked.check });
    describeByCheck(finding, context.session);
    notes = [...checked.advice, ...checked.notes];
  } catch (error) {
    if (hasCode(error, 'cancelled', 'storage_failed')) throw error;
    const { message, next } = toArgusError(error);
    if (keepsVerdict) return [`It was not checked again. ${message} ${next}`];
    finding.receipt = { attempted: false, reason: `${message} ${next}` };
  }
  run.put('finding', finding, number);
  return notes;
}

/** An agent records late, so the page, the steps and the screenshot come from the check, and not from where the app was. */
function describeByCheck(finding: Finding, { run, driver }: Session): void {
  const { check, receipt, screenshot } = finding;
  if (!check) return;
  finding.url = (receipt?.basis && receipt.ended_at) || (check.url ?? finding.url);
  finding.steps_to_reproduce = instructionsFor(check, driver.supports);
  const isChosen = !screenshot || (isScreenshot(screenshot) && !['finding', 'checked'].includes(screenshot.name));
  const checked = run.all('screenshot').findLast(({ path }) => path === receipt?.screenshot);
  if (checked && !isChosen) finding.screenshot = checked;
}

export function findingLines(finding: Finding, prefix: string): string[] {
  const { id, severity, verdict, title, receipt, check } = finding;
  // The agent gave steps of its own, and may not expect any before them.
  const hasGivenSteps = check?.steps.some((step) => isActionStep(step) && typeof step.call === 'string');
  const addedSteps = hasGivenSteps && verdict === 'verified' && notRepeated(check);
  return [
    `${prefix}${id} (${severity}), verdict ${verdict}: ${quote(title)}.`,
    ...(receipt ? [`Receipt: ${HEADLINES[verdict]}. ${describeReceipt(finding)}`] : []),
    ...(receipt?.attempted &&
    (receipt.basis || ((verdict === 'inconclusive' || verdict === 'not_reproduced') && receipt.steps))
      ? [`Steps: ${finding.steps_to_reproduce.map((step, index) => `${index + 1}. ${clip(step, 200)}`).join(' ')}`]
      : []),
    ...(addedSteps ? [`${addedSteps.trim()} An exported test does.`] : []),
    ...(receipt?.minimal_steps ? [`Fewest steps: ${receipt.minimal_steps.join(', ')}`] : []),
  ];
}

function answerFor(finding: Finding, notes: string[], prefix = ''): Answer {
  const { id, verdict, receipt } = finding;
  const isOpen = receipt && mayRecheck(finding) && (verdict === 'inconclusive' || verdict === 'observed');
  const isLast = rechecksOf(finding) === MAX_RECHECKS - 1;
  const again =
    isOpen &&
    `To check it again${isLast ? ', for the last time' : ''}, call record_bug with finding_id ${id} and a verify clause.`;
  const lines = [...findingLines(finding, prefix), receipt?.minimize_skipped, ...notes, again];
  return { message: lines.filter(Boolean).join('\n'), data: { finding_id: id, verdict, receipt: receipt ?? null } };
}

/** The earlier finding that this report repeats. */
function duplicateOf(
  report: Pick<Finding, 'title' | 'description'>,
  { clause: given, url }: { clause?: Record<string, unknown>; url?: string },
  { session: { run, driver }, workspace }: Context<'session'>,
): Finding | undefined {
  const similar = run.all('finding').filter((finding) => resembles(finding, report));
  if (similar.length === 0) return undefined;
  // A clause or an address that is malformed is reported by the check.
  const orNothing = <T>(work: () => T): T | undefined => {
    try {
      return work();
    } catch {
      return undefined;
    }
  };
  const clause = given && orNothing(() => parseClause(given, driver.supports));
  const named = clause?.url ?? url;
  const page = named ? (orNothing(() => driver.resolveUrl?.(named)) ?? named) : driver.url;
  const lastAction = run.all('step').findLastIndex(hadEffect) + 1;
  const facts = { ...report, ...workspace.vault.redact({ clause, url: page }), isUrlGiven: !!named };
  return similar.findLast((finding) =>
    isDuplicate(finding, { ...facts, mayBeElsewhere: !!url || lastAction > finding.call }),
  );
}

/** A misnamed goal must not lose the finding. */
function goalsOf({ run }: Session, names: string[]): { goals: string[]; notes: string[] } {
  const [goals, notes]: [string[], string[]] = [[], []];
  for (const name of names) {
    try {
      goals.push(findGoal(coverageOf(run), name).goal);
    } catch (error) {
      notes.push(toArgusError(error).message);
    }
  }
  return { goals, notes };
}

function logsOf({ driver }: Session): Pick<Finding, 'console_logs' | 'network_logs'> {
  const errors = driver.logs?.().errors ?? [];
  const texts = (isConsole: boolean): string[] =>
    errors
      .filter(({ kind }) => ['console', 'exception', 'log'].includes(kind) === isConsole)
      .slice(-MAX_LOG_LINES)
      .map(({ text }) => text);
  return { console_logs: texts(true), network_logs: texts(false) };
}

export const findingTools = [recordBug];
