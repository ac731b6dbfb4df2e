import { readFileSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { ArgusError, toArgusError } from '../system/errors.js';
import { inPackage } from '../system/paths.js';
import { printError } from '../system/print.js';
import { readSettings, SETTINGS, SettingError, type Settings } from './settings.js';

const USAGE_ERROR = 2;
const manifest: { name: string; version: string } = JSON.parse(readFileSync(inPackage('package.json'), 'utf8'));

export const VERSION = manifest.version;

export function newProgram(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .version(`${manifest.name} ${VERSION}`)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_ERROR));
}

/** Adds the flags of these settings to a command. The other settings are still read from the environment. */
export function withSettings(command: Command, names = Object.keys(SETTINGS) as (keyof Settings)[]): Command {
  for (const { flag, help, variable } of names.map((name) => SETTINGS[name]))
    if (flag) command.option(flag, variable ? `${help} [${variable}]` : help);
  return command;
}

export const withCiFiles = (command: Command): Command =>
  command
    .option('--junit <file>', 'also write the JUnit report there')
    .option('--sarif <file>', 'write what did not pass there, as SARIF for code scanning')
    .option('--summary <file>', 'append a Markdown summary there, with the steps of what did not pass');

export function settingsOf(command: Command): Settings {
  try {
    return readSettings((flag) => command.opts()[new Option(flag).attributeName()], process.env);
  } catch (error) {
    if (error instanceof SettingError) command.error(`error: ${error.message}`);
    throw error;
  }
}

/** Prints a failure with its fix, and sets the same exit code as a usage error. */
export function reportFailure(error: unknown): void {
  const { code, message, next } = toArgusError(error);
  printError(`[${code}] ${message}\n${next}`);
  process.exitCode = USAGE_ERROR;
}

export async function runProgram(program: Command): Promise<void> {
  await program.parseAsync().catch(reportFailure);
}

export const numberIn =
  (min: number, max: number, isWhole = true) =>
  (text: string): number => {
    if (text.trim() && Number(text) >= min && Number(text) <= max && (!isWhole || Number.isInteger(Number(text))))
      return Number(text);
    throw new InvalidArgumentError(`It must be a ${isWhole ? 'whole ' : ''}number from ${min} to ${max}.`);
  };

/** The first signal stops the work and lets it clean up. The second ends the process. */
export function untilInterrupted(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(2);
      controller.abort(new ArgusError('cancelled', 'It was interrupted.', ''));
    });
  process.stdout.on('error', () => {});
  // Playwright may reject its internal promises when a page closes.
  process.on('unhandledRejection', () => {});
  return controller.signal;
}

/** Whether the user chose the desktop explicitly. */
export const isDesktopChosen = (command: Command): boolean => !!(command.opts().desktop || process.env.ARGUS_DESKTOP);
