// What a message tells an agent to do has to exist where that message can appear, and has to be accepted.
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseClause } from '../../src/compat/clause.js';
import { DESKTOP } from '../../src/drivers/desktop/driver.js';
import { WEB } from '../../src/drivers/web/driver.js';
import { parseSteps, STEPS } from '../../src/runner/written-steps.js';
import { TARGETS } from '../../src/scenarios/format/scenario.js';
import { toolsOf } from '../../src/tools/catalog.js';
import type { Profile } from '../../src/tools/profiles.js';
import { helpOf } from '../docs/commands.js';
import { allMessages, type Message } from '../support/messages.js';

const MESSAGES = allMessages();
const TOOLS = toolsOf('full');
const has = (profile: Profile, name: string) => toolsOf(profile).some((tool) => tool.name === name);
const argumentsOf = (name: string) => Object.keys(TOOLS.find((tool) => tool.name === name).input.shape);
const toolsIn = (text: string) =>
  TOOLS.map(({ name }) => name).filter((name) => name.includes('_') && text.split(/\W/).includes(name));

// Shared code whose message is only for one kind of session.
const ONLY_IN: [RegExp, Profile[]][] = [
  [/^(?:swift-helper|src\/linux-helper|src\/\w+\/desktop)\//, ['screen']],
  [/^src\/(?:\w+\/web\/|ledger\/capsules)/, ['web']],
  [/^src\/\w+\/external/, ['advanced']],
];

/** The smallest profiles in which it can appear. */
function profilesOf({ file, text, tool }: Message): Profile[] {
  const ownProfiles = ownProfilesOf({ file, text, tool });
  const isInStandard = ownProfiles.some((profile) => profile !== 'advanced') && (!tool || has('standard', tool));
  return isInStandard ? [...ownProfiles, 'standard'] : ownProfiles;
}

function ownProfilesOf({ file, text, tool }: Message): Profile[] {
  if (tool)
    return [
      (['web', 'advanced'] as const).find((profile) => has(profile, tool)),
      has('screen', tool) && 'screen',
    ].filter(Boolean) as Profile[];
  // The server's instructions have a part for each kind of app.
  if (/^For a (?:web|desktop) app,/.test(text)) return [text.includes('web') ? 'web' : 'screen'];
  // Only an external session has no fresh starts.
  if (file === 'src/verify/checker.ts' && text.includes('your own reproductions')) return ['advanced'];
  return ONLY_IN.find(([pattern]) => pattern.test(file))?.[1] ?? ['web', 'screen'];
}

function unavailableTools(message: Message): string[] {
  const named = /the (\w+) profile has/.exec(message.text)?.[1] as Profile;
  return toolsIn(message.text).filter((name) =>
    (named ? [named] : profilesOf(message)).some((profile) => !has(profile, name)),
  );
}

/** The balanced {…} in a text, outermost only. */
function objectsIn(text: string): string[] {
  const found = [];
  let [depth, start] = [0, 0];
  for (const { 0: bracket, index } of text.matchAll(/[{}]/g)) {
    if (bracket === '{' && depth++ === 0) start = index;
    if (bracket === '}' && depth > 0 && --depth === 0) found.push(text.slice(start, index + 1));
  }
  return found;
}

test('the check for tools notices one that the profile lacks', () => {
  const file = 'src/drivers/desktop/quirks/qt.ts';
  expect(unavailableTools({ file, text: 'Use screen_click_at, or screen_observe.' })).toEqual(['screen_click_at']);
  expect(MESSAGES.filter(({ text }) => toolsIn(text).length > 0).length).toBeGreaterThan(50);
});

test('every tool that a message names is in each profile that shows the message', () => {
  const wrong = MESSAGES.flatMap((message) => unavailableTools(message).map((name) => `${message.file}: ${name}`));
  expect(wrong).toEqual([]);
});

test('every argument that a message gives a value is taken by the tool that it names, or by some tool or clause', () => {
  const isInClause = (name: string) => {
    try {
      return !!parseClause({ crash: true, [name]: true }, DESKTOP);
    } catch (error) {
      return !/Unrecognized/.test(error.message);
    }
  };
  const advice = MESSAGES.filter(({ text }) => text.endsWith('.')).flatMap((message) =>
    [...message.text.matchAll(/(?:(\w+) with )?\b([a-z_]+): (?:true|false)\b/g)].map(([, tool, name]) => ({
      ...message,
      name,
      tool,
    })),
  );
  const wrong = advice.filter(({ tool, name, ...message }) => {
    if (message.text.includes("scenario's target")) return !(name in TARGETS.app);
    if (tool && toolsIn(tool).length > 0) return !argumentsOf(tool).includes(name);
    const offered = (profile: Profile) => toolsOf(profile).some((one) => argumentsOf(one.name).includes(name));
    return !isInClause(name) && !profilesOf(message).every(offered);
  });
  expect(advice.length).toBeGreaterThan(5);
  expect(wrong).toEqual([]);
});

test('every step and clause that a message shows is accepted', () => {
  const examples = MESSAGES.filter(({ text }) => /[.]$/.test(text) && !/;\n/.test(text)).flatMap((message) =>
    objectsIn(message.text).flatMap((source) =>
      /^\{"?(\w+)"?: /.test(source) && !source.includes('…') ? { message, source } : [],
    ),
  );
  const accepted = examples.filter(({ message, source }) => {
    const [first] = /\w+/.exec(source);
    if (first !== 'steps' && !(first in STEPS)) return false;
    for (const profile of profilesOf(message)) {
      const [value, supports] = [parse(source), profile === 'screen' ? DESKTOP : WEB];
      const { steps = [value], should = [] } = first === 'steps' ? value : {};
      expect(() => parseSteps([...steps, ...should], supports), `${message.file}: ${source}`).not.toThrow();
    }
    return true;
  });
  expect(accepted.length).toBeGreaterThan(8);
});

test('every flag that a message names is one of a command', async () => {
  const commands = [
    ['argus-mcp'],
    ...['run', 'regression', 'validate', 'selftest', 'vm build'].map((name) => ['argus', ...name.split(' ')]),
  ];
  const known = (await Promise.all(commands.map(([program, ...rest]) => helpOf(program, ...rest)))).flatMap(
    ({ flags }) => [...flags],
  );
  // A flag in another program's command line stands in backquotes, after that program's name.
  const own = (text: string) => text.replace(/`(?!argus|--)[^`]*`/g, '');
  const flags = MESSAGES.filter(({ text }) => text.endsWith('.')).flatMap(
    ({ text }) => own(text).match(/(?<=[ `])--[a-z][a-z-]+/g) ?? [],
  );
  expect(flags.length).toBeGreaterThan(20);
  expect([...new Set(flags)].filter((flag) => !known.includes(flag))).toEqual([]);
});
