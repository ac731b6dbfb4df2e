#!/usr/bin/env node
import { limitHeap } from '../system/memory.js';
import { print } from '../system/print.js';
import { hasDesktopTools } from '../tools/profiles.js';
import { isDesktopChosen, newProgram, reportFailure, settingsOf, VERSION, withSettings } from './program.js';

const program = newProgram(
  'argus-mcp',
  'An MCP server, over stdio, with which a coding agent tests desktop and web apps.',
)
  .option('--list-tools', "print the profile's tools")
  .option('--doctor', 'check everything that the profile needs, and print the fix for what fails')
  .option('--json', 'with --doctor: print JSON')
  .option('--open', "with --doctor, on a Mac: raise the system's prompts and open the settings pane");
const flags = withSettings(program).parse().opts();
const settings = settingsOf(program);
for (const flag of ['json', 'open'])
  if (flags[flag] && !flags.doctor) program.error(`error: --${flag} requires --doctor.`);

if (flags.listTools) {
  const names = (await import('../tools/catalog.js')).toolsOf(settings.profile).map((tool) => tool.name);
  print([`Argus tools (profile: ${settings.profile}, count: ${names.length})`, ...names].join('\n'));
} else if (flags.doctor) {
  process.exitCode = await (await import('./doctor.js')).doctor(settings, { json: !!flags.json, open: !!flags.open });
} else {
  limitHeap(hasDesktopTools(settings.profile));
  // From here on stdout carries the protocol, so library output must go to stderr.
  console.log = console.info = console.debug = console.error;
  await (await import('./serve.js')).serve(settings, VERSION, isDesktopChosen(program)).catch(reportFailure);
}
