// One scenario, from its first step to its result.

import { type Action, describeAction, mapSecrets, masked, typesText } from '../actions/index.js';
import { type Assertion, describeAssertion } from '../assertions/index.js';
import { inconclusive, PASSED } from '../assertions/shared/definition.js';
import { warningsIn } from '../assertions/shared/warnings.js';
import type { Screenshot } from '../drivers/driver.js';
import { capabilitiesOf } from '../drivers/factory.js';
import { isScreenshot } from '../ledger/records.js';
import { typedInRun } from '../ledger/typed.js';
import { outline } from '../outline/outline.js';
import type { ScenarioResult, StepResult } from '../reports/scenarios.js';
import { writeReports } from '../reports/write.js';
import { appErrorNotes } from '../session/app-errors.js';
import { ArgusError, toArgusError } from '../system/errors.js';
import { expand } from '../system/variables.js';
import { quote } from '../tree/text.js';
import { type AppSettings, ScenarioApp } from './app.js';
import { isAction, isAssertion, type Scenario, type ScenarioStep, stemOf } from './format/scenario.js';
import type { Model } from './model/model.js';
import { Sentences } from './model/sentences.js';
import { keepSecrets, setUp } from './setup/prepare.js';
import type { Servers } from './setup/servers.js';
import { outcomeOf, type StepOutcome } from './step-outcome.js';

// On top of an assertion's own wait: late content, and scrolling through long lists.
const SEARCH_TIMEOUT_S = 60;

const SHOWN_BUDGET = 1500;

export interface PlayOptions {
  settings: AppSettings;
  signal: AbortSignal;
  update: boolean;
  relaunch: boolean;
  forceQuit: boolean;
  keepFailed: boolean;
  /** Also of a scenario that passes. */
  needsScreenshot?: boolean;
  /** Called only when a sentence has no cached actions that still work. */
  model(): Promise<Model>;
  servers: Servers;
  onStep(step: StepResult): void;
}

/** It reads the ledger, which must still be open. */
function redactorOf({ workspace: { session, vault } }: ScenarioApp, { settings }: PlayOptions): <T>(value: T) => T {
  const typed = settings.hideTypedValues && session ? typedInRun(session.run) : undefined;
  return (value) => vault.redact(typed ? typed.redact(value) : value);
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
    Object.assign(result, outcomeOf(error, 'error'));
  }
  result.seconds = Math.round(performance.now() - start) / 1000;
  const { session } = app.workspace;
  result.run_id = session?.run.id;
  if (session) result.notes.push(...appErrorNotes(session));
  const redact = redactorOf(app, options);
  app.workspace.drivers.apps.mayKill = options.forceQuit;
  result.notes.push(
    ...(await app
      .close({ keepDisk: options.keepFailed && result.outcome !== 'passed' })
      .catch((error: unknown) => [toArgusError(error).message])),
  );
  // Only prose: a password such as "pass" must not garble an outcome or a path. The steps are redacted again, for secrets found since.
  const { name, message, shown, notes, steps } = result;
  return {
    ...result,
    ...redact({ name, message, shown, notes }),
    steps: steps.map((step) => ({ ...step, ...redact({ words: step.words, message: step.message }) })),
  };
}

class Player {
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
      (options.settings.desktop !== 'vm' || !capabilitiesOf(target).display)
    )
      throw new ArgusError(
        'unsupported',
        'stage and collect are for an app in a guest. Anywhere else it would work on your own files.',
        'Run it with --desktop vm.',
      );
    const atLine = (line: number | undefined): void => void Object.assign(result, { line });
    keepSecrets(scenario, app.workspace.vault, atLine);
    // A shell line's variables are the shell's to expand, which keeps their values from being run.
    const isShellLine = 'command' in target && !target.args;
    const expanded = isShellLine ? target : expand(target);
    await setUp(scenario, app, options.servers, atLine);
    await app.start(expanded, options.relaunch);
    for (const { line, step } of steps) {
      const start = performance.now();
      const calls = app.session.run.count('step');
      const taken = await this.take(step).catch(outcomeOf);
      const { outcome, message } = taken;
      this.warnOfPartialLabels(line, calls);
      const stepResult = {
        line,
        ...redactorOf(app, options)({ words: this.wordsFor(step), message }),
        outcome,
        seconds: Math.round(performance.now() - start) / 1000,
      };
      result.steps.push(stepResult);
      options.onStep(stepResult);
      if (outcome !== 'passed') return this.stop(taken, line);
      const { admission } = app.session.runner;
      if (admission) return void result.notes.push(`${admission} So the steps after line ${line} were not needed.`);
    }
    const ending = await this.checkEnding().catch(outcomeOf);
    if (ending.outcome !== 'passed') return this.stop(ending, steps.at(-1)?.line);
    result.notes.push(...this.sentences.keep());
    if (options.needsScreenshot) result.picture = [await app.session.evidence('end')].find(isScreenshot)?.path;
  }

  private async take(step: ScenarioStep): Promise<StepOutcome> {
    const { app } = this;
    if (isAssertion(step)) return this.assert(step);
    app.session.runner.state.found = [];
    if (step.kind === 'sentence') return this.sentences.follow(step.text);
    if (step.kind === 'relaunch') await this.requireNoCrash();
    await app.act(expand(step), { guesses: true });
    return PASSED;
  }

  /** `calls` is how many had been made before the step. */
  private warnOfPartialLabels(line: number, calls: number): void {
    const { run } = this.app.session;
    for (let call = calls + 1; call <= run.count('step'); call++)
      for (const { given, full } of run.one('step', call)?.partialLabels ?? [])
        this.result.notes.push(
          `Warning: line ${line}: ${quote(given)} is only part of a label. Write it in full: ${full}`,
        );
  }

  private async assert(assertion: Assertion & { within?: number; seconds?: number }): Promise<StepOutcome> {
    const { runner, run } = this.app.session;
    const timeoutS = 2 * (assertion.within ?? assertion.seconds ?? 0) + SEARCH_TIMEOUT_S;
    const baselines = {
      folder: `${stemOf(this.scenario.file)}.baselines`,
      update: this.options.update,
      keep: (name: string, screenshot: Screenshot): string => run.saveScreenshot(name, screenshot).path,
    };
    const result = await this.app.runInternal(assertion.kind, { reach: 'look', timeoutS }, (deadline) =>
      runner.check(expand(assertion), deadline, { baselines }),
    );
    const summary = `${describeAssertion(assertion)}: ${result.outcome}. ${result.message ?? ''}`.trim();
    run.put('verification', { call: run.count('step'), summary });
    return result;
  }

  private requireNoCrash(): Promise<void> {
    return this.app.runInternal('observe', { reach: 'look' }, (deadline) =>
      this.app.session.runner.requireNoCrash(deadline),
    );
  }

  /** Only an assertion can decide a pass, and never a model. */
  private async checkEnding(): Promise<StepOutcome> {
    await this.requireNoCrash();
    const fault = this.app.session.runner.activeFault;
    if (fault) {
      await this.app.runInternal('end_fault', { reach: 'look', timeoutS: SEARCH_TIMEOUT_S }, (deadline) =>
        fault.around(deadline, async () => {}),
      );
      if (!fault.hasTakenEffect) return inconclusive(`The fault ${fault.action.name} never took effect.`);
    }
    const all = this.scenario.steps.map(({ step }) => step);
    const isUnproven = all.findLastIndex(({ kind }) => kind === 'sentence') > all.findLastIndex(isAssertion);
    return isUnproven
      ? inconclusive('No assertion follows the last sentence, and only an assertion can decide a pass.')
      : PASSED;
  }

  /** As the ledger has it, where what was typed stays out until it is known to be no secret. */
  private wordsFor(step: ScenarioStep): string {
    if (isAssertion(step)) return describeAssertion(step);
    if (!isAction(step)) return step.text;
    const { run, driver } = this.app.session;
    const action: Action = typesText(step) ? (run.one('step')?.action ?? mapSecrets(step, masked)) : step;
    return describeAction(action, driver.supports);
  }

  private async stop({ outcome, message, code, screenshot }: StepOutcome, line: number | undefined): Promise<void> {
    const { app, result } = this;
    const { session } = app;
    Object.assign(result, { outcome, message, code, line });
    const { serve } = this.scenario;
    if (serve) result.notes.push(...this.options.servers.noteOn(expand(serve.url)));
    const snapshot = await app.observe().catch(() => undefined);
    if (snapshot)
      result.shown = session.driver.supports.elements
        ? outline(snapshot, { budget: SHOWN_BUDGET }).lines
        : snapshot.lines?.slice(-24);
    if (snapshot)
      result.view = {
        status: snapshot.url ? session.driver.navigation?.().status : undefined,
        asksToSignIn: warningsIn(snapshot).some(({ kind }) => kind === 'sign_in'),
      };
    await session.pendingScreenshot;
    // After a crash, the best evidence is how the app looked last.
    result.picture =
      screenshot ?? [await session.evidence('failure'), session.run.one('screenshot')].find(isScreenshot)?.path;
    result.report = (await writeReports(session.run, this.options.settings, { ending: true })).paths.html;
  }
}
