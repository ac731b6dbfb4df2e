// What makes a browser "signed in": cookies and storage, carried to another context or kept for later.
import type { Cookie } from 'playwright-core';
import type { Deadline } from '../../system/deadline.js';
import { addressOf } from './access.js';
import type { Browsing } from './browser/browsing.js';
import { rejectedAs } from './failures.js';
import { load, open } from './input/navigation.js';
import type { PageApi } from './page-api.js';

export interface PageState {
  url: string;
  cookies: Cookie[];
  local: Record<string, string>;
  session: Record<string, string>;
}

export async function storageOf(
  browsing: Browsing,
  deadline: Deadline,
  ...args: Parameters<PageApi['storage']>
): Promise<[string, string][]> {
  const { tab } = browsing;
  return tab
    .ask(tab.page.mainFrame(), deadline, 'storage', ...args)
    .catch(rejectedAs('Open a page that may use storage, and keep within its quota.'));
}

export async function captureState(browsing: Browsing, deadline: Deadline): Promise<PageState> {
  const url = browsing.tab.page.url();
  const read = async (kind: 'local' | 'session'): Promise<Record<string, string>> =>
    /^(?:https?|file):/.test(url) ? Object.fromEntries(await storageOf(browsing, deadline, kind)) : {};
  return { url, cookies: await browsing.context.cookies(), local: await read('local'), session: await read('session') };
}

/** Fills the storage of an origin from an empty page of its own, so that the app finds it there when it starts. */
export async function seedStorage(
  browsing: Browsing,
  deadline: Deadline,
  { url, local, session }: Omit<PageState, 'cookies'>,
): Promise<void> {
  if (!/^(?:https?|file):/.test(url) || Object.keys({ ...local, ...session }).length === 0) return;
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
export async function restoreState(
  browsing: Browsing,
  deadline: Deadline,
  { cookies, ...stored }: PageState,
): Promise<void> {
  const url = addressOf(stored.url, undefined, browsing.settings);
  await browsing.renew(deadline, { cookies, origins: [] }).catch(rejectedAs('Sign in and save the capsule again.'));
  await seedStorage(browsing, deadline, stored);
  await open(browsing, url, deadline);
}
