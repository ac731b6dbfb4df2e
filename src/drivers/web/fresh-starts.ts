import { FIRST_USER } from '../../actions/switch-user.js';
import type { Deadline } from '../../system/deadline.js';
import type { FreshStartOptions, FreshStarts } from '../driver.js';
import { Browsing } from './browser/browsing.js';
import type { WebDriver } from './driver.js';
import type { PageState } from './page-state.js';
import { becomeUser, renewWith } from './state.js';

const CLEAR_CACHE_TIMEOUT_MS = 2000;

/** A replay, or a load without storage, gets a browser context of its own, which leaves the session as it is. */
export async function freshStarts(
  driver: WebDriver,
  driverFor: (browsing: Browsing) => WebDriver,
  { from, clearStorage, acts, shareAs }: FreshStartOptions,
  deadline: Deadline,
): Promise<FreshStarts> {
  // What a guard has blocked is told for each finding.
  await driver.shared.begin(driver.browsing.settings.requestGuard ? undefined : shareAs);
  if (!from && !clearStorage) return inSameTab(driver, acts);
  if (!from) await driver.waitForSaves(deadline);
  const begin = (from ?? (await driver.checkpoint(deadline))) as { options?: { user?: string }; state?: PageState };
  const { state, options: { user = FIRST_USER, ...options } = {} } = begin;
  const { browsers, headless, mocks, login } = driver.browsing;
  const open = async (inner: Deadline): Promise<WebDriver> => {
    const browsing = new Browsing(browsers, headless, { ...options, acceptDownloads: false });
    browsing.login = login;
    const others = Object.entries(state?.others ?? {});
    browsing.signIns = Object.fromEntries(
      others.map(([name, own]) => [
        name,
        clearStorage ? { ...own, local: {}, session: {}, indexedDB: undefined } : own,
      ]),
    );
    try {
      await renewWith(browsing, inner, state, !clearStorage);
      await becomeUser(browsing, inner, user);
    } catch (error) {
      await browsing.close();
      throw error;
    }
    return driverFor(browsing);
  };
  let runs = 0;
  return {
    method: `${from ? 'replay' : 'load'} in a new browser context${clearStorage ? ', with cookies but no storage' : ''}`,
    mocksSuspended: mocks.size,
    async run(inner, work) {
      const shared = await driver.shared.driverFor(runs++, inner, open);
      if (shared) return work(shared);
      const own = await open(inner);
      return work(own).finally(() => own.close());
    },
  };
}

/** On the session's own tab, which is what a reload means to an app. */
function inSameTab(driver: WebDriver, acts = false): FreshStarts {
  const { browsing, url, restarts } = driver;
  const [{ user }, others] = [browsing, [...browsing.parked.keys()]];
  let hasKeptTab = false;
  const mocks = [...browsing.mocks];
  const release = async (): Promise<void> => {
    if (browsing.mocks.size === mocks.length) return;
    for (const [pattern, mock] of mocks) browsing.mocks.set(pattern, mock);
    await browsing.applyMocks().catch(() => {});
  };
  return {
    method: 'fresh load in the same tab',
    mocksSuspended: mocks.length,
    async run(deadline, work) {
      if (browsing.mocks.size > 0) {
        // What the page still had to send goes to the mocks, as the agent meant it to.
        await driver.waitForSaves(deadline);
        browsing.mocks.clear();
        await browsing.applyMocks();
      }
      const [{ tab }, tabs] = [browsing, [...browsing.tabs]];
      // The session may have cached a script that has changed since.
      await deadline.waitUpTo(
        CLEAR_CACHE_TIMEOUT_MS,
        tab.cdp.send('Network.clearBrowserCache').catch(() => {}),
      );
      const { viewport } = browsing.options;
      driver.ownTab = { tab, isKept: false };
      try {
        return await work(driver);
      } finally {
        hasKeptTab = driver.ownTab.isKept;
        driver.ownTab = undefined;
        await browsing.switchUser(user);
        // A user that the steps made has to begin signed out in the next attempt too.
        await browsing.keepUsers(others);
        // The next attempt, and then the session, go on in the same tab and at the same size.
        if (browsing.tabs.includes(tab)) {
          await Promise.all(browsing.tabs.flatMap((one) => (tabs.includes(one) ? [] : one.page.close())));
          browsing.activate(tab);
          if (viewport && viewport !== browsing.options.viewport) await tab.page.setViewportSize(viewport);
          browsing.options.viewport = viewport;
        }
      }
    },
    release,
    async restore(deadline) {
      await release();
      if (driver.restarts === restarts) return undefined;
      if (hasKeptTab)
        return {
          note: 'The page asked to stay, so it was checked in a second tab. This one was not reloaded.',
          isFresh: false,
        };
      if (driver.url !== url || mocks.length > 0 || acts || driver.hasScrolled) await driver.restart(deadline, { url });
      const note =
        driver.url === url
          ? `The page was reloaded, so anything unsaved on it is gone. The session is at ${url} again.`
          : `The session is not back where it was: the page redirected to ${driver.url}`;
      return { note, isFresh: true };
    },
  };
}
