#!/usr/bin/env node
import { newProgram, runProgram, settingsOf, withCiFiles, withSettings } from './program.js';

const program = newProgram(
  'argus-regression',
  'Checks the verified findings of earlier runs again. Exits 0 if none is left, 1 if one is, 2 if it could not run, 3 if it was inconclusive.',
)
  .argument('<target>', "a URL, or a desktop app's name, id or command")
  .option('-o, --output <folder>', 'the output folder of those runs [ARGUS_OUTPUT_DIR]')
  .option('--headed', 'show the browser')
  .option('--capsule <name>', 'start signed in, from this capsule')
  .option('--relaunch', 'quit the app first if it is running')
  .option('--recorded-at <origin>', 'check the findings that were recorded at this origin')
  .option('--require-findings', 'exit 2 if no finding is on record')
  .option('--read-only', 'repeat no step that may write. Such findings are inconclusive');

withSettings(withCiFiles(program), [
  'desktop',
  'helperCommand',
  'vmImage',
  'vmNetwork',
  'stage',
  'browserPath',
  'browserEndpoint',
  'hideTypedValues',
]).action(async (target, options) => {
  const settings = settingsOf(program);
  const { regression } = await import('./regression.js');
  process.exitCode = await regression(
    { ...settings, outputDir: options.output ?? settings.outputDir },
    target,
    options,
  );
});
await runProgram(program);
