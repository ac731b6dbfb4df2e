// The functions at the end of an exported test, apart from those of single actions and assertions.

import { MAX_SIGN_IN_PAGE_LENGTH, SIGN_IN, SIGN_IN_URL, STAND_IN, TROUBLE } from '../../assertions/shared/warnings.js';
import { CREDENTIALS_VARIABLE } from '../../secrets/http-auth.js';

export const BASE_HELPER = `const sleep = (ms: number): Promise<void> => new Promise((done) => setTimeout(done, ms));
const pending = new Set<Request>();
/** The requests for data or code that have failed since the last load. */
const failedRequests = new Set<string>();
/** What scripts have thrown since the last load, and every answer with an error status. */
const [thrown, refused] = [new Set<string>(), new Set<string>()];
let requested = '';

/** A real load, even where only the fragment differs. */
async function open(page: Page, path: string): Promise<void> {
  requested = new URL(path, BASE_URL).href;
  for (const log of [thrown, refused]) log.clear();
  try {
    if (!(await page.goto(requested))) await page.reload();
  } catch (error) {
    // An error status without a body is still an answer.
    if (!String(error).includes('ERR_HTTP_RESPONSE_CODE_FAILURE')) throw error;
  }
  await settle();
}

/** Waits for the requests that the last step caused, but not for one that never ends. */
async function settle(): Promise<void> {
  const end = Date.now() + 3000;
  for (let calm = 0; calm < 3 && Date.now() < end; calm = pending.size > 0 ? 0 : calm + 1) await sleep(50);
  pending.clear();
}

/** Keeps track of requests. The test follows a tab that opens, and returns when it closes. */
function watch(current: () => Page, goTo: (tab: Page) => void): void {
  const context = current().context();
  const fail = (request: Request) => /fetch|xhr|script/.test(request.resourceType()) &&
    failedRequests.add(\`\${request.method()} \${new URL(request.url()).pathname}\`);
  const returnFrom = (tab: Page, opener?: Page) => tab.on('close', () => {
    if (current() === tab) goTo(opener && !opener.isClosed() ? opener : (context.pages().at(-1) ?? tab));
  });
  returnFrom(current());
  context.on('page', (tab) => {
    returnFrom(tab, current());
    goTo(tab);
  });
  context.on('request', (request) => {
    if (request.isNavigationRequest() && request.url() === requested.replace(/#.*/, '')) failedRequests.clear();
    pending.add(request);
  });
  context.on('weberror', (event) => thrown.add([event.error().name, event.error().message].filter(Boolean).join(': ')));
  context.on('response', (answer) => answer.status() >= 400 && !answer.url().endsWith('/favicon.ico') &&
    refused.add([answer.status(), answer.request().method(), answer.url()].join(' ')));
  context.on('requestfinished', (request) => pending.delete(request));
  context.on('requestfailed', (request) => {
    pending.delete(request);
    if (request.failure()?.errorText !== 'net::ERR_ABORTED') fail(request);
  });
  context.on('response', (answer) => answer.status() >= 400 && ![404, 410].includes(answer.status()) && fail(answer.request()));
}
`;

export const INPUT_HELPER = `function input(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(\`Set \${name}: it is a secret that was typed, and is not in this file.\`);
  return value;
}
`;

export const SLIDE_HELPER = `async function slide(slider: Locator, wanted: number): Promise<void> {
  const distance = async () => wanted - Number(await slider.getAttribute('aria-valuenow'));
  for (const [more, less] of [['ArrowUp', 'ArrowDown'], ['ArrowRight', 'ArrowLeft'], ['ArrowLeft', 'ArrowRight']])
    for (let last = Infinity, now = await distance(); now !== 0 && Math.abs(now) < Math.abs(last); [last, now] = [now, await distance()])
      await slider.press(now > 0 ? more : less);
  expect(await distance(), 'The slider does not reach its value.').toBeCloseTo(0);
}
`;

export const SCROLL_HELPER = `/** A virtual list draws only what is in view. Each pane is crossed from side to side, a view at a time. */
async function scrollUntilDrawn(target: Locator): Promise<void> {
  for (let step = 0; step < 1000 && (await target.count()) === 0; step++) {
    await target.page().evaluate((isFirst) => {
      for (const pane of document.body.querySelectorAll('*')) {
        const [left, top] = [pane.scrollLeft, pane.scrollTop];
        if (isFirst) pane.scrollTo({ left: 0, top: 0, behavior: 'instant' });
        else pane.scrollBy({ left: pane.clientWidth * 0.8, behavior: 'instant' });
        if (!isFirst && pane.scrollLeft === left) pane.scrollTo({ left: 0, top: top + pane.clientHeight * 0.8, behavior: 'instant' });
      }
    }, step === 0);
    await sleep(50);
  }
}
`;

export const LOGIN_HELPER = `function httpCredentials(): { username: string; password: string; origin: string } {
  const [, username, password] = /^([^:]*):(.*)$/s.exec(process.env.${CREDENTIALS_VARIABLE} ?? '') ?? [];
  if (username === undefined) throw new Error('Set ${CREDENTIALS_VARIABLE} to user:password: the site asks for them.');
  return { username, password, origin: new URL(BASE_URL).origin };
}
`;

export const DIALOG_HELPER = `/** Accepts the dialogs that a step opens. Playwright dismisses all others. */
async function accepting(context: BrowserContext, answer: string | undefined, step: () => Promise<void>): Promise<void> {
  const accept = (dialog: Dialog) => dialog.accept(answer || dialog.defaultValue()).catch(() => {});
  context.on('dialog', accept);
  await step();
  context.off('dialog', accept);
}
`;

export const CLEAR_STORAGE_HELPER = `/** Cookies stay. */
async function clearStorage(page: Page): Promise<void> {
  await page.evaluate(() => sessionStorage.clear());
  const session = await page.context().newCDPSession(page);
  const storageTypes = 'local_storage,indexeddb,cache_storage,service_workers';
  await session.send('Storage.clearDataForOrigin', { origin: new URL(page.url()).origin, storageTypes });
}
`;

export const GUARD_HELPER = `/** What the view is known to have while the bug shows. */
interface Known { status?: number; signIn?: boolean; words?: string[]; requests?: string[]; landmark?: RegExp }

/** An error page or a sign-in form proves nothing, whatever it shows. */
async function expectApp(page: Page, known: Known): Promise<void> {
  const status = await statusOf(page);
  if (status !== known.status) expect(status, 'The page answered with an error.').toBeLessThan(400);
  expect(page.url(), 'The page could not be loaded.').not.toMatch(/^chrome-error:/);
  const signIn = page.locator('input[type=password]:visible').or(page.getByRole('button', { name: ${SIGN_IN} }));
  if (!known.signIn)
    expect(await signIn.and(page.locator(':not(:is(header, footer, nav, aside) *)')).count(), 'The page asks to sign in.').toBe(0);
}

/** Something counts as missing only from a view that shows its content. */
async function expectContent(page: Page, known: Known, { isFailing = false } = {}): Promise<void> {
  await expectApp(page, { signIn: known.signIn });
  const lines = (await textIn(page, 'all')).split('\\n').map((line) => folded(line).trim()).filter(Boolean);
  expect(lines.length + (await page.locator('input, textarea, button, img').count()), 'The page is empty.').toBeGreaterThan(0);
  // A fix may answer with a message or a refusal of its own.
  const failed = [...failedRequests].filter((request) => !known.requests?.includes(request) && (isFailing || request.startsWith('GET ')));
  expect(failed, 'A request of the page failed.').toEqual([]);
  const hasLandmark = known.landmark?.test(lines.join(' '));
  if (isFailing) expect(hasLandmark, 'This is another view.').not.toBe(false);
  else if (hasLandmark) return;
  const trouble = ${TROUBLE};
  const messages = lines.filter((line) => line.length < 150 && trouble.test(line) && !known.words?.some((word) => line.includes(word)));
  expect(messages, 'The page reports trouble.').toEqual([]);
}
`;

export const CONTROL_HELPER = `/** The view on which the bug was found: the texts \`near\` it, the \`label\` of the wrong value, and how many lines it had. */
interface Recorded {
  near: RegExp[]; size: number; label?: RegExp; headings?: RegExp[]; errors?: string[]; home?: { path: string; near: RegExp[] };
  followsAction?: boolean; readsLog?: boolean; isProved?: boolean;
  asksToSignIn?: boolean; wasBusy?: boolean; hadAlert?: boolean; wasErrorView?: boolean;
}

/** Runs in the page. */
function showsSpinner(): boolean {
  const turning = document.getAnimations().flatMap(({ effect }) => {
    const { iterations, duration } = effect?.getComputedTiming() ?? {};
    const turns = effect instanceof KeyframeEffect && JSON.stringify(effect.getKeyframes()).includes('rotate');
    return turns && effect.target && iterations === Infinity && Number(duration) <= 3000 ? [effect.target] : [];
  });
  return [...turning, ...document.querySelectorAll('[aria-busy=true], progress:indeterminate')].some((one) => one.checkVisibility());
}

/** That the symptom is gone counts only on the view where it was found. */
async function expectRecordedView(page: Page, known: Known, view: Recorded): Promise<void> {
  const read = async () => (await textIn(page, 'none')).split('\\n').map((line) => folded(line).trim()).filter(Boolean);
  const missingFrom = (lines: string[], texts: RegExp[]) => texts.filter((text) => !text.test(lines.join(' ')));
  const showsMostOf = (lines: string[], texts: RegExp[]) => missingFrom(lines, texts).length * 2 < texts.length;
  const keyOf = (text: string) => folded(text.replace(/\\w+:\\/\\/[^\\s/]*|\\?\\S*/g, '')).trim().replace(/\\d+/g, '#');
  const unknown = (log: Set<string>) => [...log].filter((text) => !view.errors?.some((old) => keyOf(text).startsWith(old.replace(/\\.\\.\\.$/, ''))));
  if (!view.wasBusy) await expect.poll(() => page.evaluate(showsSpinner), 'The page is still busy.').toBe(false);
  const lines = await read();
  const [missing, hasLostLabel] = [missingFrom(lines, view.near), !!view.label && !view.label.test(lines.join(' '))];
  const isRecognized = showsMostOf(lines, view.near) || !!view.isProved;
  const isWhole = isRecognized && missing.length === 0 && lines.length >= view.size;
  await expectApp(page, { signIn: known.signIn || isRecognized });
  const failed = [...failedRequests].filter((request) => !known.requests?.includes(request) && request.startsWith('GET '));
  expect([...failed, ...(hasLostLabel ? unknown(refused) : [])], 'A request of the page failed.').toEqual([]);
  if (view.readsLog || !isWhole) expect(unknown(thrown), 'The page threw an exception.').toEqual([]);
  // A fix may answer a step with a message or a refusal of its own.
  if ((isWhole && view.label) || (isRecognized && view.followsAction && !hasLostLabel)) return;
  await expectContent(page, { ...known, landmark: undefined });
  if (!view.hadAlert) expect(await page.getByRole('alert').filter({ hasText: /\\S/, visible: true }).count(), 'The page shows an alert.').toBe(0);
  if (isRecognized) return;

  expect(lines.filter((line) => line.length < 150 && ${STAND_IN}.test(line)), 'Another page stands in.').toEqual([]);
  if (!view.asksToSignIn && lines.join(' ').length <= ${MAX_SIGN_IN_PAGE_LENGTH}) {
    const parts = page.locator(':is(a, h1, h2, input):not(:is(header, footer, nav, aside) *):visible');
    const signs = await parts.evaluateAll((all) => all.filter((one) => one.matches('[type=email], [autocomplete~=username]') ||
      ${SIGN_IN}.test(one.textContent?.trim() ?? '') || ${SIGN_IN_URL}.test(one.getAttribute('href') ?? '')).length);
    expect(signs, 'The page asks to sign in.').toBe(0);
  }
  // The content may have taken the place of an error message and what came with it.
  const hasGrown = lines.length > view.size;
  const isReplaced = hasGrown || (view.wasErrorView && lines.length >= view.size - missing.length);
  if (isReplaced && view.headings && missingFrom(lines, view.headings).length === 0) return;
  const { home } = view;
  const mayAskHome = view.near.length === 0 || (hasGrown && view.wasErrorView && home);
  expect(!!mayAskHome, 'This is not the view where the bug was found.').toBe(true);
  if (!home) return;
  const here = page.url();
  await open(page, home.path);
  if (!wasRedirected(page))
    await expect.poll(async () => showsMostOf(await read(), home.near), 'The app is not up.').toBe(true);
  await open(page, here);
}
`;
