// `argus call`: sends one call to a session's server, and prints the reply.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { text as readStream } from 'node:stream/consumers';
import { ArgusError, messageOf } from '../../system/errors.js';
import { print, printError } from '../../system/print.js';
import { statOf } from '../../system/proc.js';
import type { Settings } from '../settings.js';
import { connectTo, type Reply, type Request, receive, send, socketPath } from './connection.js';
import { forgetSettings, requireEarlierSettings, storeSettings } from './given-settings.js';
import { startServer } from './start.js';

interface Options {
  session?: string;
  describe?: boolean;
  json?: boolean;
  stop?: boolean;
}

/** Returns the exit code. `given` names the settings that are not defaults. */
export async function callFromShell(
  tool: string | undefined,
  json: string | undefined,
  options: Options,
  settings: Settings,
  given: (keyof Settings)[],
): Promise<number> {
  if (options.stop && tool) throw new ArgusError('invalid_argument', '--stop takes no tool.', 'Give one of them.');
  if (!options.stop && (!tool || options.describe)) {
    print((await import('./describe.js')).describeTools(settings.profile, tool));
    return 0;
  }
  const args = await argumentsFrom(json);
  const path = socketPath(`${projectOf(process.cwd())}\0${options.session ?? ''}`);
  const running = await connectTo(path);
  if (!tool) {
    forgetSettings(path);
    if (running) return show(await ask(running, { kind: 'stop' }), options);
    print('That session has no server running.');
    return 0;
  }
  if (!running) requireEarlierSettings(path, given);
  const socket = running ?? (await startServer({ path, settings, isDesktopChosen: given.includes('desktop') }));
  if (!running) storeSettings(path, given);
  const wanted = Object.fromEntries(given.map((name) => [name, settings[name]]));
  return show(
    await ask(socket, { kind: 'call', tool, args, settings: wanted, parents: parentsOf(process.pid) }),
    options,
  );
}

async function argumentsFrom(json: string | undefined): Promise<unknown> {
  const text = json === '-' ? await readStream(process.stdin) : (json ?? '{}');
  try {
    return JSON.parse(text);
  } catch (error) {
    // Node's message may quote the text, which may hold a password.
    const place = /at position \d+/.exec(messageOf(error))?.[0];
    throw new ArgusError(
      'invalid_argument',
      `The arguments are not JSON${place ? `: there is a mistake ${place}` : ''}.`,
      `Give one object in single quotes, as in '{"description": "Save"}', or - to read it from stdin.`,
    );
  }
}

/** The repository that holds the folder, or else the folder itself. */
function projectOf(folder: string, from = folder): string {
  if (existsSync(join(from, '.git'))) return from;
  return dirname(from) === from ? folder : projectOf(folder, dirname(from));
}

function parentsOf(pid: number): number[] {
  const parent =
    process.platform === 'linux'
      ? (statOf(pid)?.parent ?? 0)
      : Number(execFileSync('/bin/ps', ['-o', 'ppid=', '-p', String(pid)], { encoding: 'utf8' }));
  return parent > 1 ? [parent, ...parentsOf(parent)] : [];
}

async function ask(socket: Socket, request: Request): Promise<Reply> {
  const [reply] = await Promise.all([receive<Reply>(socket), send(socket, request)]);
  socket.destroy();
  if (reply) return reply;
  throw new ArgusError(
    'outcome_unknown',
    "The session's server ended before it answered, so the call may have taken effect.",
    'Start the session again with resume: "last".',
  );
}

function show({ isError, isRefused, text, envelope }: Reply, { json }: Options): number {
  if (isRefused) printError(text);
  else print(json ? JSON.stringify({ ...envelope, text }, undefined, 2) : text);
  // A script must not go on after steps that did not pass.
  const hasStopped = envelope?.operation === 'run_steps' && envelope.data?.outcome !== 'passed';
  return isRefused ? 2 : isError || hasStopped ? 1 : 0;
}
