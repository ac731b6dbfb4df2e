// `argus sabotage`: a scenario file under one fault at a time.
import type { FaultName } from '../actions/fault.js';
import { definitionOf } from '../actions/index.js';
import { commandOf } from '../actions/shared/launch-command.js';
import type { FreshStarts, Start } from '../drivers/driver.js';
import { capabilitiesOf, type Target } from '../drivers/factory.js';
import { OUTCOMES } from '../reports/scenarios.js';
import { writeReports } from '../reports/write.js';
import type { RunnableStep } from '../runner/written-steps.js';
import { describeRepeats, type FaultResult, resultLine, Sabotage } from '../sabotage/sabotage.js';
import { ArgusError } from '../system/errors.js';
import { print } from '../system/print.js';
import { expand } from '../system/variables.js';
import { chosenFaults } from '../tools/sabotage.js';
import { plural } from '../tree/text.js';
import { type AppSettings, ScenarioApp } from './app.js';
import { isAction, readScenario, type Scenario } from './format/scenario.js';
import { BEFORE_TIMEOUT_S, runBefore } from './setup/before.js';
import { keepSecrets, setUp } from './setup/prepare.js';
import { Servers } from './setup/servers.js';

// For each run, on top of `before`.
const RUN_TIMEOUT_S = 600;

function stepsOf({ file, steps }: Scenario): RunnableStep[] {
  return steps.map(({ line, step }) => {
    if (step.kind === 'sentence' || step.kind === 'screenshot') {
      const what = step.kind === 'sentence' ? 'A sentence needs a model' : 'A baseline differs under a fault';
      throw new ArgusError(
        'unsupported',
        `${file}:${line}: ${what}, so sabotage does not take it.`,
        'Write plain steps.',
      );
    }
    const own = expand(step);
    if (!isAction(own)) return own;
    const command = 'command' in own && own.command && { command: { ...own.command, sandbox: true } };
    return { ...own, ...definitionOf(own).withAbsolutePaths?.(own), ...command, guesses: true };
  });
}

/** Returns the exit code. */
export async function sabotageFile(
  file: string,
  settings: AppSettings,
  given: FaultName[] | undefined,
  signal: AbortSignal,
): Promise<number> {
  const scenario = readScenario(file);
  const faults = chosenFaults(given, capabilitiesOf(scenario.target));
  const own = { ...settings, stage: [...settings.stage, ...scenario.stage], sessionTimeoutS: Number.POSITIVE_INFINITY };
  const [app, servers] = [new ScenarioApp(own, signal), new Servers()];
  const { vault, drivers } = app.workspace;
  const say = (text: string): void => print(vault.redact(text));
  try {
    keepSecrets(scenario, vault);
    const [steps, expanded] = [stepsOf(scenario), expand(scenario.target)];
    const target: Target = expanded.platform === 'screen' ? { ...expanded, sandbox: true } : expanded;
    if (target.platform === 'screen') drivers.apps.requireSandbox();
    say(`${scenario.name} (${file})\n${describeRepeats(faults)}`);
    await setUp(scenario, app, servers);
    await app.start(target, false);
    const { session } = app;
    const { driver } = session;
    // The page may have redirected to a sign-in.
    const start: Start = target.platform === 'screen' ? commandOf(target) : { url: driver.subject.url };
    const { options } = session.checkpoints[0] ?? {};
    const sabotage = new Sabotage(session, { start, before: { start, steps: [], options, setup: [] } }, steps, faults);
    const stage = { reach: 'look', timeoutS: 2 * (RUN_TIMEOUT_S + BEFORE_TIMEOUT_S) } as const;
    let runs = 0;
    while (sabotage.remaining.length > 0) {
      const { summary } = sabotage;
      const result = await app.runInternal('sabotage', stage, async (deadline) => {
        const starts = (await driver.freshStarts?.({ from: { options }, acts: true }, deadline)) as FreshStarts;
        const run: FreshStarts['run'] = async (inner, work) => {
          if (scenario.before && runs++ > 0) await runBefore(scenario.before, inner);
          return starts.run(inner, work);
        };
        return sabotage.next({ ...starts, run }, deadline);
      });
      if (!summary && sabotage.summary) say(sabotage.summary);
      if (!result) continue;
      const tests = result.finding
        ? await app.exportScenario(result.finding.id, { before: scenario.before, serve: scenario.serve })
        : [];
      say([`  ${resultLine(result)}`, ...tests].join('\n    '));
    }
    const { paths } = await writeReports(session.run, settings, { ending: true });
    const count = (...outcomes: FaultResult['outcome'][]): number =>
      sabotage.results.filter(({ outcome }) => outcomes.includes(outcome)).length;
    const [found, passed, open] = [count('finding'), count('passed'), count('inconclusive')];
    print(
      `Report: ${paths.html}\n${plural(found, 'finding')}, ${passed} passed, ${open} could not tell, ${count('no_effect', 'not_applicable')} without effect`,
    );
    return OUTCOMES[found > 0 ? 'failed' : open > 0 || passed === 0 ? 'inconclusive' : 'passed'].exitCode;
  } finally {
    for (const note of await app.close().finally(() => servers.stopAll())) say(note);
  }
}
