// The SDK's clients for the revisions up to 2025-11-25, which begin with a handshake, and for 2026-07-28, which does not.

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ErrorCode, McpError, ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

const IDENTITY = { name: 'argus', version: '1' };
const CONNECTING = { timeout: 30_000 };
const CALLING = { timeout: 120_000 };

type Fields = Record<string, unknown>;
type NewClient = (launch: StdioServerParameters, onStderr: (chunk: Buffer) => void) => Promise<RevisionClient>;

export interface RevisionClient {
  connect(): Promise<void>;
  isOpen(): boolean;
  server(): { name: string; hasTools: boolean };
  request(method: string, params: Fields): Promise<Fields>;
  /** The JSON-RPC error that the server sent. Undefined for a timeout or a lost connection. */
  serverErrorOf(error: unknown): { code: number; message: string; data: unknown } | undefined;
  close(): Promise<void>;
}

interface SdkClient {
  transport?: object;
  getServerVersion(): { name: string; version: string } | undefined;
  getServerCapabilities(): { tools?: object } | undefined;
  close(): Promise<void>;
}

function shared(client: SdkClient): Pick<RevisionClient, 'isOpen' | 'server' | 'close'> {
  return {
    isOpen: () => !!client.transport,
    server() {
      const known = client.getServerVersion();
      return {
        name: known ? `${known.name} ${known.version}` : 'the server',
        hasTools: !!client.getServerCapabilities()?.tools,
      };
    },
    close: () => client.close(),
  };
}

export const handshakeClient: NewClient = async (launch, onStderr) => {
  const [client, transport] = [new Client(IDENTITY), new StdioClientTransport(launch)];
  transport.stderr?.on('data', onStderr);
  // The SDK makes these itself, with codes that a server may use too.
  const isOwn = ({ code, message }: McpError): boolean =>
    code === ErrorCode.RequestTimeout ||
    message === new McpError(ErrorCode.ConnectionClosed, 'Connection closed').message;
  return {
    ...shared(client),
    connect: () => client.connect(transport, CONNECTING),
    request: (method, params) => client.request({ method, params }, ResultSchema, CALLING),
    serverErrorOf: (error) =>
      error instanceof McpError && !isOwn(error)
        ? { code: error.code, message: error.message.replace(/^MCP error -?\d+: /, ''), data: error.data }
        : undefined,
  };
};

export const statelessClient: NewClient = async (launch, onStderr) => {
  const [sdk, stdio] = await Promise.all([
    import('@modelcontextprotocol/client'),
    import('@modelcontextprotocol/client/stdio'),
  ]);
  const client = new sdk.Client(IDENTITY, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  const transport = new stdio.StdioClientTransport(launch);
  transport.stderr?.on('data', onStderr);
  return {
    ...shared(client),
    connect: () => client.connect(transport, CONNECTING),
    request: (method, params) => client.request({ method, params }, z.looseObject({}), CALLING),
    serverErrorOf: (error) =>
      error instanceof sdk.ProtocolError ? { code: error.code, message: error.message, data: error.data } : undefined,
  };
};
