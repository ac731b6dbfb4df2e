// What makes a browser "signed in": cookies and storage, carried to another context or kept for later.
import type { BrowserContextOptions } from 'playwright-core';
import { FIRST_USER } from '../../actions/switch-user.js';
import type { Deadline } from '../../system/deadline.js';
import { addressOf } from './access.js';
import type { Browsing } from './browser/browsing.js';
import type { Tab } from './browser/tab.js';
import { rejectedAs } from './failures.js';
import { load, open } from './input/navigation.js';
import type { PageApi } from './page-api.js';
import type { PageState } from './page-state.js';

type StorageState = Exclude<BrowserContextOptions['storageState'], string | undefined>;

const USE_STORAGE = 'Open a page that may use storage, and keep within its quota.';

const isStoring = (url: string): boolean => /^(?:https?|file):/.test(url);

export async function storageOf(
  browsing: Browsing,
  deadline: Deadline,
  ...args: Parameters<PageApi['storage']>
): Promise<[string, string][]> {
  const { tab } = browsing;
  return tab.ask(tab.page.mainFrame(), deadline, 'storage', ...args).catch(rejectedAs(USE_STORAGE));
}

export const captureState = (browsing: Browsing, deadline: Deadline): Promise<PageState> =>
  stateOf(browsing.tab, deadline);

/** That of every user, with the first user's on top. */
export async function captureUsers(browsing: Browsing, deadline: Deadline): Promise<PageState> {
  const tabs = [
    [browsing.user, browsing.tab] as const,
    ...[...browsing.parked].map(([name, { active }]) => [name, active] as const),
  ];
  const states = { ...browsing.signIns };
  for (const [name, tab] of tabs) if (tab) states[name] = await stateOf(tab, deadline);
  const { [FIRST_USER]: first, ...others } = states;
  return { ...(first as PageState), ...(Object.keys(others).length > 0 && { others }) };
}

async function stateOf(tab: Tab, deadline: Deadline): Promise<PageState> {
  const [url, context] = [tab.page.url(), tab.page.context()];
  const read = async (kind: 'local' | 'session'): Promise<Record<string, string>> =>
    isStoring(url)
      ? Object.fromEntries(
          await tab.ask(tab.page.mainFrame(), deadline, 'storage', kind).catch(rejectedAs(USE_STORAGE)),
        )
      : {};
  const state = { url, cookies: await context.cookies(), local: await read('local'), session: await read('session') };
  // Playwright opens a page for each origin to read them, so it is asked only if there are any.
  if (!/^https?:/.test(url) || !(await tab.ask(tab.page.mainFrame(), deadline, 'hasDatabases'))) return state;
  const { origins } = await deadline.wait(context.storageState({ indexedDB: true }));
  const own = origins.find(({ origin }) => origin === new URL(url).origin) as Pick<PageState, 'indexedDB'> | undefined;
  return { ...state, indexedDB: own?.indexedDB };
}

/** Moves to a new context that has this state. Without `hasStorage`, only its cookies. */
export async function renewWith(
  browsing: Browsing,
  deadline: Deadline,
  state: PageState | undefined,
  hasStorage = true,
): Promise<void> {
  const { cookies = [], indexedDB, url = '' } = state ?? {};
  const origins = indexedDB && hasStorage ? [{ origin: new URL(url).origin, localStorage: [], indexedDB }] : [];
  await browsing.renew(deadline, { cookies, origins } as StorageState);
  if (state && hasStorage) await seedStorage(browsing, deadline, state);
}

/** Makes a user the current one, with a context that has no page loaded yet if it is new. */
export async function becomeUser(browsing: Browsing, deadline: Deadline, name: string): Promise<void> {
  if (!(await browsing.switchUser(name))) await renewWith(browsing, deadline, browsing.signIns[name]);
}

/** Fills the storage of an origin from an empty page of its own, so that the app finds it there when it starts. */
export async function seedStorage(
  browsing: Browsing,
  deadline: Deadline,
  { url, local, session }: Omit<PageState, 'cookies'>,
): Promise<void> {
  if (!isStoring(url) || Object.keys({ ...local, ...session }).length === 0) return;
  const { page, cdp } = browsing.tab;
  const blank = new URL('/argus-empty-page', url).href;
  await page.route(blank, (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,">' }),
  );
  await load(browsing, deadline, blank, (options) => page.goto(blank, options));
  await storageOf(browsing, deadline, 'local', { set: Object.entries(local) });
  await storageOf(browsing, deadline, 'session', { set: Object.entries(session) });
  await page.unroute(blank);
  page.once('framenavigated', () => void cdp.send('Page.resetNavigationHistory').catch(() => {}));
}

/** In a context of its own, so that nothing of the sign-in before it is left. */
export async function restoreState(browsing: Browsing, deadline: Deadline, state: PageState): Promise<void> {
  const url = addressOf(state.url, undefined, browsing.settings);
  await renewWith(browsing, deadline, state).catch(rejectedAs('Sign in and save the capsule again.'));
  await open(browsing, url, deadline);
}
