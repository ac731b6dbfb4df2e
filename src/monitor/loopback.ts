// The HTTP server shared by the monitor and the dashboard. It accepts only same-origin requests on loopback.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { FINDING_STYLE } from '../reports/finding-style.js';
import { ArgusError, toArgusError } from '../system/errors.js';
import { inPackage } from '../system/paths.js';

const OWN_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/;

export interface Listening {
  port: number;
  url: string;
  close(): void;
}

export function newApp(page: 'monitor' | 'dashboard'): Hono {
  const self = ["'self'"];
  const none = ["'none'"];
  const asset = (name: string, type: string, more = ''): Response =>
    new Response(readFileSync(inPackage(`dist/monitor-page.${name}`), 'utf8') + more, {
      headers: { 'content-type': `${type}; charset=utf-8` },
    });
  return new Hono()
    .use(
      secureHeaders({
        strictTransportSecurity: false,
        contentSecurityPolicy: {
          defaultSrc: none,
          scriptSrc: self,
          styleSrc: self,
          connectSrc: self,
          imgSrc: ['blob:', 'data:'],
          frameAncestors: none,
          baseUri: none,
          formAction: none,
        },
      }),
    )
    .use(async (context, next) => {
      const { host = '', origin = `http://${host}` } = context.req.header();
      // Any other host name means DNS rebinding.
      if (!OWN_HOST.test(host) || origin !== `http://${host}`)
        return context.json({ error: 'This server accepts only requests from its own pages.' }, 403);
      context.header('cache-control', 'no-store');
      return next();
    })
    .get('/', (context) =>
      context.html(`<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Argus ${page}</title><link rel="icon" href="data:,"><link rel="stylesheet" href="/page.css"><body data-page="${page}"><script type="module" src="/page.js"></script>`),
    )
    .get('/page.js', () => asset('js', 'text/javascript'))
    .get('/page.css', () => asset('css', 'text/css', FINDING_STYLE))
    .onError((error, context) => {
      const { code, message, next } = toArgusError(error);
      return context.json(
        { error: `${message} ${next}` },
        code === 'no_match' ? 404 : code === 'invalid_argument' ? 400 : code === 'internal' ? 500 : 409,
      );
    });
}

/** Port 0 picks a free port. */
export async function listenOnLoopback(app: Hono, wanted: number): Promise<Listening> {
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(wanted, '127.0.0.1'), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    throw new ArgusError(
      'invalid_argument',
      `Port ${wanted} cannot be used (${code}).`,
      'Choose another, or 0 for any free port.',
    );
  });
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}/`, close: () => server.close().closeAllConnections() };
}
