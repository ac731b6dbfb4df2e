// The scenario commands. Their implementations load lazily.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { FAULT_NAMES } from '../actions/fault.js';
import type { SuiteOptions } from '../scenarios/suite.js';
import { isDesktopChosen, numberIn, settingsOf, untilInterrupted, withCiFiles, withSettings } from './program.js';
import type { Settings } from './settings.js';

const DRIVER_SETTINGS: (keyof Settings)[] = [
  'desktop',
  'helperCommand',
  'vmImage',
  'vmNetwork',
  'stage',
  'collect',
  'screenInput',
  'outputDir',
  'abortFile',
  'callTimeoutS',
  'webCallTimeoutS',
  'sessionTimeoutS',
  'browserPath',
  'browserEndpoint',
  'portableReport',
  'hideTypedValues',
];
const CONFIG = ['--config <file>', 'the model and its budgets (default: .argus/config.yaml)'] as const;
const KEEP_FAILED = ['--keep-failed', "with --desktop vm: keep the guest's disk after a failure", false] as const;
const RELAUNCH = ['--relaunch', 'quit the app first if it is already running', false] as const;

function shard(text: string): SuiteOptions['shard'] {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Write 2/3 for the second of three.');
}

function runCommand(program: Command, name: string): Command {
  return withCiFiles(withSettings(program.command(name), DRIVER_SETTINGS))
    .argument('[files...]', 'scenario files or folders (default: .argus/*.test.yaml)')
    .option('--workers <count>', 'parallel workers, each with its own private desktop or browser', numberIn(1, 64), 1)
    .option('--shard <i/n>', 'run only this shard of the files', shard)
    .option('--update', 'write screenshot baselines, and ask the model again', false)
    .option(...RELAUNCH)
    .option(...KEEP_FAILED)
    .option('--force-quit', 'on the host desktop: kill the app after its scenario', false)
    .option(...CONFIG);
}

/** Workers cannot share one mouse, so they get private desktops unless the user chose a desktop. So do faults. */
function settingsFor(command: Command, wantsPrivate = command.opts().workers > 1): Settings {
  const settings = settingsOf(command);
  const isChosen = isDesktopChosen(command) || settings.helperCommand || process.platform !== 'linux';
  return wantsPrivate && !isChosen ? { ...settings, desktop: 'private' } : settings;
}

export function addScenarioCommands(program: Command): void {
  runCommand(program, 'run')
    .description('run scenarios. Exits 0 if all pass, 1 on a failure, 2 if it could not run, 3 if inconclusive')
    .action(async (files, options, command) => {
      const settings = settingsFor(command);
      const { runSuite } = await import('../scenarios/suite.js');
      process.exitCode = await runSuite(files, settings, options, untilInterrupted());
    });

  runCommand(program, 'watch')
    .description('run scenarios, and again whenever they change')
    .option('--also <paths...>', "run them all again when anything there changes, such as the app's source", [])
    .action(async (files, options, command) => {
      const settings = settingsFor(command);
      await (await import('../scenarios/watch.js')).watch(files, settings, options, untilInterrupted());
    });

  withSettings(program.command('sabotage'), DRIVER_SETTINGS)
    .description('run a scenario that saves under one fault at a time, and report lost data. Exit codes as for run')
    .argument('<file>', 'a passing scenario that saves something, restarts and checks it')
    .addOption(new Option('--fault <names...>', 'only these faults').choices(FAULT_NAMES))
    .action(async (file, { fault }, command) => {
      const { sabotageFile } = await import('../scenarios/sabotage.js');
      process.exitCode = await sabotageFile(file, settingsFor(command, true), fault, untilInterrupted());
    });

  withSettings(program.command('bisect'), DRIVER_SETTINGS)
    .description(
      'find the first commit at which a scenario fails. Exits 0 if it did, 3 for a range, 2 if it could not run',
    )
    .argument('<file>', 'a scenario that passes at the good commit and fails at the bad one')
    .requiredOption('--good <rev>', 'a commit at which it passes')
    .option('--bad <rev>', 'a commit at which it fails', 'HEAD')
    .option('--build <command>', "a shell line that installs and builds in each commit's fresh checkout")
    .option(...RELAUNCH)
    .action(async (file, options, command) => {
      const { bisect } = await import('../scenarios/bisect/bisect.js');
      process.exitCode = await bisect(file, settingsOf(command), options, untilInterrupted());
    });

  withSettings(program.command('roam'), DRIVER_SETTINGS)
    .description('explore an app, and reproduce the crashes, hangs, errors and clipped controls that it finds')
    .argument('<target>', 'a URL or an app')
    .argument('[args...]', "the app's arguments, after --")
    .option('--minutes <count>', 'how long to explore', numberIn(0.01, 1440, false), 5)
    .option('--seed <number>', 'the same seed repeats the same actions', numberIn(0, 2 ** 32 - 1), 1)
    .option('--max-actions <count>', 'stop after this many actions', numberIn(1, 1e6))
    .option('--max-findings <count>', 'stop after this many findings', numberIn(1, 1e6))
    .option('--allow-host-desktop', 'let it click through an app on your own desktop, with its real data')
    .option('--no-model', 'do not use the configured model')
    .option(...RELAUNCH)
    .option(...KEEP_FAILED)
    .option(...CONFIG)
    .action(async (target, args, options, command) => {
      const { roamOn } = await import('./roam.js');
      process.exitCode = await roamOn(target, args, settingsOf(command), options, untilInterrupted());
    });

  program
    .command('init')
    .description('write an example scenario, a configuration and the schema for editors into .argus')
    .option('--ci', 'write a GitHub workflow that runs the scenarios and the regression check instead')
    .option('--serve <command>', "with --ci: a shell line that starts the web app (default: the scenarios' serve)")
    .option('--url <url>', "with --ci: where that server answers (default: the scenarios' address)")
    .option('--before <command>', "with --ci: a shell line that resets the app's data (default: the scenarios' before)")
    .option('--force', 'with --ci: replace the files that an earlier run wrote')
    .action(async ({ ci, ...options }, command) => {
      if (ci) return (await import('./ci/init.js')).initCi(options);
      if (Object.keys(options).length > 0) command.error(`error: --${Object.keys(options)[0]} requires --ci.`);
      (await import('./init.js')).init();
    });

  program
    .command('providers')
    .description('check that the configured model can be reached, and whether it accepts images')
    .option(...CONFIG)
    .action(async ({ config }) => {
      process.exitCode = await (await import('./models.js')).showProviders(config);
    });

  program
    .command('tokens')
    .description('print how many tokens each model has used')
    .action(async () => (await import('./models.js')).showTokens());
}
