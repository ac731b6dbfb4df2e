// An MCP client, used for replays and for handshake checks.

import { ArgusError, messageOf } from '../system/errors.js';
import { MAX_LINE_LENGTH } from '../system/lines.js';
import { plural, quote } from '../tree/text.js';
import { handshakeClient, type RevisionClient, statelessClient } from './revisions.js';

const STDERR_TAIL = 400;
const MAX_PAGES = 1000;

interface ServerCommand {
  argv: string[];
  cwd: string;
  env?: Record<string, string>;
}

export class Connection {
  private constructor(private readonly client: RevisionClient) {}

  /** Most servers take the handshake. One that refuses it is started again, for a revision that has none. */
  static async open({ argv: [command = '', ...args], cwd, env }: ServerCommand): Promise<Connection> {
    const launch = {
      command,
      args,
      cwd,
      env: { ...(process.env as Record<string, string>), ...env },
      stderr: 'pipe',
      maxBufferSize: MAX_LINE_LENGTH,
    } as const;
    let stderrTail = '';
    const onStderr = (chunk: Buffer): void => {
      stderrTail = (stderrTail + chunk.toString()).slice(-STDERR_TAIL);
    };
    let failure: unknown;
    for (const newClient of [handshakeClient, statelessClient]) {
      const client = await newClient(launch, onStderr);
      try {
        await client.connect();
        return new Connection(client);
      } catch (error) {
        await client.close();
        failure ??= error;
        if (!client.serverErrorOf(error)) break;
      }
    }
    throw new ArgusError(
      'app_exited',
      `${command} did not complete MCP's handshake (${messageOf(failure)}).${stderrTail.trim() ? ` Its stderr: ${quote(stderrTail.trim())}` : ''}`,
      'Run the command by hand to see why.',
    );
  }

  get isOpen(): boolean {
    return this.client.isOpen();
  }

  /** `argus 1.0.0 answered, with 20 tools` */
  async describe(): Promise<string> {
    const { name, hasTools } = this.client.server();
    return `${name} answered, with ${plural(hasTools ? await this.countTools() : 0, 'tool')}`;
  }

  /** The raw result, or the server's `{error}`. */
  async call(name: string, args: unknown): Promise<Record<string, unknown>> {
    try {
      return await this.client.request('tools/call', { name, arguments: args });
    } catch (error) {
      const refusal = this.client.serverErrorOf(error);
      if (refusal) return { error: refusal };
      throw new ArgusError(
        'outcome_unknown',
        `The server did not answer (${messageOf(error)}).`,
        'The call may still have taken effect.',
      );
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private async countTools(): Promise<number> {
    let [count, params] = [0, {}];
    for (let page = 0; page < MAX_PAGES; page++) {
      const { tools, nextCursor } = await this.client.request('tools/list', params);
      if (!Array.isArray(tools)) break;
      count += tools.length;
      if (!nextCursor) return count;
      params = { cursor: nextCursor };
    }
    throw new ArgusError('app_exited', "The server's list of tools is malformed or has no end.", 'Tell its makers.');
  }
}

/** Starts a server and describes its handshake response. */
export async function tryHandshake(launch: ServerCommand): Promise<string> {
  const connection = await Connection.open(launch);
  return connection.describe().finally(() => connection.close());
}
