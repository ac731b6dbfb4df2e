// The actions of an exported Playwright test.
import { definitionOf } from '../../actions/index.js';
import type { PlaywrightWriter } from '../../actions/shared/definition.js';
import { appendTo, clickOn, pasteInto } from '../../actions/shared/playwright.js';
import { callsOf, type Locator, type RecordedInput, rowCalls } from '../../actions/shared/recorded-input.js';
import { EVENTUALLY_HELPER, indented } from '../../assertions/shared/playwright.js';
import { SAVE_GRACE_MS } from '../../drivers/driver.js';
import type { ActionStep } from '../../ledger/receipts.js';
import { type Chain, codeOf } from '../../locator/chain.js';
import { compile } from '../../locator/compile.js';
import { needsInput } from '../../secrets/inputs.js';
import { PLACEHOLDER } from '../../secrets/redaction.js';
import type { Point } from '../../tree/geometry.js';
import type { Role } from '../../tree/roles.js';
import { Inexpressible, type Inputs, secretsIn } from '../exported-test.js';
import { DIALOG_HELPER, INPUT_HELPER, SCROLL_HELPER, SLIDE_HELPER } from './helpers.js';

const TAB_TIMEOUT_S = 5;

const PREFER_HELPER = `/** A name means a control before it means a text. */
async function preferControl(all: Locator): Promise<Locator> {
  await all.first().waitFor();
  const controls = 'a[href], button, input, select, textarea, summary, [role]';
  const among = all.and(all.page().locator(\`:is(\${controls}), :is(a[href], button) *\`));
  return (await among.count()) > 0 ? among : all;
}
`;

const CLOSING_HELPER = `
/** A click that closes its own tab may do so before Playwright hears that it was delivered. */
function unlessClosedByClick(error: Error) {
  if (!/has been closed.*performing (?:dbl)?click action/s.test(error.message)) throw error;
}
`;

/** JSON is a JavaScript literal, whatever the text. */
export const literal = (value: unknown): string => JSON.stringify(value);

export class ActionWriter implements PlaywrightWriter {
  private hasUnsavedInput = false;
  private tabs = 1;
  private current: RecordedInput[] = [];
  /** The secrets that the step under way has yet to type. */
  private secretsLeft = 0;

  constructor(
    private readonly origin: string,
    private readonly inputs: Inputs,
    private readonly helpers: Set<string>,
    readonly watchContext: () => string[],
  ) {}

  use(helper: string): void {
    this.helpers.add(helper);
  }

  text(value: string): string {
    const [first = '', ...rest] = value.split(PLACEHOLDER);
    const pieces = rest.flatMap((piece) => {
      this.use(INPUT_HELPER);
      const name = this.secretsLeft-- > 0 ? this.inputs.nextTyped() : this.inputs.nextOther();
      return [`input('${name}')`, piece && literal(piece)];
    });
    return [first && literal(first), ...pieces].filter(Boolean).join(' + ') || "''";
  }

  beforeLeaving(): string[] {
    const wait = this.hasUnsavedInput ? [`await sleep(${SAVE_GRACE_MS}); // Time for a delayed save.`] : [];
    this.hasUnsavedInput = false;
    return wait;
  }

  goto(url?: string): string[] {
    const own = url?.startsWith(`${this.origin}/`) && !url.startsWith(`${this.origin}//`);
    const address = url === undefined ? 'page.url()' : this.text(own ? url.slice(this.origin.length) : url);
    // A path without a slash in front is relative to the present page.
    const isRelative = url !== undefined && !url.startsWith('/') && !URL.canParse(url);
    return [
      ...this.beforeLeaving(),
      `await open(page, ${isRelative ? `new URL(${address}, page.url()).href` : address});`,
    ];
  }

  recorded(): string[] | undefined {
    const secrets = this.current.flatMap(({ value = '' }) => value.split(PLACEHOLDER).slice(1)).length;
    // The inputs may hold a secret that the action does not, or hold it in pieces.
    if (this.current.length === 0 || secrets !== this.secretsLeft) return undefined;
    return this.current.flatMap((input) => this.input(input));
  }

  locator(description: string, { nth = 0, roles }: { nth?: number; roles?: readonly Role[] } = {}): string {
    const input = this.current[nth];
    if (input?.verb === 'aim' || (input?.verb === 'click' && this.current.length === 1))
      return this.code(chainOf(input.locator));
    const calls = compile(description, [], roles);
    if (calls.length === 0 || needsInput(description)) throw new Inexpressible('no locator stands for its description');
    if (!roles) this.use(PREFER_HELPER);
    return roles ? this.code({ calls }) : `(await preferControl(${this.code({ calls })}))`;
  }

  offset(nth: number): Point | undefined {
    return this.current[nth]?.offset;
  }

  code(chain: Chain, root?: string): string {
    if (needsInput(chain)) throw new Inexpressible('its element is known only by a secret');
    const { code, helpers } = codeOf(chain, root);
    for (const helper of helpers) this.use(helper);
    return code;
  }

  step(step: ActionStep): string[] {
    const { action, inputs = [] } = step;
    const { loads, playwright } = definitionOf(action);
    this.current = inputs.filter(({ verb }) => verb !== 'tabs');
    this.secretsLeft = secretsIn(step);
    const answer = action.promptText ? this.text(action.promptText) : 'undefined';
    const own = playwright?.(action, this);
    if (!own) throw new Inexpressible('it has no Playwright form');
    if (action.kind === 'click' && inputs.some(({ verb, count = 0 }) => verb === 'tabs' && count < 0)) {
      this.use(CLOSING_HELPER);
      own.push(...own.splice(-1).map((line) => line.replace(/;$/, '.catch(unlessClosedByClick);')));
    }
    // Later secrets keep their numbers.
    while (this.secretsLeft-- > 0) this.inputs.nextTyped();
    this.hasUnsavedInput ||= !loads && action.kind !== 'device';
    // Later inputs may go to elements that the first brings up.
    const aimed = this.current.filter(({ verb }, index) => index === 0 || verb === 'aim');
    const lines = [
      ...aimed.flatMap((input) => this.countCheck(input)),
      ...own,
      ...this.waitForTabs(step),
      ...(loads ? [] : ['await settle();']),
    ];
    if (!action.acceptDialog) return lines;
    this.use(DIALOG_HELPER);
    return [`await accepting(page.context(), ${answer}, async () => {`, ...indented(lines), '});'];
  }

  /** An element that is known only by its place is another once one of its kind has come or gone. */
  private countCheck({ locator }: RecordedInput): string[] {
    if (!locator?.of) return [];
    const all = this.code(chainOf({ ...locator, nth: undefined }));
    return [
      `await expect(${all}, 'The element that this step was recorded on cannot be told from the others.').toHaveCount(${locator.of});`,
    ];
  }

  /** It is no error if they do not come, as the bug may be that they do. */
  private waitForTabs({ action, inputs = [] }: ActionStep): string[] {
    const opened = inputs.find(({ verb }) => verb === 'tabs')?.count ?? 0;
    this.tabs = action.kind === 'device' ? 1 : Math.max(1, this.tabs + opened);
    if (opened === 0 || action.kind === 'device' || action.kind === 'close_tab') return [];
    this.use(EVENTUALLY_HELPER);
    return [
      `await eventually(${TAB_TIMEOUT_S}, async () => page.context().pages().length ${opened > 0 ? '>=' : '<='} ${this.tabs});`,
      'await page.waitForLoadState();',
    ];
  }

  private input({ verb, locator, value = '', ...options }: RecordedInput): string[] {
    if (verb === 'press' && locator === undefined) return [`await page.keyboard.press(${this.text(value)});`];
    const element = this.code(chainOf(locator));
    // A row may show its controls only under the pointer.
    const hover = locator?.row
      ? [`await ${this.code({ frames: locator.frames, calls: rowCalls(locator) })}.hover();`]
      : [];
    const position = locator?.position;
    const search = options.wasUndrawn ? [`await scrollUntilDrawn(${element});`] : [];
    if (options.wasUndrawn) this.use(SCROLL_HELPER);
    if (verb === 'slide') this.use(SLIDE_HELPER);
    const lines: Record<RecordedInput['verb'], () => string[]> = {
      click: () => [...search, ...hover, clickOn(element, { ...options, force: locator?.isUnderValue }, position)],
      slide: () => [`await slide(${element}, ${Number(value)});`],
      part: () => [`await ${element}.focus();`, `await page.keyboard.type(${this.text(value)});`],
      fill: () => [`await ${element}.fill(${this.text(value)});`],
      keys: () => [`await ${element}.press('ControlOrMeta+a');`, `await page.keyboard.type(${this.text(value)});`],
      append: () => appendTo(this, element, value),
      paste: () => pasteInto(this, element, value),
      select: () => [`await ${element}.selectOption({ label: ${this.text(value)} });`],
      hover: () => [...hover, `await ${element}.hover(${position ? literal({ position }) : ''});`],
      press: () => [`await ${element}.press(${this.text(value)});`],
      aim: () => [],
      tabs: () => [],
    };
    return lines[verb]();
  }
}

function chainOf(locator: Locator | undefined): Chain {
  if (locator) return { frames: locator.frames, calls: callsOf(locator) };
  throw new Inexpressible('no locator reaches its element, as in a closed shadow root or a code editor');
}
