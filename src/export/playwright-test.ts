// A verified web finding as a Playwright test that fails while the symptom is there.

import type { Locator, RecordedInput } from '../actions/shared/recorded-input.js';
import { inputName, needsInput } from '../actions/shared/secrets.js';
import { SAVE_GRACE_MS } from '../drivers/stage.js';
import type { Check, ScriptStep } from '../ledger/receipts.js';
import type { Finding } from '../ledger/records.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import { phrasePattern } from '../tree/visible-text.js';

export const SYMPTOM_MARK = 'SYMPTOM:';

/** JSON is a JavaScript literal, whatever the text. */
const literal = (value: unknown): string => JSON.stringify(value);

const FOLD_HELPER = `/** The form in which Argus compares texts. */
function folded(text: string): string {
  return text.replace(/\\p{Default_Ignorable_Code_Point}/gu, '').normalize('NFKC').toLowerCase()
    .replace(/[‘’‚‛\`"“”„«»]/g, "'").replace(/[‐‑‒–—−]/g, '-').replace(/\\s+/g, ' ');
}
`;

const HELPERS = `/** All text that shows, in every frame and open shadow root. */
async function visibleText(page: Page, withFields: boolean): Promise<string> {
  const read = (fields: boolean): string => {
    const textOf = (node: Node): string => {
      if (node instanceof Text) return node.parentElement?.checkVisibility({ visibilityProperty: true }) === false ? '' : node.data;
      if (!(node instanceof Element)) return '';
      const { display, opacity, overflow } = getComputedStyle(node);
      const { width, height, right } = node.getBoundingClientRect();
      if (display === 'none' || opacity === '0' || right + scrollX < 0 || (overflow !== 'visible' && Math.min(width, height) <= 1 && node !== document.body)) return '';
      if (node instanceof HTMLSelectElement) return \` \${node.selectedOptions[0]?.label ?? ''} \`;
      if (node instanceof HTMLInputElement && /^(button|submit|reset)$/.test(node.type)) return \` \${node.value} \`;
      if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) return fields && !/^(password|checkbox|radio)$/.test(node.type) ? \` \${node.value} \` : ' ';
      const children = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : [...(node.shadowRoot ?? node).childNodes];
      const isShut = node instanceof HTMLDetailsElement && !node.open;
      const text = children.filter((child) => !isShut || child.nodeName === 'SUMMARY').map(textOf).join('');
      return display === 'inline' && node.localName !== 'br' ? text : \` \${text} \`;
    };
    return textOf(document.documentElement);
  };
  const texts = await Promise.all(page.frames().map((frame) => frame.evaluate(read, withFields).catch(() => '')));
  return folded(texts.join(' '));
}

/** Waits up to five seconds for a text, scrolling on to bring out what loads late. */
async function shows(page: Page, pattern: RegExp, withFields: boolean): Promise<boolean> {
  for (const end = Date.now() + 5000; Date.now() < end; await page.waitForTimeout(100)) {
    if (pattern.test(await visibleText(page, withFields))) return true;
    await page.evaluate(() => document.querySelectorAll('*').forEach((pane) => pane.scrollBy(0, Math.min(pane.clientHeight, innerHeight) * 0.9)));
  }
  return false;
}
`;

const ERROR_LISTENERS = [
  'const errors: string[] = [];',
  "page.context().on('weberror', (event) => errors.push([event.error().name, event.error().message].join(': ')));",
  "page.context().on('console', (message) => /^(error|assert)$/.test(message.type()) && !message.text().startsWith('Failed to load resource') && errors.push(message.text()));",
  "page.context().on('response', (answer) => answer.status() >= 400 && !answer.url().endsWith('/favicon.ico') && errors.push([answer.status(), answer.request().method(), answer.url()].join(' ')));",
  "page.context().on('requestfailed', (request) => request.failure()?.errorText !== 'net::ERR_ABORTED' && errors.push([request.failure()?.errorText, request.method(), request.url()].join(' ')));",
];

const INPUT_HELPER = `function input(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(\`Set \${name}: it is a secret that was typed, and is not in this file.\`);
  return value;
}
`;

class Writer {
  readonly lines: string[] = [];
  readonly manual: string[] = [];
  inputs = 0;
  private hasUnsavedInput = false;

  constructor(private readonly origin: string) {}

  /** A string, with each secret read from the environment. */
  text(value: string): string {
    const pieces = value
      .split(PLACEHOLDER)
      .flatMap((piece, index) => [
        ...(index > 0 ? [`input('${inputName(++this.inputs)}')`] : []),
        ...(piece ? [literal(piece)] : []),
      ]);
    return pieces.join(' + ') || "''";
  }

  goto(url: string): void {
    if (this.hasUnsavedInput)
      this.lines.push('// A save that was put off gets time to land.', `await page.waitForTimeout(${SAVE_GRACE_MS});`);
    this.hasUnsavedInput = false;
    const isOwn = url.startsWith(`${this.origin}/`) || !URL.canParse(url);
    this.lines.push(`response = await open(page, ${this.text(isOwn ? url.replace(this.origin, '') : url)});`);
  }

  step({ move, touches = [] }: ScriptStep): void {
    if (move.kind === 'navigate') return void this.goto(move.url);
    this.hasUnsavedInput = true;
    const accepts = 'acceptDialog' in move && move.acceptDialog;
    if (accepts)
      this.lines.push(
        `page.once('dialog', (dialog) => dialog.accept(${move.promptText ? this.text(move.promptText) : 'dialog.defaultValue()'}));`,
      );
    const simple = this.untargeted(move);
    if (simple) this.lines.push(...simple);
    else if (touches.length === 0 || ['upload', 'drop', 'drag_onto'].includes(move.kind))
      this.manual.push(`${move.kind.replace('_', ' ')}${'target' in move ? ` ${literal(move.target)}` : ''}`);
    else for (const touch of touches) this.touch(touch);
  }

  private untargeted(move: ScriptStep['move']): string[] | undefined {
    switch (move.kind) {
      case 'back':
        return ['response = await page.goBack();'];
      case 'resize':
        return [`await page.setViewportSize(${literal({ width: move.width, height: move.height })});`];
      case 'media':
        return [
          `await page.emulateMedia(${literal({ colorScheme: move.colorScheme, reducedMotion: move.reducedMotion })});`,
        ];
      case 'scroll':
        return move.target
          ? undefined
          : [`await page.mouse.wheel(0, ${(move.direction === 'up' ? -100 : 100) * move.amount});`];
      case 'click_at':
        return [
          `await page.mouse.click(${move.at.x}, ${move.at.y}, ${literal({ button: move.button, clickCount: move.count, delay: move.holdMs })});`,
        ];
      case 'hover_at':
        return [`await page.mouse.move(${move.at.x}, ${move.at.y});`];
      case 'type_at':
        return [
          `await page.mouse.click(${move.at.x}, ${move.at.y});`,
          `await page.keyboard.type(${this.text(move.text)});`,
        ];
      case 'drag':
        return [
          `await page.mouse.move(${move.from.x}, ${move.from.y});`,
          'await page.mouse.down();',
          `await page.mouse.move(${move.to.x}, ${move.to.y}, { steps: 8 });`,
          'await page.mouse.up();',
        ];
      default:
        return undefined;
    }
  }

  private touch({ verb, locator, value = '', button = 'left', count = 1 }: RecordedInput): void {
    if (verb === 'press' && locator === undefined)
      return void this.lines.push(`await page.keyboard.press(${this.text(value)});`);
    if (!locator || JSON.stringify(locator).includes(PLACEHOLDER))
      return void this.manual.push(`${verb} an element that no locator reaches`);
    const [scope, element] = [scopeOf(locator), locatorCode(locator)];
    // A row may show its controls only under the pointer.
    if (locator.row && verb === 'click') this.lines.push(`await ${scope}.hover();`);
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
    this.lines.push(...calls[verb]().map((call) => `await ${element}.${call};`));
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

const pattern = (text: string): string => `new RegExp(${literal(phrasePattern(text).source)}, 'u')`;

function assertion({ symptom, method, script, views, harmless }: Check): string[] {
  if (symptom.kind === 'status')
    return [
      `expect(response?.status(), ${literal(`${SYMPTOM_MARK} the page answers HTTP ${symptom.status}`)}).not.toBe(${symptom.status});`,
    ];
  if (symptom.kind === 'error')
    return [
      'await page.waitForTimeout(3000);',
      `expect(errors.filter((text) => ${pattern(symptom.message)}.test(folded(text))), ${literal(`${SYMPTOM_MARK} the page logs “${symptom.message}”`)}).toEqual([]);`,
    ];
  if (!('text' in symptom))
    return [
      '// A hang may set in a moment after its cause.',
      'await new Promise((later) => setTimeout(later, 3000));',
      'const answers = await Promise.race([page.evaluate(() => true), new Promise((late) => setTimeout(late, 6000, false))]);',
      `expect(answers, ${literal(`${SYMPTOM_MARK} the page hangs`)}).toBe(true);`,
    ];
  const withFields = method === 'load' || script?.steps.at(-1)?.move.kind === 'navigate';
  const asksToSignIn = [...harmless, ...views.flatMap((view) => view.harmless)].includes('a sign-in form');
  const message = literal(`${SYMPTOM_MARK} “${symptom.text}” is ${symptom.kind}`);
  return [
    "await page.waitForLoadState('networkidle', { timeout: 3000 }).catch(() => {});",
    `const isThere = await shows(page, ${pattern(symptom.text)}, ${withFields});`,
    'if (!isThere) {',
    '  // An error page or a sign-in form lacks the text too, and proves nothing.',
    "  expect(response?.status() ?? 200, 'The page answered with an error.').toBeLessThan(400);",
    ...(asksToSignIn
      ? []
      : [
          "  await expect(page.locator('input[type=password]:visible:not(:is(header, footer, nav, aside) *)'), 'The page asks to sign in.').toHaveCount(0);",
        ]),
    ...(symptom.anchor
      ? [
          `  expect(await shows(page, ${pattern(symptom.anchor)}, true), 'This is not the view that the text belongs in.').toBe(true);`,
        ]
      : []),
    '}',
    `expect(isThere, ${message}).toBe(${symptom.kind === 'absent'});`,
  ];
}

export function playwrightTest(
  { id, title }: Finding,
  check: Check,
): { source: string; manual: string[]; inputs: string[] } {
  const { script, url = '', method, lead } = check;
  const { origin } = new URL(url);
  const writer = new Writer(origin);
  const steps = script?.steps ?? [];
  writer.manual.push(...(script?.setup ?? []).map((tool) => `set up what ${tool} did`));
  if (steps.length > 0 && script && 'url' in script.start) writer.goto(script.start.url);
  for (const step of steps) writer.step(step);
  if (method === 'load' && check.clearStorage && steps.length > 0)
    writer.lines.push(
      `await page.waitForTimeout(${SAVE_GRACE_MS});`,
      'await page.evaluate(() => [localStorage, sessionStorage].forEach((store) => store.clear()));',
    );
  if (method === 'load') writer.goto(url);
  for (const move of lead) writer.step({ move });

  const { manual } = writer;
  // The placeholder never shows, so a test that looked for it would pass.
  if (needsInput(check.symptom)) manual.push('the assertion, whose text holds a secret');
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  // A step into a frozen page times out, and it is the hang that has to be reported.
  const stepsAndAssertion =
    check.symptom.kind === 'hang'
      ? ['try {', ...indented(writer.lines), '} finally {', ...indented(assertion(check)), '}']
      : [...writer.lines, '', ...assertion(check)];
  const body = [
    // Comments end at a line break, so none may be in one.
    ...manual.map((step) => `// TODO(argus): ${step.replace(/[\r\n\u2028\u2029]/g, ' ')}`),
    ...(manual.length > 0 ? ["throw new Error('Write the steps marked TODO(argus), then remove this line.');"] : []),
    'test.setTimeout(60_000);',
    'let response: Response | null;',
    ...(check.symptom.kind === 'error' ? ERROR_LISTENERS : []),
    ...stepsAndAssertion,
  ];
  const source = `// Exported by Argus from the finding ${id}. It fails while the symptom is there.
import { expect, type Page, type Response, test } from '@playwright/test';

const BASE_URL = process.env.ARGUS_BASE_URL ?? ${literal(origin === 'null' ? url : origin)};

test.use(${literal({ ...script?.options, actionTimeout: 10_000 })});

test(${literal(title)}, async ({ page }) => {
${body.map((line) => line && `  ${line}`).join('\n')}
});

/** A real load, even where only the fragment differs. */
async function open(page: Page, path: string): Promise<Response | null> {
  return (await page.goto(new URL(path, BASE_URL).href)) ?? page.reload();
}

${[writer.inputs > 0 && INPUT_HELPER, ('text' in check.symptom || check.symptom.kind === 'error') && FOLD_HELPER, 'text' in check.symptom && HELPERS].filter(Boolean).join('\n')}`;
  return { source, manual, inputs: Array.from({ length: writer.inputs }, (_, index) => inputName(index + 1)) };
}
