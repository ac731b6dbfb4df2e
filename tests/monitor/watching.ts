import { once } from 'node:events';
import { request } from 'node:http';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findBrowser } from '../../dist/drivers/web/browser/executable.js';

export async function startDashboard(home, args = [], whenDone = onTestFinished) {
  const server = home.start(['dashboard', '--port', '0', ...args]);
  whenDone(async () => {
    server.kill();
    await server;
  });
  const [address, url, token] = /(http\S+\/)#token=(\S+)/.exec(String(await once(server.stdout, 'data')));
  const ask = async (path, body?) => {
    const response = await fetch(`${url}api/${path}`, {
      headers: { authorization: `Bearer ${token}` },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    return { status: response.status, body: await response.json() };
  };
  return { address, url, token, ask };
}

/** Unlike `fetch`, this can send any Host. */
export async function statusOf(url, headers = {}, method = 'GET') {
  const [response] = await once(request(url, { headers, method, agent: false }).end(), 'response');
  response.destroy();
  return response.statusCode;
}

/** One browser for a file's tests. An error in a page's script fails its test. */
export function sharedBrowser() {
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findBrowser(undefined, chromium.executablePath()) });
  });
  afterAll(() => browser.close());
  return async (url) => {
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const textsOf = (locator) => expect.poll(() => locator.allTextContents());
