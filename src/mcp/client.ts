// An MCP client, used for replays and for handshake checks.

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ErrorCode, McpError, ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { ArgusError, messageOf } from '../system/errors.js';
import { MAX_LINE_LENGTH } from '../system/lines.js';
import { plural, quote } from '../tree/text.js';

const HANDSHAKE_TIMEOUT_MS = 30_000;
const CALL_TIMEOUT_MS = 120_000;
const STDERR_TAIL = 400;

interface ServerCommand {
  argv: string[];
  cwd: string;
  env?: Record<string, string>;
}

export class Connection {
  private constructor(private readonly client: Client) {}

  static async open({ argv: [command = '', ...args], cwd, env }: ServerCommand): Promise<Connection> {
    const transport = new StdioClientTransport({
      command,
      args,
      cwd,
      env: { ...(process.env as Record<string, string>), ...env },
      stderr: 'pipe',
      maxBufferSize: MAX_LINE_LENGTH,
    });
    let stderrTail = '';
    transport.stderr?.on('data', (chunk: Buffer) => {
      stderrTail = (stderrTail + chunk.toString()).slice(-STDERR_TAIL);
    });
    const client = new Client({ name: 'argus', version: '1' });
    try {
      await client.connect(transport, { timeout: HANDSHAKE_TIMEOUT_MS });
      return new Connection(client);
    } catch (error) {
      await client.close();
      throw new ArgusError(
        'app_exited',
        `${command} did not complete MCP's handshake (${messageOf(error)}).${stderrTail.trim() ? ` Its stderr: ${quote(stderrTail.trim())}` : ''}`,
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

  /** The raw result, or the server's `{error}`. */
  async call(name: string, args: unknown): Promise<Record<string, unknown>> {
    try {
      const params = { name, arguments: args as Record<string, unknown> };
      return await this.client.request({ method: 'tools/call', params }, ResultSchema, { timeout: CALL_TIMEOUT_MS });
    } catch (error) {
      if (!(error instanceof McpError) || error.code === ErrorCode.RequestTimeout || !this.isOpen)
        throw new ArgusError(
          'outcome_unknown',
          `The server did not answer (${messageOf(error)}).`,
          'The call may still have taken effect.',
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

/** Starts a server and describes its handshake response. */
export async function tryHandshake(launch: ServerCommand): Promise<string> {
  const connection = await Connection.open(launch);
  return connection.describe().finally(() => connection.close());
}
