// An MCP server that refuses the handshake of older revisions, and lists one tool a page.
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const NAMES = ['first', 'second', 'third'];

function newServer() {
  const server = new Server({ name: 'stateless', version: '2' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', ({ params }) => {
    const page = Number(params?.cursor ?? 0);
    return {
      tools: [{ name: NAMES[page], inputSchema: { type: 'object' } }],
      nextCursor: NAMES[page + 1] && `${page + 1}`,
    };
  });
  server.setRequestHandler('tools/call', ({ params }) => ({ content: [{ type: 'text', text: params.name }] }));
  return server;
}

serveStdio(newServer, { legacy: 'reject' });
