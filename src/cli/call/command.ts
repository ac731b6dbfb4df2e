// The flags of `argus call`. The implementation loads lazily.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { settingsOf, withSettings } from '../program.js';
import { SETTINGS, type Settings } from '../settings.js';

const NAMES = Object.keys(SETTINGS) as (keyof Settings)[];

function sessionName(text: string): string {
  if (/^\w[\w.-]{0,59}$/.test(text)) return text;
  throw new InvalidArgumentError('It must be up to 60 letters, digits, dots and dashes.');
}

/** The settings that a flag or a variable gives. */
const givenTo = (command: Command): (keyof Settings)[] =>
  NAMES.filter((name) => {
    const { flag, variable = '' } = SETTINGS[name];
    return (flag && command.opts()[new Option(flag).attributeName()] !== undefined) || process.env[variable]?.trim();
  });

export function addCallCommand(program: Command): void {
  const names = NAMES.filter((name) => !['monitorPort', 'responseMode', 'profile'].includes(name));
  const call = program
    .command('call')
    .description(
      'call one tool, in a session that outlives the command. Exits 1 if the tool fails, 2 if it could not be called',
    )
    .argument('[tool]', 'without one, the tools are listed')
    .argument('[json]', 'its arguments as a JSON object, or - to read that from stdin')
    .option('-s, --session <name>', 'a further session of this project', sessionName)
    .option('--tool-profile <name>', 'which tools to offer (default: full) [ARGUS_TOOL_PROFILE]')
    .showHelpAfterError(`A tool takes its arguments as JSON: argus call click_what '{"description": "Save"}'`)
    .option('--describe', "print the tool's description and arguments, and do not call it")
    .option('--json', 'print the result as JSON')
    .option('--stop', 'end the session and its server, and write the report');
  withSettings(call, names).action(async (tool, json, options, command: Command) => {
    const [read, given] = [settingsOf(command), givenTo(command)];
    // No list of tools has to fit a client here.
    const settings: Settings = { ...read, profile: given.includes('profile') ? read.profile : 'full' };
    process.exitCode = await (await import('./client.js')).callFromShell(tool, json, options, settings, given);
  });
}
