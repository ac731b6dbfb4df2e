// The widgets of two component libraries. The truth is each page's own state, which it posts to the test.
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { sharedServer } from '../support/site.js';

const open = sharedServer(['--operation-timeout', '180']);
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

function routesOf(library) {
  const { outputFiles } = buildSync({
    entryPoints: [path(`../fixtures/components/${library}.jsx`)],
    nodePaths: [path('../../.tools/components/node_modules')],
    ...{ bundle: true, write: false, minify: true, jsx: 'automatic', logLevel: 'error' },
  });
  return {
    '/': '<div id="root"></div><script src="/app.js"></script>',
    '/app.js': (response) =>
      response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(outputFiles[0].text),
  };
}

test.each(['mui', 'antd'])('%s: a slider, a date, two dropdowns, a drag list and a wide grid', async (library) => {
  const { argus, events, claim } = await open(routesOf(library));
  const steps = [
    { type: { into: 'Distance', text: '65' } },
    // Ant Design takes a typed date on Enter.
    { type: { into: 'Return by', text: library === 'antd' ? '2031-04-17\n' : '2031-04-17' } },
    { select: { in: 'Loading bay', value: 'Bay 87' } },
    { select: { in: 'Size', value: 'Large' } },
    { drag: { from: 'Overture', to: 'Reel' } },
    { click: '12.28 kg' },
  ];
  await argus.must('run_steps', { steps });
  const wanted = {
    distance: 65,
    due: '2031-04-17',
    bay: 'Bay 87',
    size: 'Large',
    order: ['Ballad', 'Reel', 'Overture'],
    cell: '12.28 kg',
  };
  const state = () => JSON.parse(events.at(-1));
  await expect.poll(state).toEqual(wanted);

  // The exported test has to bring the page to the same state.
  const { data, text } = await claim({ steps, should: [{ text_absent: { text: 'Large', within: 0 } }] });
  expect(data.verdict, text).toBe('verified');
  events.length = 0;
  const exported = await argus.must('export_test', { finding_id: data.id ?? data.finding_id, run: true });
  expect([exported.data.run.outcome, state()], exported.text).toEqual(['fails_on_symptom', wanted]);
});
