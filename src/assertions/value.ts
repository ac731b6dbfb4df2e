import { z } from 'zod';
import { quoted } from '../actions/shared/fields.js';
import { title } from '../locator/describe.js';
import { targetLabels } from '../locator/grammar.js';
import { type ResolveOptions, resolve } from '../locator/resolve.js';
import { findTarget } from '../locator/target.js';
import { Malformed } from '../steps/parse.js';
import { phrase } from '../steps/syntax.js';
import { asText } from '../system/lenient.js';
import type { Snapshot, UiElement } from '../tree/element.js';
import { categoryOf, ROLES } from '../tree/roles.js';
import { clip, normalize, quote } from '../tree/text.js';
import { type Contained, container, containerProblem, inWords, isIn } from './shared/container.js';
import { defineAssertion, failed, inconclusive, PASSED, waitUntil, within } from './shared/definition.js';
import { look, withSources } from './shared/pixels/index.js';
import { EVENTUALLY_HELPER, symptom, unless } from './shared/playwright.js';
import { ELEMENT_HELPER, probeElements } from './shared/playwright-element.js';

type Value = Contained & { of: string; is?: string; contains?: string };

const optionsFor = (assertion: Value, snapshot: Snapshot): ResolveOptions => ({
  wholeLabel: true,
  allowDisabled: true,
  accept: assertion.in ? isIn(snapshot, assertion) : undefined,
});
const fieldsIn = (assertion: Value, snapshot: Snapshot): UiElement[] =>
  resolve(snapshot, assertion.of, optionsFor(assertion, snapshot));
const verbOf = ({ is, contains }: Value): string => `${contains ? 'contains' : 'is'} ${quoted(contains ?? is ?? '')}`;

const comparable = (text: string): string => text.normalize('NFC').replace(/\r\n?/g, '\n').replace(/\n$/, '');

function heldBy({ value, role, attachments, name, column }: UiElement, { of }: Value): string | undefined {
  // Named by its column, a cell holds its text. Named by that text, it holds nothing that could differ.
  const isByColumn =
    role === 'cell' && !!column && targetLabels(of).some((label) => normalize(label) === normalize(column));
  if (isByColumn) return value ?? name;
  // A field with nothing but a picture is not empty.
  if (attachments && !value?.trim()) return '\ufffc';
  return value ?? (categoryOf(role) === 'edit' ? '' : undefined);
}

function matches(assertion: Value, snapshot: Snapshot): boolean {
  const { is = '', contains } = assertion;
  const [element, other] = fieldsIn(assertion, snapshot);
  const held = element && !other && element.role !== 'password field' ? heldBy(element, assertion) : undefined;
  if (held === undefined) return false;
  return contains
    ? comparable(held).includes(comparable(contains))
    : !element?.valueCut && comparable(held) === comparable(is);
}

// A label is a text of the same name as its field, and holds no value.
const VALUE_ROLES = ROLES.filter(
  (role) => categoryOf(role) === 'edit' || ['dropdown', 'slider', 'progress bar'].includes(role),
);

export const value = defineAssertion({
  about: 'A field, dropdown or cell holds exactly this, or contains it.',
  needs: 'elements',
  fields: {
    of: phrase,
    in: container,
    is: asText(z.string()).optional(),
    contains: asText(z.string().min(1)).optional(),
    within,
  },
  fromFields(fields) {
    if ((fields.is === undefined) !== (fields.contains === undefined)) return fields;
    throw new Malformed('takes either is or contains. For an empty field write is: ""');
  },
  words: (assertion) => `of ${quoted(assertion.of)}${inWords(assertion)} ${verbOf(assertion)}`,
  sentence: (assertion) => `The value of ${quoted(assertion.of)}${inWords(assertion)} ${verbOf(assertion)}`,
  subjects: ({ of, is, contains }) => [...targetLabels(of), contains ?? is ?? ''].filter(Boolean),
  read(assertion, { snapshot }) {
    const elements = fieldsIn(assertion, snapshot);
    const value = elements.map((element) => heldBy(element, assertion) ?? '');
    return { holds: matches(assertion, snapshot), count: elements.length, value, elements };
  },
  evaluate: withSources(async (assertion, context) => {
    const { of, within } = assertion;
    const problem = await containerProblem(context, assertion);
    if (problem) return problem;
    const finds = (seen: Snapshot): boolean => matches(assertion, seen);
    const holders = (seen: Snapshot): UiElement[] => fieldsIn(assertion, seen);
    const subject = { text: of, texts: [], finds, holders, needsAll: true };
    const { given, snapshot, isFound, doubt, note } = await look(
      context,
      await waitUntil(context, within, finds),
      subject,
    );
    if (isFound) return PASSED;
    if (snapshot !== given && holders(snapshot).length === 0)
      return inconclusive(`The value of ${quote(of)} is not known${doubt ? `: ${doubt}.` : `. ${note}`}`);
    if (snapshot.gaps[0] && fieldsIn(assertion, snapshot).length === 0)
      return inconclusive(`${quote(of)} was not seen, but not all could be read.`);
    const element = findTarget(snapshot, of, optionsFor(assertion, snapshot));
    if (element.role === 'password field') return inconclusive('A password field is never read.');
    if (element.valueCut) return inconclusive(`The ${title(element)} holds too much to read whole.`);
    const held = heldBy(element, assertion);
    if (held !== undefined) return failed(`The ${title(element)} holds ${quote(clip(held, 300))}.`);
    // In a finding, that is a mistake of the claim and no fault of the app.
    return (context.claim ? inconclusive : failed)(
      `The ${title(element)} has no value. Check a text with text_visible, and a state with element_exists.`,
    );
  }),
  target: (assertion, snapshot) => ({
    descriptions: [assertion.of],
    elements: snapshot ? fieldsIn(assertion, snapshot) : [],
    roles: VALUE_ROLES,
  }),
  async readsAlike(assertion, { snapshot }, located) {
    const own = fieldsIn(assertion, snapshot).map((element) => comparable(heldBy(element, assertion) ?? ''));
    return (await probeElements(located)).every(({ value }, index) => value === own[index]);
  },
  playwright(assertion, writer) {
    const { of, is = '', contains, within } = assertion;
    const wanted = JSON.stringify(comparable(contains ?? is));
    const lines = [
      `const values = async () => (await readAll(${writer.targets()})).map(({ value }) => value);`,
      `const holds = await eventually(${within}, async () => (await values()).some((value) => ${contains ? `value.includes(${wanted})` : `value === ${wanted}`}));`,
      `expect(await values(), ${JSON.stringify(`Exactly one element has to match “${of}”.`)}).toHaveLength(1);`,
      ...unless('holds', writer.guard({ isFound: 'true' })),
      `expect((await values())[0], ${symptom(`“${of}” has another value`)}).${contains ? 'toContain' : 'toBe'}(${wanted});`,
    ];
    return { lines, helpers: [ELEMENT_HELPER, EVENTUALLY_HELPER] };
  },
});
