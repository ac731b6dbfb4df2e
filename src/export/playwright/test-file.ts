// A verified web finding as a Playwright test that fails while the symptom is there.
import { describeAction } from '../../actions/index.js';
import { NOTIFICATIONS_SCRIPT } from '../../actions/shared/permissions.js';
import { sentenceOf } from '../../assertions/index.js';
import type { PlaywrightCheck } from '../../assertions/shared/definition.js';
import { indented, SYMPTOM_KEYWORD } from '../../assertions/shared/playwright.js';
import type { Capabilities } from '../../drivers/capabilities.js';
import {
  type ActionStep,
  type AssertionStep,
  type Check,
  type CheckStep,
  isActionStep,
} from '../../ledger/receipts.js';
import type { Finding } from '../../ledger/records.js';
import { CREDENTIALS_VARIABLE } from '../../secrets/http-auth.js';
import { isHttpsOnLoopback } from '../../system/loopback.js';
import { capitalized } from '../../tree/text.js';
import {
  beginningAs,
  type ExportedTest,
  Inexpressible,
  Inputs,
  requireNoSetup,
  type StoredOptions,
} from '../exported-test.js';
import { ActionWriter, literal } from './actions.js';
import { AssertionForm } from './assertions.js';
import { withFault } from './fault.js';
import { BASE_HELPER, CLEAR_STORAGE_HELPER, LOGIN_HELPER } from './helpers.js';

/** The test gets this annotation once all of its steps have succeeded. */
export const STEPS_DONE = 'steps done';

const BASE_TIMEOUT_S = 60;
const STEP_TIMEOUT_S = 10;
const ANNOTATE = `test.info().annotations.push({ type: '${STEPS_DONE}' });`;
const WATCH = 'watch(() => page, (tab) => (page = tab));';
// A person's browser lets a page copy and paste after a click, but Chromium's headless shell refuses.
const ALLOW_COPY = "await page.context().grantPermissions(['clipboard-read', 'clipboard-write']).catch(() => {});";
const OPTIONAL_IMPORTS = {
  'type BrowserContext': /: BrowserContext\b/,
  'type Dialog': /: Dialog\b/,
  'type Frame': /\| Frame \|/,
  'type FrameLocator': /\| FrameLocator\b/,
  devices: /\(devices\)/,
};

/** Comments end at a line break, so none may be in one. */
const comment = (text: string): string => `// ${text.replace(/[\r\n\u2028\u2029]/g, ' ')}`;

class TestFile {
  readonly inputs: Inputs;
  readonly helpers = new Set([BASE_HELPER]);
  private readonly writer: ActionWriter;
  private readonly forms = new Map<AssertionStep, PlaywrightCheck>();
  private readonly setup: string[];

  constructor(
    private readonly check: Check,
    private readonly supports: Capabilities,
    origin: string,
  ) {
    const { steps, should } = check;
    const watchContext = (): string[] => [WATCH, ...this.setup.filter((line) => !/^(?:const|let) /.test(line))];
    this.inputs = new Inputs(steps);
    this.writer = new ActionWriter(origin, this.inputs, this.helpers, watchContext);
    for (const [index, step] of [...steps, ...should].entries()) {
      if (isActionStep(step)) continue;
      const form = this.explained(step, () => new AssertionForm(check, step, index, this.writer).write());
      this.forms.set(step, form);
      for (const helper of form.helpers ?? []) this.helpers.add(helper);
    }
    // Assertions of one kind share their setup.
    const blocks = new Map([...this.forms.values()].map(({ setup = [] }) => [setup.join('\n'), setup]));
    const notifies = (check.options as StoredOptions | undefined)?.permissions?.includes('notifications');
    const grants = [
      ALLOW_COPY,
      ...(notifies ? [`await page.context().addInitScript(${literal(NOTIFICATIONS_SCRIPT)});`] : []),
    ];
    this.setup = [...grants, ...[...blocks.values()].flat()];
  }

  body(start: string): string[] {
    const { steps, should } = this.check;
    const linesOf = (step: CheckStep, index: number): string[] => [
      '',
      ...(isActionStep(step) ? this.action(step, index) : this.precondition(step)),
    ];
    const actions = [...this.writer.goto(start), ...withFault(steps, linesOf, this.writer)];
    const blocks = (runsAlways: boolean): string[] =>
      should
        .filter((step) => !!this.forms.get(step)?.runsAlways === runsAlways)
        .flatMap((step) => ['', ...this.block('Expected', step)]);
    const [always, then] = [blocks(true), blocks(false)];
    const main = [...actions, '', ANNOTATE, ...then];
    return [
      `test.setTimeout(${(BASE_TIMEOUT_S + STEP_TIMEOUT_S * (steps.length + should.length)) * 1000});`,
      WATCH,
      ...this.setup,
      ...(always.length > 0
        ? ['try {', ...indented(main), '} finally {', ...indented([ANNOTATE, ...always]), '}']
        : main),
    ];
  }

  private action(step: ActionStep, index: number): string[] {
    const { steps, clearStorage } = this.check;
    const followsDone = index > 0 && index === steps.findLastIndex((one) => isActionStep(one) && one.isDone) + 1;
    const clears = clearStorage && followsDone;
    const isFreshStart = followsDone || step.action.kind === 'relaunch';
    const resets = new Set([...this.forms.values()].flatMap(({ reset = [] }) => (isFreshStart ? reset : [])));
    if (clears) this.helpers.add(CLEAR_STORAGE_HELPER);
    return [
      comment(capitalized(this.wordsFor(step))),
      ...(clears ? [...this.writer.beforeLeaving(), 'await clearStorage(page);'] : []),
      ...(resets.size > 0 ? [...this.writer.beforeLeaving(), ...resets] : []),
      ...this.explained(step, () => this.writer.step(step)),
    ];
  }

  private precondition(step: AssertionStep): string[] {
    return this.block('Precondition', step).map((line) =>
      line.replaceAll(`, "${SYMPTOM_KEYWORD} `, ', "A precondition does not hold: '),
    );
  }

  private block(heading: string, step: AssertionStep): string[] {
    return [comment(`${heading}: ${this.wordsFor(step)}`), '{', ...indented(this.forms.get(step)?.lines ?? []), '}'];
  }

  private wordsFor(step: CheckStep): string {
    return isActionStep(step) ? describeAction(step.action, this.supports) : sentenceOf(step.assertion);
  }

  private explained<T>(step: CheckStep, write: () => T): T {
    try {
      return write();
    } catch (error) {
      throw error instanceof Inexpressible ? new Inexpressible(`at “${this.wordsFor(step)}”, ${error.message}`) : error;
    }
  }
}

export function playwrightTest({ id, title }: Finding, check: Check, supports: Capabilities): ExportedTest {
  const start = check.start && 'url' in check.start ? check.start.url : check.url;
  if (!supports.urls || !start) throw new Inexpressible(`Playwright does not drive ${supports.noun}`);
  requireNoSetup(check);
  const { origin } = new URL(check.url ?? start);
  const { user, httpCredentials, ...options } = (check.options ?? {}) as StoredOptions;
  const file = new TestFile({ ...check, steps: [...beginningAs(user), ...check.steps] }, supports, origin);
  if (httpCredentials) file.helpers.add(LOGIN_HELPER);
  const use = { ...options, ...(isHttpsOnLoopback(origin) && { ignoreHTTPSErrors: true }), actionTimeout: 10_000 };
  const body = indented(file.body(start)).join('\n');
  const helpers = [...file.helpers].join('\n');
  const optional = Object.entries(OPTIONAL_IMPORTS).flatMap(([name, use]) => (use.test(helpers) ? name : []));
  const names = [...optional, 'expect', 'type Locator', 'type Page', 'type Request', 'test'];
  const source = `// Exported by Argus from the finding ${id}. It fails while the symptom is there.
${helpers.includes('readFileSync(') ? "import { readFileSync } from 'node:fs';\n" : ''}import { ${names.join(', ')} } from '@playwright/test';

const BASE_URL = process.env.ARGUS_BASE_URL ?? ${literal(origin === 'null' ? start : origin)};

test.use(${literal(use)});${httpCredentials ? '\ntest.use({ httpCredentials: httpCredentials() });' : ''}

test(${literal(title)}, async ({ page }) => {
${body}
});

${helpers}`;
  return { source, inputs: [...file.inputs.names, ...(httpCredentials ? [CREDENTIALS_VARIABLE] : [])] };
}
