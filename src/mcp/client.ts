// Argus as the client of a server: for a replay, and for the checks that try a real handshake.

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ErrorCode, McpError, ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { ArgusError, messageOf } from '../system/errors.js';
import { MAX_LINE_LENGTH } from '../system/lines.js';
import { plural, quote } from '../tree/text.js';

const HANDSHAKE_TIMEOUT_MS = 30_000;
const CALL_TIMEOUT_MS = 120_000;
const STDERR_TAIL = 400;

export class Connection {
  private constructor(private readonly client: Client) {}

  static async open({
    argv: [command = '', ...args],
    cwd,
    env,
  }: {
    argv: string[];
    cwd: string;
    env?: Record<string, string>;
  }): Promise<Connection> {
    const transport = new StdioClientTransport({
      command,
      args,
      cwd,
      env: { ...(process.env as Record<string, string>), ...env },
      stderr: 'pipe',
      maxBufferSize: MAX_LINE_LENGTH,
    });
    let said = '';
    transport.stderr?.on('data', (chunk: Buffer) => {
      said = (said + chunk.toString()).slice(-STDERR_TAIL);
    });
    const client = new Client({ name: 'argus', version: '1' });
    try {
      await client.connect(transport, { timeout: HANDSHAKE_TIMEOUT_MS });
      return new Connection(client);
    } catch (error) {
      await client.close();
      throw new ArgusError(
        'app_exited',
        `${command} did not complete MCP's handshake (${messageOf(error)}).${said.trim() ? ` It said: ${quote(said.trim())}` : ''}`,
        'Run the command by hand to see why.',
      );
    }
  }

  get isOpen(): boolean {
    return !!this.client.transport;
  }

  /** `argus 1.0.0 answered, with 20 tools` */
  async describe(): Promise<string> {
    const { name, version } = this.client.getServerVersion() ?? {};
    const { tools } = this.client.getServerCapabilities()?.tools ? await this.client.listTools() : { tools: [] };
    return `${name} ${version} answered, with ${plural(tools.length, 'tool')}`;
  }

  /** The result as it came, or `{error}` as the server gave it. */
  async call(name: string, args: unknown): Promise<Record<string, unknown>> {
    try {
      return await this.client.request(
        { method: 'tools/call', params: { name, arguments: args as Record<string, unknown> } },
        ResultSchema,
        { timeout: CALL_TIMEOUT_MS },
      );
    } catch (error) {
      if (!(error instanceof McpError) || error.code === ErrorCode.RequestTimeout || !this.isOpen)
        throw new ArgusError(
          'outcome_unknown',
          `The server did not answer (${messageOf(error)}).`,
          'It may have acted all the same.',
        );
      return {
        error: { code: error.code, message: error.message.replace(/^MCP error -?\d+: /, ''), data: error.data },
      };
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

/** Starts a server, and says how it answered. */
export async function tryHandshake(launch: Parameters<typeof Connection.open>[0]): Promise<string> {
  const connection = await Connection.open(launch);
  return connection.describe().finally(() => connection.close());
}
