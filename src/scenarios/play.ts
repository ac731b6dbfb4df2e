// One scenario, from its first step to its result.

import { type Move, mayHoldSecret } from '../actions/index.js';
import { mapTyped, masked, typedIn } from '../actions/shared/secrets.js';
import { TerminalDriver } from '../drivers/terminal/driver.js';
import { isScreenshot } from '../ledger/records.js';
import { outline } from '../outline/outline.js';
import type { Outcome, ScenarioResult, StepResult } from '../reports/scenarios.js';
import { writeReports } from '../reports/write.js';
import { ArgusError, type ErrorCode, hasCode, toArgusError } from '../system/errors.js';
import { expand, secretVariablesIn, variablesIn } from '../system/variables.js';
import { inWords } from '../verify/step-words.js';
import { type AppSettings, ScenarioApp } from './app.js';
import { assertionInWords, check } from './checks/check.js';
import { type Judgement, PASSED, untold } from './checks/judgement.js';
import type { Assertion } from './format/assertions.js';
import { isAssertion, type Meaning, type Scenario } from './format/scenario.js';
import type { Model } from './model/model.js';
import { Sentences } from './model/sentences.js';

// On top of an assertion's own wait: late content, and scrolling through long lists.
const SEARCH_TIMEOUT_S = 60;
// For a program that prints its last words, and then fails.
const LATE_EXIT_MS = 500;
const SHOWN_BUDGET = 1500;
const OUTCOMES: Partial<Record<ErrorCode, Outcome>> = {
  no_match: 'failed',
  ambiguous: 'failed',
  not_actionable: 'failed',
  app_exited: 'failed',
  app_not_responding: 'failed',
  navigation_failed: 'failed',
  timeout: 'inconclusive',
  outcome_unknown: 'inconclusive',
  interrupted: 'inconclusive',
  budget_exhausted: 'inconclusive',
  session_expired: 'inconclusive',
};

export interface PlayOptions {
  settings: AppSettings;
  signal: AbortSignal;
  update: boolean;
  relaunch: boolean;
  forceQuit: boolean;
  keepFailed: boolean;
  /** Called only when a sentence has no cached actions that still fit. */
  model(): Promise<Model>;
  onStep(step: StepResult): void;
}

/** The advice that comes with an app's failure is for agents, and is left out. */
export function judgementOf(error: unknown, outcome?: Outcome): Judgement {
  const { code, message, next } = toArgusError(error);
  const found = outcome ?? OUTCOMES[code] ?? 'error';
  const isForPeople = (found === 'error' || code === 'budget_exhausted') && code !== 'aborted' && code !== 'cancelled';
  return { outcome: found, code, message: isForPeople ? `${message} ${next}` : message };
}

export async function play(scenario: Scenario, options: PlayOptions): Promise<ScenarioResult> {
  const { settings } = options;
  const app = new ScenarioApp(
    { ...settings, stage: [...settings.stage, ...scenario.stage], collect: [...settings.collect, ...scenario.collect] },
    options.signal,
  );
  const start = performance.now();
  const result: ScenarioResult = {
    file: scenario.file,
    name: scenario.name,
    outcome: 'passed',
    seconds: 0,
    steps: [],
    notes: [],
  };
  try {
    await new Player(scenario, app, options, result).play();
  } catch (error) {
    Object.assign(result, judgementOf(error, 'error'));
  }
  result.seconds = Math.round(performance.now() - start) / 1000;
  result.run_id = app.workspace.session?.run.id;
  app.workspace.apps.mayKill = options.forceQuit;
  result.notes.push(
    ...(await app
      .close({ keepDisk: options.keepFailed && result.outcome !== 'passed' })
      .catch((error: unknown) => [toArgusError(error).message])),
  );
  // Only prose: a password such as "pass" must not garble an outcome or a path. The steps are redacted again, for secrets found since.
  const { redact } = app.workspace.vault;
  const { name, message, shown, notes, steps } = result;
  return {
    ...result,
    ...redact({ name, message, shown, notes }),
    steps: steps.map((step) => ({ ...step, ...redact({ words: step.words, message: step.message }) })),
  };
}

class Player {
  private proven: string[] = [];
  /** An `exit_code` has passed since the last start. */
  private isEndExpected = false;
  private readonly sentences: Sentences;

  constructor(
    private readonly scenario: Scenario,
    private readonly app: ScenarioApp,
    private readonly options: PlayOptions,
    private readonly result: ScenarioResult,
  ) {
    this.sentences = new Sentences(scenario, app, options.model, options.update);
  }

  async play(): Promise<void> {
    const { scenario, app, result, options } = this;
    const { target, steps } = scenario;
    if (
      scenario.stage.length + scenario.collect.length > 0 &&
      (options.settings.desktop !== 'vm' || target.platform !== 'screen')
    )
      throw new ArgusError(
        'unsupported',
        'stage and collect are for an app in a guest. Anywhere else it would work on your own files.',
        'Run it with --desktop vm.',
      );
    this.keepSecrets();
    // A shell line's variables are the shell's to expand, which keeps their values from being run.
    const isShellLine = target.platform === 'terminal' && !target.args;
    await app.start(isShellLine ? target : expand(target), options.relaunch);
    for (const { line, meaning } of steps) {
      const start = performance.now();
      const judgement = await this.take(meaning).catch(judgementOf);
      const { outcome, message } = judgement;
      const step = {
        line,
        ...app.workspace.vault.redact({ words: this.wordsFor(meaning), message }),
        outcome,
        seconds: Math.round(performance.now() - start) / 1000,
      };
      result.steps.push(step);
      options.onStep(step);
      if (outcome !== 'passed') return this.stop(judgement, line);
    }
    const ending = await this.judgeEnding().catch(judgementOf);
    if (ending.outcome !== 'passed') return this.stop(ending, steps.at(-1)?.line);
    result.notes.push(...this.sentences.keep());
  }

  /** Before anything runs, so that a variable that is missing costs nothing, and no secret is ever written. */
  private keepSecrets(): void {
    const { vault } = this.app.workspace;
    for (const name of secretVariablesIn(this.scenario)) vault.add(process.env[name] ?? '');
    for (const { line, meaning } of this.scenario.steps) {
      this.result.line = line;
      expand(meaning);
      const typed = isAssertion(meaning) || meaning.kind === 'navigate' ? [] : typedIn(meaning as Move);
      for (const name of variablesIn(typed)) vault.add(process.env[name] ?? '');
    }
    this.result.line = undefined;
  }

  private async take(meaning: Meaning): Promise<Judgement> {
    if (isAssertion(meaning)) return this.assert(meaning);
    this.proven = [];
    if (meaning.kind === 'sentence') return this.sentences.follow(meaning.text);
    if (meaning.kind === 'relaunch') {
      await this.requireNoCrash();
      this.isEndExpected = false;
    }
    if (meaning.kind === 'wait')
      await this.app.obtain('wait', { reach: 'look', timeoutS: meaning.seconds + SEARCH_TIMEOUT_S }, (deadline) =>
        deadline.sleep(meaning.seconds * 1000),
      );
    else await this.app.act(expand(meaning));
    return PASSED;
  }

  private async assert(assertion: Assertion): Promise<Judgement> {
    const { session, stage, moves } = this.app;
    const traits = { reach: 'look', timeoutS: 2 * assertion.withinS + SEARCH_TIMEOUT_S } as const;
    const judgement = await this.app.obtain(assertion.kind, traits, (deadline) =>
      check(
        expand(assertion),
        { session, stage, moves, deadline, proven: this.proven },
        this.scenario.file,
        this.options.update,
      ),
    );
    this.isEndExpected ||= assertion.kind === 'exit_code';
    const summary = [`${assertionInWords(assertion)}: ${judgement.outcome}.`, judgement.message]
      .filter(Boolean)
      .join(' ');
    session.run.put('verification', { call: session.run.count('step'), summary });
    return judgement;
  }

  /** A crash that no step ran into is still one, whether the scenario then ends or starts the app afresh. */
  private async requireNoCrash(): Promise<void> {
    const { surface } = this.app.session;
    try {
      await this.app.obtain('observe', { reach: 'look' }, async (deadline) => {
        await surface.observe(deadline);
        if (!(surface instanceof TerminalDriver) || this.isEndExpected) return;
        await deadline.poll(LATE_EXIT_MS, 10, async () => surface.program.exit);
        surface.requireRunning();
      });
    } catch (error) {
      if (!hasCode(error, 'app_exited') || surface.kind === 'web' || error.data.exit_code || error.data.exit_signal)
        throw error;
    }
  }

  /** A model's word alone is no pass. */
  private async judgeEnding(): Promise<Judgement> {
    await this.requireNoCrash();
    const meanings = this.scenario.steps.map(({ meaning }) => meaning);
    const isUnproven = meanings.findLastIndex(({ kind }) => kind === 'sentence') > meanings.findLastIndex(isAssertion);
    return isUnproven
      ? untold('No assertion follows the last sentence, and only an assertion can decide a pass.')
      : PASSED;
  }

  /** As the ledger has it, where what was typed stays out until it is known to be no secret. */
  private wordsFor(meaning: Meaning): string {
    if (isAssertion(meaning)) return assertionInWords(meaning);
    if (meaning.kind === 'sentence') return meaning.text;
    if (meaning.kind === 'wait') return `wait ${meaning.seconds} s`;
    if (meaning.kind === 'relaunch' || !mayHoldSecret(meaning)) return inWords(meaning);
    return inWords(this.app.session.run.one('step')?.action ?? mapTyped(meaning, masked));
  }

  private async stop({ outcome, message, code, picture }: Judgement, line: number | undefined): Promise<void> {
    const { app, result } = this;
    const { session } = app;
    Object.assign(result, { outcome, message, code, line });
    const snapshot = await app.observe().catch(() => undefined);
    if (snapshot)
      result.shown =
        session.surface.kind === 'terminal'
          ? snapshot.lines?.slice(-24)
          : outline(snapshot, { budget: SHOWN_BUDGET }).lines;
    await session.pendingScreenshot;
    // After a crash, the best evidence is how the app looked last.
    result.picture =
      picture?.path ?? [await session.evidence('failure'), session.run.one('screenshot')].find(isScreenshot)?.path;
    result.report = (
      await writeReports(session.run, { isPortable: this.options.settings.portableReport, ending: true })
    ).paths.html;
  }
}
