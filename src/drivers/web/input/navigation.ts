import type { ActionOf } from '../../../actions/index.js';
import { HOW_TO_LOG_IN, splitLogin } from '../../../secrets/http-auth.js';
import type { Deadline } from '../../../system/deadline.js';
import { ArgusError } from '../../../system/errors.js';
import { isHttpsOnLoopback } from '../../../system/loopback.js';
import { clip, quote } from '../../../tree/text.js';
import { addressOf, isAllowed, outsideOrigins } from '../access.js';
import type { Browsing } from '../browser/browsing.js';
import type { Tab } from '../browser/tab.js';
import { firstLine } from '../failures.js';
import { waitForWork } from '../waiting.js';
import type { WebActionContext } from './context.js';

// Requests that begin with the page may be polls that never end, so they get less than an action's.
const LOAD_SETTLE_MS = 2000;
const ANSWER_RESERVE_MS = 8000;

/** Opens an address, whatever state the tab or the browser is in, and waits until the page is idle. */
export async function open(browsing: Browsing, given: string, deadline: Deadline): Promise<void> {
  const address = addressOf(given, browsing.url, browsing.settings);
  const { url, login } = splitLogin(address);
  // A page may repeat it as it was written.
  if (login?.password) browsing.browsers.onSecret?.(new URL(address).password);
  if (login) await browsing.useLogin(login);
  await browsing.recover(deadline);
  if (url.startsWith('file:')) await browsing.checkFileAccess();
  const { page } = browsing.tab;
  // To the browser, the address that it is on with a fragment is a jump, not a load.
  const isReload = url === page.url() && url.includes('#');
  await load(browsing, deadline, url, (options) => (isReload ? page.reload(options) : page.goto(url, options)));
  if (login && browsing.tab.asksToLogIn) throw wrongLogin(url);
  if (isHttpsOnLoopback(url) && !browsing.hasNotedCertificate)
    browsing.addEvent("On loopback the server's certificate is not checked, so a self-signed one is accepted.");
  browsing.hasNotedCertificate ||= isHttpsOnLoopback(url);
}

const wrongLogin = (url: string): ArgusError =>
  new ArgusError(
    'permission_denied',
    `${new URL(url).origin} asks for a user name and password, and has not accepted any.`,
    HOW_TO_LOG_IN,
  );

export async function load(
  browsing: Browsing,
  deadline: Deadline,
  url: string,
  start: (options: { waitUntil: 'commit'; timeout: number }) => Promise<unknown>,
): Promise<void> {
  const { tab, dialogs } = browsing;
  const since = performance.now();
  const timeout = Math.max(deadline.remainingMs - ANSWER_RESERVE_MS, deadline.remainingMs / 2);
  dialogs.wasUnloadDismissed = false;
  await tab.capturing;
  deadline.signal.throwIfAborted();
  try {
    await deadline.wait(start({ waitUntil: 'commit', timeout }));
    await deadline.poll(
      timeout - (performance.now() - since),
      0,
      async () => (await tab.ask(tab.page.mainFrame(), deadline, 'hasParsed').catch(unlessFatal)) || undefined,
    );
  } catch (error) {
    // A call may be stopped before word of its own request has come.
    if (tab.destination || deadline.signal.aborted) tab.stopLoading();
    if (error instanceof ArgusError) throw error;
    tab.requireAlive();
    if (!/Download is starting|interrupted by another navigation/.test(String(error)))
      throw loadFailure(browsing, tab, url, error, timeout);
  }
  // A timer that keeps being set again is an animation or a clock, and brings nothing.
  const { requests, busy } = await waitForWork(browsing, deadline, { since, timeoutMs: LOAD_SETTLE_MS });
  if (requests > 0 || busy) browsing.addEvent('The page was still loading when it was read, so more may appear.');
}

function unlessFatal(error: unknown): false {
  if (error instanceof ArgusError) throw error;
  return false;
}

function loadFailure(
  { dialogs, settings }: Browsing,
  tab: Tab,
  url: string,
  error: unknown,
  timeout: number,
): ArgusError {
  const address = quote(clip(tab.failure?.url ?? url, 300));
  if (dialogs.wasUnloadDismissed)
    return new ArgusError(
      'not_actionable',
      'The page asked to stay, so it was not left.',
      'Repeat the call with accept_dialog to leave it.',
    );
  if (tab.failure && !isAllowed(tab.failure.url, settings)) return outsideOrigins(tab.failure.url);
  if (error instanceof Error && error.name === 'TimeoutError')
    return new ArgusError(
      'timeout',
      `${address} did not answer within ${Math.round(timeout / 1000)} s.`,
      'Check that its server is not stuck, then try again.',
    );
  const cause = /net::\w+/.exec(String(error))?.[0] ?? firstLine(error);
  if (/INVALID_AUTH_CREDENTIALS/.test(cause)) return wrongLogin(tab.failure?.url ?? url);
  if (/ERR_CERT_/.test(cause)) {
    const next = 'If it is a test server, a person can set ARGUS_IGNORE_CERTIFICATE_ERRORS=1.';
    return new ArgusError('navigation_failed', `${address} has a certificate that is not trusted: ${cause}.`, next);
  }
  return new ArgusError(
    'navigation_failed',
    `${address} could not be loaded: ${cause}.`,
    /REFUSED/.test(cause) ? 'Nothing listens there. Start the app, or check the port.' : 'Check the address.',
  );
}

export async function back(context: WebActionContext): Promise<string> {
  const { browsing, deadline, tab } = context;
  const { currentIndex, entries } = await tab.cdp.send('Page.getNavigationHistory');
  const previous = entries[currentIndex - 1];
  context.methods.add('history');
  if (previous && previous.url !== 'about:blank') {
    await load(browsing, deadline, previous.url, (options) => tab.page.goBack(options));
    await context.read();
    return 'Went back';
  }
  if (browsing.tabs.length < 2)
    throw new ArgusError('not_actionable', 'This is the first page of the session.', 'Use navigate.');
  return closeTab(context, { kind: 'close_tab', index: browsing.tabs.indexOf(tab) });
}

function tabAt({ tabs }: Browsing, index: number): Tab {
  const tab = tabs[index];
  if (tab) return tab;
  throw new ArgusError(
    'invalid_argument',
    `There is no tab ${index}. They are numbered 0 to ${tabs.length - 1}.`,
    'Give one of these numbers.',
  );
}

export async function switchTab(context: WebActionContext, { index }: ActionOf<'switch_tab'>): Promise<string> {
  const tab = tabAt(context.browsing, index);
  context.browsing.activate(tab);
  await context.send('tab', undefined, (page) => page.bringToFront());
  await context.settle();
  return `Switched to tab ${index}`;
}

export async function closeTab(context: WebActionContext, { index }: ActionOf<'close_tab'>): Promise<string> {
  const tab = tabAt(context.browsing, index);
  if (context.browsing.tabs.length === 1)
    throw new ArgusError('not_actionable', 'That is the only tab.', 'Use navigate, or end_session.');
  context.deadline.signal.throwIfAborted();
  await context.deadline.wait(tab.page.close());
  context.methods.add('tab');
  await context.settle();
  return `Closed tab ${index}`;
}
