import type { FaultName } from '../actions/fault.js';
import { type Action, describeAction } from '../actions/index.js';
import { describeAssertion, isAssertion } from '../assertions/index.js';
import type { FreshStarts } from '../drivers/driver.js';
import type { Finding } from '../ledger/records.js';
import { maskedAction } from '../runner/typed-texts.js';
import type { RunnableStep } from '../runner/written-steps.js';
import type { Session } from '../session/session.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError } from '../system/errors.js';
import { plural, quote } from '../tree/text.js';
import { type Origin, verify } from './finding.js';
import { type Baseline, judge, type Outcome, type Suspicion } from './judge.js';
import { newRunWord, RUN_PLACEHOLDER, withRunWord } from './run-word.js';
import { describeWrite, faultFor, isLoad, type Save, saveIn, whyNotApplicable } from './save.js';
import { type Trace, type TraceOptions, trace } from './trace.js';

export interface FaultResult {
  fault: FaultName;
  outcome: Outcome['outcome'] | 'finding' | 'not_applicable';
  detail: string;
  finding?: Finding;
}

const WORDS: Record<FaultResult['outcome'], string> = {
  finding: 'FOUND',
  passed: 'passed',
  inconclusive: 'could not tell',
  no_effect: 'took no effect',
  not_applicable: 'does not apply',
};

export const resultLine = ({ fault, outcome, detail }: FaultResult): string => `${fault}: ${WORDS[outcome]}. ${detail}`;

export const describeRepeats = (faults: FaultName[]): string =>
  `The steps and their writes are repeated at most ${2 + 3 * faults.length} times: twice without a fault, once for each of ${plural(faults.length, 'fault')}, and twice more for each finding.`;

export class Sabotage {
  readonly results: FaultResult[] = [];
  /** Which step saves and how, once that is known. */
  summary: string | undefined;
  private clean: { trace: Trace; save: Save } | undefined;
  private baseline: Baseline | undefined;
  private suspicion: Suspicion | undefined;
  private readonly steps: RunnableStep[];

  constructor(
    private readonly session: Session,
    private readonly origin: Origin,
    steps: RunnableStep[],
    private readonly faults: FaultName[],
  ) {
    const last = steps.findLastIndex(isAssertion);
    this.steps = steps.slice(0, last + 1);
    if (steps.some(({ kind }) => kind === 'fault'))
      throw new ArgusError('invalid_argument', 'The steps inject a fault already.', 'Leave that step out.');
    if (!this.steps.some(isLoad)) {
      const cause = 'No assertion follows a restart, so the steps do not check that anything was saved.';
      throw new ArgusError(
        'invalid_argument',
        cause,
        'Save, then add relaunch: true, and an assertion on the saved data.',
      );
    }
  }

  get remaining(): FaultName[] {
    return this.faults.slice(this.results.length);
  }

  /** How many times the next stage runs the steps. */
  get nextRuns(): number {
    return this.suspicion ? 2 : 1;
  }

  /** Throws if the steps are no scenario that can be sabotaged. Returns a fault's result once it has one. */
  async next(starts: FreshStarts, deadline: Deadline): Promise<FaultResult | undefined> {
    const [[fault], word] = [this.remaining, newRunWord()];
    const run = (steps: RunnableStep[], options: Omit<TraceOptions, 'onSecret'>): Promise<Trace> =>
      starts.run(deadline, (driver) =>
        trace(driver, this.origin.start, withRunWord(steps, word), deadline, {
          ...options,
          onSecret: (text) => this.session.addSecret(text),
        }),
      );
    if (!this.clean) return void this.takeClean(await run(this.steps, { mode: 'clean' }));
    const { steps, clean } = this;
    const { at, restartAt, derived, views } = clean.save;
    const { url } = views.at(-1) ?? {};
    const fallback: Action | undefined =
      url && steps[restartAt]?.kind === 'relaunch' ? { kind: 'navigate', url } : undefined;
    if (!this.baseline) {
      const without = [...steps.slice(0, at), fallback ?? (steps[restartAt] as Action), ...steps.slice(restartAt + 1)];
      return void this.takeControl(await run(without, { mode: 'control' }), clean);
    }
    if (!fault) return undefined;
    const reason = whyNotApplicable(fault, clean.save, steps);
    if (reason) return this.finish({ fault, outcome: 'not_applicable', detail: reason });
    if (this.suspicion) {
      const finding = await verify(this.session, fault, this.suspicion, this.origin, starts, deadline);
      if ('doubt' in finding) return this.finish({ fault, outcome: 'inconclusive', detail: finding.doubt });
      const { id, title, verdict, receipt } = finding;
      const detail = `${title} (${id}, ${verdict} ${receipt?.runs}). ${receipt?.actual}`;
      return this.finish({ fault, finding, outcome: 'finding', detail });
    }
    const faulty = steps.toSpliced(restartAt, 0, ...derived).toSpliced(at, 0, faultFor(fault, clean.save));
    const judged = judge(await run(faulty, { mode: 'fault', fallback }), this.baseline);
    if (!('symptom' in judged)) return this.finish({ fault, ...judged });
    this.suspicion = { ...judged, ...(JSON.stringify(judged.should).includes(word) && { word }) };
    return undefined;
  }

  /** Gives up on the fault under way, as after a timeout. */
  skip(detail: string): FaultResult | undefined {
    const [fault] = this.remaining;
    return fault && this.baseline && this.finish({ fault, outcome: 'inconclusive', detail });
  }

  private finish(result: FaultResult): FaultResult {
    this.suspicion = undefined;
    this.results.push(result);
    this.session.run.put('verification', { call: this.session.run.count('step'), summary: resultLine(result) });
    return result;
  }

  private wordsFor(step: RunnableStep): string {
    return isAssertion(step)
      ? describeAssertion(step)
      : describeAction(maskedAction(step), this.session.driver.supports);
  }

  private takeClean(clean: Trace): void {
    const [denied] = clean.denied;
    if (denied !== undefined)
      throw new ArgusError(
        'permission_denied',
        `The app writes to ${quote(denied)}, outside the private home folder. That was denied, and no fault is injected.`,
        'Have it keep its data under ~, or name that file in its arguments, so that it gets a copy.',
      );
    const { step, result, error } = clean.steps.at(-1) ?? {};
    if (step && (error || result?.outcome !== 'passed'))
      throw new ArgusError(
        'not_actionable',
        `The steps do not pass without any fault. Step ${clean.steps.length} (${this.wordsFor(step)}): ${error?.message ?? result?.message}`,
        'Correct them, or the app, first.',
      );
    const save = saveIn(clean);
    if (!save) {
      const what = this.session.driver.supports.urls
        ? "sends a request that writes, or changes the browser's storage"
        : 'makes the app, or a process that it started, write a file';
      throw new ArgusError(
        'not_actionable',
        `The steps save nothing: none before the restart ${what}.`,
        'Add the step that saves.',
      );
    }
    this.clean = { trace: clean, save };
    this.summary = `Step ${save.at + 1} (${this.wordsFor(this.steps[save.at] as Action)}) saves, to ${describeWrite(save)}.`;
  }

  private takeControl(control: Trace, { trace: clean, save }: NonNullable<Sabotage['clean']>): void {
    const failure = control.steps.findIndex(({ result, error }) => error || (result && result.outcome !== 'passed'));
    const { result, error } = control.steps[failure] ?? {};
    const reset = `Reset the data with \`before\` or in the steps, or put ${RUN_PLACEHOLDER} into the text that is saved and checked.`;
    if (failure < 0) {
      const cause = `The checks pass without step ${save.at + 1} too. They do not read what it saves, or the first run's data is still there.`;
      throw new ArgusError('not_actionable', cause, reset);
    }
    if (failure < save.at) {
      const cause = `Step ${failure + 1} passed once, and not a second time: ${error?.message ?? result?.message}`;
      throw new ArgusError('not_actionable', cause, reset);
    }
    this.baseline = { clean, control, save };
  }
}
