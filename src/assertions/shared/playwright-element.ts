// How an exported test reads the states and values of elements.

import { typed } from '../../locator/chain.js';
import { outlineSuffixOf } from '../../locator/grammar.js';
import type { Snapshot, UiElement } from '../../tree/element.js';
import type { AssertionWriter, Located, Moment, PlaywrightCheck, Target } from './definition.js';
import { type CheckedState, type ElementAssertion, isAsDescribed, matching, rolesOf, wantedBy } from './element.js';
import { appears, SEARCH_HELPERS, stays, symptom, unless } from './playwright.js';

const READ_ELEMENT = `function readElement(node /*: Element */) {
  const element = node.closest('label')?.control ?? node.closest('button, a[href], summary, [role=button], [role=tab], [role=option]') ?? node;
  const is = (selector /*: string */) => element.matches(selector);
  const states = Object.entries({
    checked: is('input:checked:not(:indeterminate), [aria-checked=true]:not(input), [aria-pressed=true]'),
    unchecked: is('[type=checkbox]:not(:checked, :indeterminate), [type=radio]:not(:checked), [aria-checked=false]:not(input), [aria-pressed=false]'),
    mixed: is('[type=checkbox]:indeterminate, [aria-checked=mixed], [aria-pressed=mixed]'),
    selected: is('[aria-selected=true], [aria-current]:not([aria-current=false]), a.selected, a.active'),
    expanded: is('[aria-expanded=true], [open] > summary'),
    collapsed: is('[aria-expanded=false], :not([open]) > summary'),
    'read-only': is('input[readonly], textarea[readonly], [aria-readonly=true]'),
    invalid: is(':user-invalid, [aria-invalid=true]'),
    disabled: is(':disabled, [aria-disabled=true], [aria-disabled=true] *'),
    enabled: !is(':disabled, [aria-disabled=true], [aria-disabled=true] *'),
    focused: is(':focus'),
    modal: is(':modal, [aria-modal=true]'),
  }).flatMap(([state, holds]) => (holds ? [state] : []));
  let value = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  if (element instanceof HTMLSelectElement) value = [...element.selectedOptions].map(({ label }) => label).join(', ');
  else if (element instanceof HTMLInputElement && element.files) value = [...element.files].map(({ name }) => name).join(', ');
  else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) value = is('[type=password]') ? '' : element.value;
  else if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) value ??= String(element.value);
  else if (element instanceof HTMLElement) value ??= element.innerText.replace(/\\n\\n/g, '\\n').replace(/\\u00a0/g, ' ');
  return { states, value: (value ?? '').normalize('NFC').replace(/\\r\\n?/g, '\\n').replace(/\\n$/, '') };
}`;

export const ELEMENT_HELPER = `/** Runs in the page. An element's states and value. */
${typed(READ_ELEMENT)}

async function readAll(locators: Locator | Locator[]): Promise<{ states: string[]; value: string }[]> {
  const all = await Promise.all([locators].flat().map((locator) => locator.all()));
  return Promise.all(all.flat().map((one) => one.evaluate(readElement, undefined, { timeout: 2000 })));
}
`;

interface Reading {
  states: string[];
  value: string;
}

/** What `readAll` gives in a test. */
export const probeElements = ({ probe, target }: Located): Promise<Reading[]> =>
  target ? probe.evaluate<Reading>(target, READ_ELEMENT) : Promise.resolve([]);

interface Wanted {
  states: CheckedState[];
  value?: string;
  /** An outline cuts a long value. */
  start?: string;
}

function wanted(description: string, state?: CheckedState): Wanted {
  const { states, value } = wantedBy(description);
  const start = value && /^(.+)…$/s.exec(value)?.[1];
  return { states: state ? [...states, state] : states, ...(start ? { start } : { value }) };
}

/** An expression for how many of the assertion's elements are in the states, and hold the value, that it asks for. */
export function countCode(writer: AssertionWriter, description: string, state?: CheckedState): string {
  const { states, value, start } = wanted(description, state);
  const tests = [
    ...states.map((one) => `one.states.includes('${one}')`),
    ...(value === undefined ? [] : [`one.value === ${JSON.stringify(value)}`]),
    ...(start ? [`one.value.startsWith(${JSON.stringify(start)})`] : []),
  ];
  return `(await readAll(${writer.targets()}))${tests.length > 0 ? `.filter((one) => ${tests.join(' && ')})` : ''}.length`;
}

/** Whether `countCode` comes to what Argus counted. */
export async function countsAlike(
  elements: UiElement[],
  located: Located,
  description: string,
  state?: CheckedState,
): Promise<boolean> {
  if (!state && !outlineSuffixOf(description).suffix) return true;
  const { states, value, start = '' } = wanted(description, state);
  const fitting = (await probeElements(located)).filter(
    (one) =>
      states.every((own) => one.states.includes(own)) &&
      (value === undefined || one.value === value) &&
      one.value.startsWith(start),
  );
  return fitting.length === elements.filter((element) => isAsDescribed(element, description, state)).length;
}

/** The parts of a definition that element_exists and element_absent share. */
export const exportedElement = (shouldExist: boolean) => ({
  target: (assertion: ElementAssertion, snapshot?: Snapshot): Target => ({
    descriptions: [assertion.name],
    elements: snapshot ? matching(assertion, snapshot) : [],
    roles: assertion.control_type ? rolesOf(assertion.control_type) : undefined,
  }),
  readsAlike: (assertion: ElementAssertion, { snapshot }: Moment, located: Located): Promise<boolean> =>
    countsAlike(matching(assertion, snapshot), located, assertion.name, assertion.state),
  playwright({ name, state, within }: ElementAssertion, writer: AssertionWriter): PlaywrightCheck {
    const lines = [
      `const finds = async () => ${countCode(writer, name, state)} > 0;`,
      `const isThere = ${shouldExist ? appears(within) : stays(within)};`,
      ...(shouldExist ? unless('isThere', writer.guard({ isFailing: true })) : writer.guard({ isFound: 'isThere' })),
      `expect(isThere, ${symptom(`“${name}” is ${shouldExist ? 'not ' : ''}${state ?? 'there'}`)}).toBe(${shouldExist});`,
    ];
    return { lines, helpers: [ELEMENT_HELPER, ...SEARCH_HELPERS] };
  },
});
