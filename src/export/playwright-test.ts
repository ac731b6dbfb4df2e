// A verified web finding as a Playwright test that fails while the symptom is there.

import { definitionOf as actionOf } from '../actions/index.js';
import type { PlaywrightWriter } from '../actions/shared/definition.js';
import type { Locator, RecordedInput } from '../actions/shared/recorded-input.js';
import { definitionOf as assertionOf, describeAssertion } from '../assertions/index.js';
import { isFreshlyTyped } from '../assertions/shared/text.js';
import { SAVE_GRACE_MS } from '../drivers/driver.js';
import { type ActionStep, type AssertionStep, type Check, isActionStep } from '../ledger/receipts.js';
import type { Finding } from '../ledger/records.js';
import { inputName, needsInput } from '../secrets/inputs.js';
import { PLACEHOLDER } from '../secrets/redaction.js';

export interface ExportedTest {
  source: string;
  /** The steps that have to be written by hand. */
  manual: string[];
  /** The variables that it reads secrets from. */
  inputs: string[];
}

/** JSON is a JavaScript literal, whatever the text. */
const literal = (value: unknown): string => JSON.stringify(value);

const INPUT_HELPER = `function input(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(\`Set \${name}: it is a secret that was typed, and is not in this file.\`);
  return value;
}
`;

class Writer implements PlaywrightWriter {
  readonly manual: string[] = [];
  inputs = 0;
  private hasUnsavedInput = false;
  private current: RecordedInput[] = [];

  constructor(private readonly origin: string) {}

  text(value: string): string {
    const pieces = value
      .split(PLACEHOLDER)
      .flatMap((piece, index) => [
        ...(index > 0 ? [`input('${inputName(++this.inputs)}')`] : []),
        ...(piece ? [literal(piece)] : []),
      ]);
    return pieces.join(' + ') || "''";
  }

  goto(url: string): string[] {
    const wait = this.hasUnsavedInput
      ? ['// Time for a delayed save.', `await page.waitForTimeout(${SAVE_GRACE_MS});`]
      : [];
    this.hasUnsavedInput = false;
    const isOwn = url.startsWith(`${this.origin}/`) || !URL.canParse(url);
    return [...wait, `response = await open(page, ${this.text(isOwn ? url.replace(this.origin, '') : url)});`];
  }

  recorded(): string[] | undefined {
    return this.current.length > 0 ? this.current.flatMap((input) => this.input(input)) : undefined;
  }

  step({ action, inputs = [] }: ActionStep): string[] {
    const { loads, playwright } = actionOf(action);
    this.current = inputs;
    this.hasUnsavedInput ||= !loads;
    const answer = action.promptText ? this.text(action.promptText) : 'dialog.defaultValue()';
    const accepts = action.acceptDialog && !loads ? [`page.once('dialog', (dialog) => dialog.accept(${answer}));`] : [];
    const lines = playwright?.(action, this);
    if (!lines)
      this.manual.push(`${action.kind.replace('_', ' ')}${'target' in action ? ` ${literal(action.target)}` : ''}`);
    return [...accepts, ...(lines ?? [])];
  }

  private input({ verb, locator, value = '', button = 'left', count = 1 }: RecordedInput): string[] {
    if (verb === 'press' && locator === undefined) return [`await page.keyboard.press(${this.text(value)});`];
    if (!locator || needsInput(locator)) {
      this.manual.push(`${verb} an element that no locator reaches`);
      return [];
    }
    // A row may show its controls only under the pointer.
    const hover = locator.row && verb === 'click' ? [`await ${scopeOf(locator)}.hover();`] : [];
    const options = { ...(button !== 'left' && { button }), ...(count !== 1 && { clickCount: count }) };
    const calls: Record<RecordedInput['verb'], () => string[]> = {
      click: () => [
        count === 2 && button === 'left'
          ? 'dblclick()'
          : `click(${Object.keys(options).length > 0 ? literal(options) : ''})`,
      ],
      fill: () => [`fill(${this.text(value)})`],
      keys: () => ["press('ControlOrMeta+a')", `pressSequentially(${this.text(value)})`],
      select: () => [`selectOption({ label: ${literal(value)} })`],
      hover: () => ['hover()'],
      press: () => [`press(${this.text(value)})`],
    };
    return [...hover, ...calls[verb]().map((call) => `await ${locatorCode(locator)}.${call};`)];
  }
}

function scopeOf({ frames = [], row }: Locator): string {
  const root = `page${frames.map((selector) => `.locator(${literal(selector)}).contentFrame()`).join('')}`;
  return row
    ? `${root}.locator(${literal(row.selector)}).filter({ has: ${root}.getByText(${literal(row.text)}, { exact: true }) })`
    : root;
}

function locatorCode(locator: Locator): string {
  const { by, name, nth } = locator;
  const value = literal(locator.value);
  const call = {
    testId: `getByTestId(${value})`,
    role: `getByRole(${value}, { name: ${literal(name)}, exact: true })`,
    label: `getByLabel(${value}, { exact: true })`,
    placeholder: `getByPlaceholder(${value}, { exact: true })`,
    text: `getByText(${value}, { exact: true })`,
    css: `locator(${value})`,
  }[by];
  return `${scopeOf(locator)}.${call}${by === 'role' ? '' : '.filter({ visible: true })'}${nth === undefined ? '' : `.nth(${nth})`}`;
}

export function playwrightTest({ id, title }: Finding, check: Check): ExportedTest {
  const { url = '', start, options } = check;
  const { assertion, views = [] } = check.should[0] as AssertionStep;
  const { origin } = new URL(url);
  const writer = new Writer(origin);
  const { manual } = writer;
  const steps = check.steps.filter(isActionStep);
  if (steps.length < check.steps.length || check.should.length > 1) manual.push('its other assertions');
  manual.push(...check.setup.map((tool) => `set up what ${tool} did`));
  const clearStorage = [
    `await page.waitForTimeout(${SAVE_GRACE_MS});`,
    'await page.evaluate(() => [localStorage, sessionStorage].forEach((store) => store.clear()));',
  ];
  const actions = [
    ...writer.goto(start && 'url' in start ? start.url : url),
    ...steps.flatMap((step, index) => [
      ...(check.clearStorage && steps[index - 1]?.isDone && !step.isDone ? clearStorage : []),
      ...writer.step(step),
    ]),
  ];
  const written = assertionOf(assertion).playwright?.(assertion, {
    isAfterLoad: !(
      'text' in assertion &&
      isFreshlyTyped(
        assertion.text,
        steps.map(({ action }) => action),
      )
    ),
    warnings: [...check.knownWarnings, ...views.flatMap(({ warnings }) => warnings)],
  });
  const { lines = [], setup = [], helpers = [], runsAlways } = written ?? {};
  if (!written) manual.push(`the assertion ${describeAssertion(assertion)}`);
  // The placeholder never shows, so a test that looked for it would pass.
  if (needsInput(assertion)) manual.push('the assertion, whose text holds a secret');
  const indented = (block: string[]): string[] => block.map((line) => `  ${line}`);
  const body = [
    // Comments end at a line break, so none may be in one.
    ...manual.map((step) => `// TODO(argus): ${step.replace(/[\r\n\u2028\u2029]/g, ' ')}`),
    ...(manual.length > 0 ? ["throw new Error('Write the steps marked TODO(argus), then remove this line.');"] : []),
    'test.setTimeout(60_000);',
    'let response: Response | null;',
    ...setup,
    ...(runsAlways
      ? ['try {', ...indented(actions), '} finally {', ...indented(lines), '}']
      : [...actions, '', ...lines]),
  ];
  const source = `// Exported by Argus from the finding ${id}. It fails while the symptom is there.
import { expect, type Page, type Response, test } from '@playwright/test';

const BASE_URL = process.env.ARGUS_BASE_URL ?? ${literal(origin === 'null' ? url : origin)};

test.use(${literal({ ...options, actionTimeout: 10_000 })});

test(${literal(title)}, async ({ page }) => {
${body.map((line) => line && `  ${line}`).join('\n')}
});

/** A real load, even where only the fragment differs. */
async function open(page: Page, path: string): Promise<Response | null> {
  return (await page.goto(new URL(path, BASE_URL).href)) ?? page.reload();
}

${[...(writer.inputs > 0 ? [INPUT_HELPER] : []), ...helpers].join('\n')}`;
  return { source, manual, inputs: Array.from({ length: writer.inputs }, (_, index) => inputName(index + 1)) };
}
