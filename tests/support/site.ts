import { randomUUID } from 'node:crypto';
import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { connect } from '../../scripts/lib/client.mjs';

// Synchronous, so that the site has received an event by the time that the page goes on.
const PRELUDE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script>
  const $ = (id) => document.getElementById(id);
  function say(what) { const post = new XMLHttpRequest(); post.open('POST', '/event', false); post.send(String(what)); }
</script>`;

/**
 * A site for one test. A route is a page's HTML or a request handler. What really happened to a page is
 * what it posts with `say`, so the truth never comes from Argus.
 */
export async function newSite(routes, whenDone = onTestFinished) {
  const [events, requests] = [[], []];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://site');
    const body = Buffer.concat(await request.toArray()).toString();
    const route = routes[pathname];
    (pathname === '/event' ? events : requests).push(pathname === '/event' ? body : `${request.method} ${pathname}`);
    if (typeof route === 'function') return route(response, request, body);
    response.writeHead(route === undefined && pathname !== '/event' ? 404 : 200, {
      'content-type': 'text/html; charset=utf-8',
    });
    response.end(PRELUDE + (route ?? 'Not found'));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  whenDone(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address();
  // To the browser, the second is another site, which gets a process of its own.
  return { events, requests, url: `http://127.0.0.1:${port}`, otherUrl: `http://localhost:${port}` };
}

export async function freePort() {
  const server = createServer();
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** Blocks a page as an endless loop does, but without using a core. The site must leave `/never` unanswered. */
export const HANG = `const held = new XMLHttpRequest(); held.open('GET', '/never', false); held.send()`;

export const page = (html) => PRELUDE + html;

async function startServer(flags, env) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'argus-web-')));
  const all = { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...(typeof env === 'function' ? env(home) : env) };
  const argus = await connect(['--tool-profile', 'advanced', ...flags], { env: all, cwd: home });
  const stop = async () => {
    await argus.close();
    // The client kills a server that takes over 4 s to end, and its browser then writes for a moment more.
    await rm(home, { recursive: true, force: true, maxRetries: 10 });
  };
  return { argus, home, stop };
}

async function browse({ argus, home }, routes, start = {}, whenDone = onTestFinished) {
  const site = await newSite(typeof routes === 'string' ? { '/': routes } : routes, whenDone);
  const started = await argus.must('start_session', { url: site.url, ...start });
  return {
    ...site,
    argus,
    home,
    started,
    ...webVerbs(argus),
    received: (...wanted) => expect.poll(() => site.events).toEqual(wanted),
  };
}

export function webVerbs(argus) {
  return {
    click: (description, more = {}) => argus.must('click_what', { description, ...more }),
    tryClick: (description, more = {}) => argus.call('click_what', { description, ...more }),
    type: (description, text) => argus.must('type_into', { description, text }),
    outline: async (query?) => (await argus.must('observe', { query })).text,
    /** Records a claim under a title of its own. */
    claim: (verify, more = {}) =>
      argus.must('record_bug', { title: `Claim ${randomUUID()}`, severity: 'high', verify, ...more }),
    text: async (tool, args = {}) => (await argus.call(tool, args)).text,
  };
}

/** One server for a file's tests, which saves a browser start each. Every test still has a session of its own. */
export function sharedServer(flags = [], env = {}) {
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer(flags, env);
  });
  afterAll(() => server.stop());
  return Object.assign((routes, start?) => browse(server, routes, start), { server: () => server });
}

/** Like `sharedServer` for tests that run side by side: each borrows a server that no other is using. */
export function serverPool() {
  const all: Awaited<ReturnType<typeof startServer>>[] = [];
  const idle: typeof all = [];
  afterAll(() => Promise.all(all.map(({ stop }) => stop())));
  return async ({ onTestFinished: whenDone, task }, routes, start?) => {
    const server = idle.pop() ?? (await startServer([], {}));
    if (!all.includes(server)) all.push(server);
    // After a failure, a call may still be running in it.
    whenDone(() => void (task.result?.state === 'pass' && idle.push(server)));
    return browse(server, routes, start, whenDone);
  };
}

/** A test that runs beside others must pass its own `onTestFinished`. */
export async function ownServer(flags = [], env = {}, whenDone = onTestFinished) {
  const server = await startServer(flags, env);
  whenDone(server.stop);
  return { ...server, open: (routes, start?) => browse(server, routes, start, whenDone) };
}
