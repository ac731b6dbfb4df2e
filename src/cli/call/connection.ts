// The socket between `argus call` and its server. A connection carries one request and one reply, each a line of JSON.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { lstatSync, mkdirSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ArgusError } from '../../system/errors.js';
import { withStorageErrors } from '../../system/files.js';
import { lineSplitter, parseJson } from '../../system/lines.js';
import { inArgusHome } from '../../system/paths.js';
import type { ToolResult } from '../../tools/result.js';
import type { Settings } from '../settings.js';

// A Mac allows a socket's path 103 bytes.
const MAX_PATH_BYTES = 100;

export type Request =
  | { kind: 'stop' }
  | {
      kind: 'call';
      tool: string;
      args: unknown;
      /** The settings that the caller was given, which must be the server's too. */
      settings: Partial<Settings>;
      /** The caller's parent processes, whose windows must get no input. */
      parents: number[];
    };

export type Reply = Pick<ToolResult, 'isError' | 'text' | 'envelope'> & { isRefused?: boolean };

/** What a server is sent when it starts. */
export interface Start {
  path: string;
  settings: Settings;
  isDesktopChosen: boolean;
}

/** The path of a session's socket, in a folder that only this user can enter. */
export function socketPath(session: string): string {
  const uid = process.getuid?.();
  if (uid === undefined) throw new ArgusError('unsupported', '`argus call` needs macOS or Linux.', 'Use argus-mcp.');
  const name = `${createHash('sha256').update(`${homedir()}\0${session}`).digest('hex').slice(0, 16)}.sock`;
  const usual = inArgusHome('sessions');
  const folder = Buffer.byteLength(join(usual, name)) <= MAX_PATH_BYTES ? usual : `/tmp/argus-sessions-${uid}`;
  const stats = withStorageErrors(
    `${folder} cannot be created`,
    () => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return lstatSync(folder);
    },
    'set HOME to a folder that you can write',
  );
  if (stats.isDirectory() && stats.uid === uid && (stats.mode & 0o077) === 0) return join(folder, name);
  throw new ArgusError(
    'permission_denied',
    `${folder} is not a folder that only you can open, so another user could act in your session.`,
    'Remove it, and call again.',
  );
}

/** Undefined if no server is listening. */
export async function connectTo(path: string): Promise<Socket | undefined> {
  const socket = connect(path).on('error', () => {});
  return once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}

/** Undefined if the other side goes first, or sends no JSON. */
export const receive = <Message>(socket: Socket): Promise<Message | undefined> =>
  new Promise((done) => {
    const onData = lineSplitter(
      (line) => done(parseJson(line) as Message),
      () => done(undefined),
    );
    socket.on('data', onData).on('close', () => done(undefined));
  });

export const send = (socket: Socket, message: Request | Reply): Promise<unknown> =>
  new Promise((done) => socket.write(`${JSON.stringify(message)}\n`, done));
