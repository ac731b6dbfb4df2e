import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { DESKTOP } from '../../src/drivers/desktop/driver.js';
import { writeScenario } from '../../src/export/scenario-file.js';
import { STEPS } from '../../src/runner/written-steps.js';
import { scenarioSchema } from '../../src/scenarios/format/json-schema.js';
import { readScenario } from '../../src/scenarios/format/scenario.js';
import { expand } from '../../src/system/variables.js';
import { newProject } from '../support/project.js';

const read = (content) => readScenario(newProject().write('a.test.yaml', content));
const stepsOf = (content) => read(content).steps.map(({ step }) => step);
const withSteps = (...steps) => `target: { app: notes }\nsteps:\n${steps.map((step) => `  - ${step}\n`).join('')}`;

const CLEAN = `name: Café
target: { app: notes, args: [007] }
steps:
  - type: { into: Title, text: yes }
  - click: { target: Save, count: 2 }
  - relaunch: true
  - text_visible: 1.10
`;

test('a number or a yes is the text that was written', () => {
  expect(read(CLEAN)).toMatchObject({
    name: 'Café',
    target: { args: ['007'] },
    steps: [
      { line: 4, step: { kind: 'type', target: 'Title', text: 'yes' } },
      { line: 5, step: { kind: 'click', count: 2 } },
      { line: 6, step: { kind: 'relaunch' } },
      { line: 7, step: { kind: 'text_visible', text: '1.10' } },
    ],
  });
});

test.each([
  ['a BOM', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['UTF-16, big-endian', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
  ['UTF-16 without a BOM', Buffer.from(CLEAN, 'utf16le')],
  ['keys in capitals', CLEAN.replace(/\w+:/g, (key) => key.toUpperCase())],
  ['other spellings of a key', CLEAN.replace('text_visible', 'textVisible').replace('relaunch: true', 'Relaunch')],
  ['comments', `---\n# Why\n${CLEAN.replace('true', 'Yes # again')}...\n`],
  ['empty entries', `${CLEAN}  -\n  - ""\n  - {}\n\ndescription:\n`],
  ['anchors', CLEAN.replace('{ target: Save, count: 2 }', '{ <<: &twice { count: 2 }, target: Save }')],
])('a file with %s reads like a clean one', (_, content) => {
  expect([read(content).name, stepsOf(content)]).toEqual(['Café', stepsOf(CLEAN)]);
});

const bomb = `target: { app: a }\nsteps:\n  - &a0 [x, x]\n${Array.from({ length: 30 }, (_, n) => `  - &a${n + 1} [${Array(9).fill(`*a${n}`)}]\n`).join('')}`;

test.each([
  ['a misspelt step', withSteps('clik: Save'), /:3: clik: there is no such step. Did you mean click\?/],
  ['a misspelt bare step', withSteps('relanch'), /:3: .*Did you mean relaunch\?/],
  ['a step without its space', withSteps('click:Save'), /:3: this looks like a step. Write "click: "/],
  ['a step without its colon', withSteps('text_visble Saved'), /:3: this looks like a step. Write "text_visible: "/],
  ['a sentence with a colon', withSteps('Open the menu: the first'), /:3: .*sentence.*in quotes/],
  ['a misspelt field', withSteps('type:\n      inot: A\n      text: b'), /:4: type.inot: .*Did you mean into\?/],
  ['an ordinal that YAML would drop', withSteps('click: Delete #2'), /:3: YAML takes "#"/],
  ['text that is only a comment', withSteps('type:\n      into: A\n      text: #tag'), /:5: type.text: is missing/],
  ['a comma in braces', withSteps('type: { into: A, text: hello, world }'), /:3: type.world: there is no such key/],
  ['a forgotten dash', withSteps('click: A\n    click: B'), /:4: "click" is there twice/],
  ['two steps in one', withSteps('click: A\n    text_visible: B'), /:4: text_visible: a step has one name/],
  ['a key twice in two spellings', `${withSteps('click: A')}Steps: []`, /:4: "steps" is there twice/],
  ['a step for another surface', withSteps('navigate: /'), /:3: navigate: is not for a desktop app/],
  ['a key that is none', withSteps('press: ctrl-banana'), /:3: press: "ctrl-banana" is not a key/],
  ['relaunch: false', withSteps('relaunch: false'), /:3: relaunch: takes/],
  ['an empty assertion', withSteps('text_visible:'), /:3: text_visible.text: is missing/],
  ['text that begins with !', withSteps('text_visible: !important note'), /:3: A value begins with !/],
  ['a baseline outside its folder', withSteps('screenshot: ../x'), /:3: screenshot.name: must be a name/],
  ['a tab', 'target: { app: a }\nsteps:\n\t- click: A', /:3: Tabs are not allowed/],
  ['a no-break space', 'target:\u00a0{ app: a }\nsteps: [relaunch]', /:1: it has a no-break space/],
  ['a no-break space that breaks the YAML', 'name:\u00a0A\nsteps: [relaunch]', /:1: it has a no-break space/],
  ['two targets', 'target: { app: a, url: b }\nsteps: [relaunch]', /:1: target: must have one of/],
  ['no steps', 'target: { app: a }\nsteps:\n  -\n', /:2: steps: there are none/],
  ['nothing', '', /:1: a scenario has a target and steps/],
  ['a newer version', `version: 3\nnovelty: 1\n${withSteps('click: A')}`, /:1: version: is from a newer Argus/],
  ['serve without a url', `serve: { command: npm start }\n${withSteps('click: A')}`, /:1: serve.url: is missing/],
  ['serve as text', `serve: npm start\n${withSteps('click: A')}`, /:1: serve: must be keys with values/],
  ['before as a list', `before: [a, b]\n${withSteps('click: A')}`, /:1: before: must be text/],
  ['Latin-1', Buffer.from(withSteps('click: Café'), 'latin1'), /:3: it is neither UTF-8 nor UTF-16/],
  ['exploding aliases', bomb, /:\d+: it expands/],
  ['an alias of itself', withSteps('&a [*a]'), /:3: it expands/],
  ['endless nesting', `steps: ${'['.repeat(5000)}`, /:1: /],
  ['megabytes', '#'.repeat(3e6), /: it is larger than 256 KB/],
])('%s is refused with file, line and cause', (_, content, cause) => {
  expect(() => read(content)).toThrow(new RegExp(`a\\.test\\.yaml${cause.source}`));
});

test("sentences stay sentences, and a form's labels keep their spelling", () => {
  const sentences = ['Open the File menu', 'click the big red button', 'ファイルメニューを開く', 'Note: it is slow'];
  expect(stepsOf(withSteps(...sentences.map((text) => JSON.stringify(text))))).toEqual(
    sentences.map((text) => ({ kind: 'sentence', text })),
  );
  expect(stepsOf('target: { url: a }\nsteps:\n  - Form: { Fields: { First Name: no } }')).toMatchObject([
    { fields: [['First Name', 'no']] },
  ]);
});

test('an exported scenario reads back as the moves that it was made from, whatever their text', () => {
  const awkward = fc.constantFrom(
    ...['$', '{A}', '{', ' #2', ': ', '"', "'", '\n', '- ', 'yes', '007', '*', '!', ', ', '~', 'é', '\t', ' '],
  );
  const text = fc.array(awkward, { maxLength: 6 }).map((parts) => parts.join(''));
  const target = text.map((middle) => `a${middle}b`);
  const at = { x: 1, y: -2 };
  const move = fc.oneof(
    fc.record({ kind: fc.constant('type'), target, text }),
    fc.record({
      kind: fc.constant('click'),
      target,
      button: fc.constantFrom('left', 'right'),
      count: fc.constantFrom(1, 2),
    }),
    fc.constantFrom(
      {
        kind: 'keys',
        chords: [
          { modifiers: ['ctrl'], key: '-' },
          { modifiers: [], key: '#' },
        ],
      },
      { kind: 'scroll', direction: 'up', amount: 2 },
      { kind: 'relaunch', command: { target: 'notes', args: [''] } },
      { kind: 'click_at', at, button: 'left', count: 1, holdMs: 5 },
      { kind: 'hover_at', at },
      { kind: 'type_at', at, text: 'x' },
      { kind: 'drag', from: at, to: at, durationMs: 0 },
    ),
  );
  const { write } = newProject();
  fc.assert(
    fc.property(fc.array(move, { maxLength: 4 }), target, (moves, title) => {
      const content = {
        name: title,
        start: { target: 'notes', args: [] },
        steps: [...moves, { kind: 'still_running', seconds: 3 }],
      };
      const { steps } = readScenario(write('a.test.yaml', writeScenario(content, DESKTOP).source));
      expect(steps.slice(0, -1).map(({ step }) => expand(step))).toEqual(moves);
    }),
    { seed: 6, numRuns: 200 },
  );
});

test('the published schema is current, takes the examples and refuses a misspelt step, and the manual has every step', () => {
  expect(JSON.parse(readFileSync('docs/scenario.schema.json', 'utf8'))).toEqual(scenarioSchema());
  const fits = new Ajv({ allowUnionTypes: true }).compile(scenarioSchema());
  const examples = ['editor', 'todo', 'terminal'].map((name) => readFileSync(`examples/${name}.test.yaml`, 'utf8'));
  expect([...examples, CLEAN].map((text) => fits(parse(text)))).toEqual([true, true, true, true]);
  expect(['clik: Save', 'click: { count: 2 }'].map((step) => fits(parse(withSteps(step))))).toEqual([false, false]);
  const setUp = (serve) => parse(`version: 2\nbefore: rm data\nserve: ${serve}\n${withSteps('wait: 1')}`);
  expect(['{ command: a, url: b }', '{ command: a }'].map((serve) => fits(setUp(serve)))).toEqual([true, false]);
  const manual = readFileSync('docs/scenarios.md', 'utf8');
  expect(Object.keys(STEPS).filter((name) => !manual.includes(`\`${name}`))).toEqual([]);
});
