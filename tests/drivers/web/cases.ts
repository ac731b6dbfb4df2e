// Cases after public bug reports about other browser tools.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture } from '../../../scripts/lib/host.mjs';
import { newSite, sharedServer } from '../../support/site.js';

const cases = JSON.parse(readFileSync(fixture('web/cases.json'), 'utf8'));

export function testCases(flags) {
  const { server } = sharedServer(flags);

  test.each(cases)('$name', async ({ page, steps, expect: wanted }) => {
    const { argus } = server();
    const html = readFileSync(fixture(`web/${page}`));
    const site = await newSite({
      '/': (response) => response.writeHead(200, { 'content-type': 'text/html' }).end(html),
    });
    await argus.must('start_session', { url: site.url });
    for (const { tool, ...args } of steps.slice(0, -1)) await argus.must(tool, args);
    const { tool, ...args } = steps.at(-1);
    const { raw, text } = await argus.call(tool, args);

    expect(raw.isError, text).toBe(!!wanted.last_error);
    await expect.poll(() => site.events).toEqual(wanted.events);
    for (const shown of wanted.shows ?? []) expect(text).toContain(shown);
    for (const hidden of wanted.hides ?? []) expect(text + JSON.stringify(raw)).not.toContain(hidden);
  });
}
