// `argus run`: which files, how many at once, and what is printed.

import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, normalize } from 'node:path';
import { capabilitiesOf } from '../drivers/factory.js';
import { openOutputFolder } from '../ledger/output-folder.js';
import { type CiPaths, writeCiFiles } from '../reports/ci-files.js';
import {
  causeOf,
  checkedItemOf,
  OUTCOMES,
  type ScenarioResult,
  type StepResult,
  SUITE,
  summaryLine,
  writeScenarioReports,
} from '../reports/scenarios.js';
import { ArgusError, toArgusError } from '../system/errors.js';
import { print } from '../system/print.js';
import { plural } from '../tree/text.js';
import type { AppSettings } from './app.js';
import { readScenario, type Scenario } from './format/scenario.js';
import { readConfig } from './model/config.js';
import type { Model } from './model/model.js';
import { play } from './play.js';
import { conflicts } from './setup/conflicts.js';
import { Servers } from './setup/servers.js';

export const DEFAULT_FOLDER = '.argus';
export const IS_SCENARIO = /\.test\.ya?ml$/i;
const MARKS = { passed: '✓', failed: '✗', inconclusive: '?', error: '!' };

export interface SuiteOptions extends CiPaths {
  workers: number;
  shard?: { index: number; count: number };
  update: boolean;
  relaunch: boolean;
  forceQuit: boolean;
  keepFailed: boolean;
  config?: string;
}

/** Sorted by code unit, so that every machine shards them alike. */
export function findScenarios(given: string[]): string[] {
  const files = (given.length > 0 ? given : [DEFAULT_FOLDER].filter(existsSync)).flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(path)
          .filter((name) => IS_SCENARIO.test(name))
          .map((name) => join(path, name))
      : [normalize(path)],
  );
  if (files.length > 0) return [...new Set(files)].sort();
  throw new ArgusError(
    'no_match',
    `There is no *.test.yaml in ${given.join(', ') || DEFAULT_FOLDER}.`,
    'Name the files, or run `argus init` for an example.',
  );
}

const indented = (text: string, depth: number): string => text.replace(/^/gm, ' '.repeat(depth));

function printResult(result: ScenarioResult, folder: string): void {
  const { outcome, name, seconds, notes, shown = [], picture } = result;
  const details = [
    ...(outcome === 'passed' ? [] : [causeOf(result)]),
    ...(shown.length > 0 ? ['What was there:', indented(shown.join('\n').replace(/^/gm, '| '), 2)] : []),
    ...(picture ? [`Screenshot: ${join(folder, picture)}`] : []),
    ...notes,
  ];
  print(
    [
      `${MARKS[outcome]} ${name}: ${OUTCOMES[outcome].words} (${seconds.toFixed(1)} s)`,
      ...details.map((line) => indented(line, 2)),
      '',
    ].join('\n'),
  );
}

/** Returns the exit code. */
export async function runSuite(
  given: string[],
  settings: AppSettings,
  options: SuiteOptions,
  signal: AbortSignal,
): Promise<number> {
  const { shard, workers } = options;
  const files = findScenarios(given).filter((_, index) => !shard || index % shard.count === shard.index - 1);
  const folder = openOutputFolder(settings.outputDir);
  const start = performance.now();
  let model: Promise<Model> | undefined;
  const results = new Map<string, ScenarioResult>();
  const finish = (result: ScenarioResult): void => {
    results.set(result.file, result);
    printResult(result, folder);
  };
  const waiting = files.flatMap((file) => {
    try {
      return [readScenario(file)];
    } catch (error) {
      const { message, code, data } = toArgusError(error);
      finish({
        file,
        name: file,
        outcome: 'error',
        seconds: 0,
        steps: [],
        notes: [],
        message,
        code,
        line: data.line as number | undefined,
      });
      return [];
    }
  });

  // The host desktop has one mouse, so its scenarios all go to the first worker.
  const needsHost = ({ target }: Scenario): boolean => settings.desktop === 'host' && !!capabilitiesOf(target).display;
  const servers = new Servers();
  const playing = new Map<Scenario, Promise<unknown>>();
  const work = async (worker: number): Promise<void> => {
    for (;;) {
      const own = waiting.filter((scenario) => worker === 0 || !needsHost(scenario));
      if (own.length === 0) return;
      const scenario = own.find((one) => ![...playing.keys()].some((other) => conflicts(one, other)));
      if (!scenario) {
        await Promise.race(playing.values());
        continue;
      }
      waiting.splice(waiting.indexOf(scenario), 1);
      const prefix = workers > 1 ? `[${scenario.name}] ` : '  ';
      if (workers === 1) print(`${scenario.name} (${scenario.file})`);
      const onStep = ({ outcome, words, seconds, message }: StepResult): void =>
        print(
          `${prefix}${MARKS[outcome]} ${words} (${seconds.toFixed(2)} s)${outcome === 'passed' && message ? `\n${indented(message, 4)}` : ''}`,
        );
      const open = (): Promise<Model> =>
        (model ??= import('./model/model.js').then(({ Model }) => Model.open(readConfig(options.config))));
      const result = play(scenario, { ...options, settings, signal, servers, onStep, model: open }).finally(() =>
        playing.delete(scenario),
      );
      playing.set(scenario, result);
      finish(await result);
    }
  };
  await Promise.all(Array.from({ length: workers }, (_, worker) => work(worker))).finally(() => servers.stopAll());

  const all = files.map((file) => results.get(file) as ScenarioResult);
  const seconds = Math.round(performance.now() - start) / 1000;
  const paths = writeScenarioReports(folder, all, seconds, settings.portableReport);
  writeCiFiles(options, { name: SUITE, headline: summaryLine(all), items: all.map(checkedItemOf), seconds });
  const tokens = (await model?.catch(() => undefined))?.tokensUsed;
  print(
    `Report: ${paths.html}\n${summaryLine(all)} in ${seconds.toFixed(1)} s${tokens ? `, ${plural(tokens, 'token')}` : ''}`,
  );
  return (
    Object.entries(OUTCOMES).find(([outcome]) => all.some((result) => result.outcome === outcome))?.[1].exitCode ?? 0
  );
}
