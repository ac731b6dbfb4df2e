import { readFileSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { ArgusError, toArgusError } from '../system/errors.js';
import { inPackage } from '../system/paths.js';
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

/** Gives a command the flags of these settings. The others still follow the environment. */
export function withSettings(command: Command, names = Object.keys(SETTINGS) as (keyof Settings)[]): Command {
  for (const { flag, help, variable } of names.map((name) => SETTINGS[name]))
    if (flag) command.option(flag, variable ? `${help} [${variable}]` : help);
  return command;
}

export function settingsOf(command: Command): Settings {
  try {
    return readSettings((flag) => command.opts()[new Option(flag).attributeName()], process.env);
  } catch (error) {
    if (error instanceof SettingError) command.error(`error: ${error.message}`);
    throw error;
  }
}

/** A failure is printed with its fix, and exits as bad usage does. */
export function reportFailure(error: unknown): void {
  const { code, message, next } = toArgusError(error);
  console.error(`[${code}] ${message}\n${next}`);
  process.exitCode = USAGE_ERROR;
}

export async function runProgram(program: Command): Promise<void> {
  await program.parseAsync().catch(reportFailure);
}

export const numberIn =
  (least: number, most: number, isWhole = true) =>
  (text: string): number => {
    if (text.trim() && Number(text) >= least && Number(text) <= most && (!isWhole || Number.isInteger(Number(text))))
      return Number(text);
    throw new InvalidArgumentError(`It must be a ${isWhole ? 'whole ' : ''}number from ${least} to ${most}.`);
  };

/** The first signal stops the work and lets it clean up. The second ends the process. */
export function untilInterrupted(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () =>
      controller.signal.aborted
        ? process.exit(2)
        : controller.abort(new ArgusError('cancelled', 'It was interrupted.', '')),
    );
  process.stdout.on('error', () => {});
  // Playwright may reject work of its own when a page goes.
  process.on('unhandledRejection', () => {});
  return controller.signal;
}

/** A person asked for this desktop, and it is not just the default. */
export const isDesktopChosen = (command: Command): boolean => !!(command.opts().desktop || process.env.ARGUS_DESKTOP);
