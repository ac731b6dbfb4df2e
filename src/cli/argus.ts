#!/usr/bin/env node

import { addCallCommand } from './call/command.js';
import { addIsolationCommands } from './isolation-commands.js';
import { addMonitoringCommands } from './monitoring-commands.js';
import { newProgram, runProgram, settingsOf, withSettings } from './program.js';
import { addScenarioCommands } from './scenario-commands.js';
import { addSetupCommand } from './setup/command.js';

const program = newProgram(
  'argus',
  'The Argus command line. Agents use argus-mcp, or `argus call`.',
).enablePositionalOptions();

addSetupCommand(program);
addCallCommand(program);
addScenarioCommands(program);
addMonitoringCommands(program);
addIsolationCommands(program);

withSettings(program.command('selftest'), ['helperCommand', 'screenInput', 'abortFile'])
  .description(
    'on a Mac: drive TextEdit, Calculator, Safari and an app of its own on scratch data, read Notes, and print a table',
  )
  .option('--record [file]', 'also save the traffic of the pipe, with personal text replaced, for a bug report')
  .option('--write-notes', 'also write one new note in Notes')
  .action(async ({ record, writeNotes }, command) => {
    const options = { recordTo: record === true ? 'argus-selftest.jsonl' : record, writeNotes };
    process.exitCode = await (await import('./selftest/run.js')).selftest(settingsOf(command), options);
  });

withSettings(program.command('validate'), ['helperCommand', 'allowHostApp'])
  .description('read running apps without touching them, and check that each element can be found again')
  .argument('<app...>', 'name, id or pid')
  .option('--json <file>', 'also write the results to this file')
  .action(async (apps, { json }, command) => {
    process.exitCode = await (await import('./validate.js')).validate(settingsOf(command), apps, json);
  });

withSettings(program.command('report'), ['outputDir', 'portableReport', 'hideTypedValues'])
  .description('write the report of a run, finished or not')
  .argument('[run]', 'its id, or "last". Without one, the runs are listed')
  .action(async (run, _, command) => (await import('./report.js')).reportOn(settingsOf(command), run));

await runProgram(program);
