import { expect, test } from 'vitest';
import { references } from '../../scripts/docs/references.js';
import { helpOf } from './commands.js';
import { exampleProblems, linkProblems } from './examples.js';
import { PAGES, read } from './pages.js';

test.each(PAGES)('the examples in %s work', async (page) => {
  expect(await exampleProblems(read(page))).toEqual([]);
});

test('every link leads somewhere', () => {
  expect(PAGES.flatMap((page) => linkProblems(page, read(page)).map((problem) => `${page}: ${problem}`))).toEqual([]);
});

test.each([
  ['json', '{"a": 1,}', 'JSON'],
  ['', 'click_on {"description": "Save"}', 'no tool click_on'],
  ['', 'click_what {"label": "Save"}', 'no argument "label"'],
  ['', 'record_bug {"title": "x", "severity": "low", "verify": {"text": "x"}}', 'malformed'],
  ['sh', 'cd app && argus walk', 'no subcommand walk'],
  ['sh', 'A=1 node dist/cli/argus.js run \\\n  --fast # --slow', 'argus run has no flag --fast'],
  ['sh', 'argus run -- argus-mcp --nurse', 'argus-mcp has no flag --nurse'],
  ['yaml', 'steps:\n  - clik: Save', 'clik'],
  ['yaml', 'model: { provider: nobody }', 'provider'],
  ['yaml', 'target: { command: exit 3 }\nsteps:\n  - exit_code: 0', 'exited with 1'],
])('a wrong example is noticed: %s %s', async (lang, text, output) => {
  expect(await exampleProblems(`\`\`\`${lang}\n${text}\n\`\`\``)).toEqual([expect.stringContaining(output)]);
});

test('a wrong link is noticed', () => {
  expect(linkProblems('docs/x.md', '# Top\n[a](#top) [b](#bottom) [c](none.md) [d](tools.md#none)')).toHaveLength(3);
});

test.each(Object.entries(references()))('%s is what `npm run docs` writes', (path, content) => {
  // The formatter decides where the lines of JSON break.
  const meaningOf = path.endsWith('.json') ? JSON.parse : String;
  expect(meaningOf(read(path))).toEqual(meaningOf(content));
});

test('the table of commands has every command', async () => {
  const { subcommands } = await helpOf('argus');
  expect(subcommands.filter((name) => !new RegExp(`\`argus ${name}\\b`).test(read('docs/settings.md')))).toEqual([
    'help',
  ]);
});
