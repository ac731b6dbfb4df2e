// Following a site's own links, without pressing any that would sign out or delete.
import { isDestructiveLink } from '../../locator/destructive.js';
import type { Deadline } from '../../system/deadline.js';
import { ArgusError } from '../../system/errors.js';
import { isAllowed } from './access.js';
import type { Browsing } from './browser/browsing.js';
import { firstLine } from './failures.js';
import { open } from './input/navigation.js';
import type { PageApi } from './page-api.js';

export type Link = ReturnType<PageApi['links']>[number];

const MAX_REDIRECTS = 10;
const LINK_TIMEOUT_MS = 8000;
const AT_ONCE = 4;
// Left to load one more page, and to answer.
const RESERVE_MS = 12_000;

export interface Links {
  own: Link[];
  external: number;
  skipped: Link[];
}

/** A route in a fragment is another page. Any other fragment is a place on the same one. */
const pageOf = (url: string): string => url.replace(/#(?![!/]).*$/, '');

export async function linksOn(browsing: Browsing, deadline: Deadline): Promise<Links> {
  const { tab } = browsing;
  const { origin } = new URL(tab.page.url());
  const all = (await tab.ask(tab.page.mainFrame(), deadline, 'links')).filter(
    ({ url }) => /^https?:/.test(url) && URL.canParse(url),
  );
  const own = [
    ...new Map(
      all
        .filter(({ url }) => new URL(url).origin === origin)
        .map((link) => [link.hasAnchor === false ? link.url : pageOf(link.url), link]),
    ).values(),
  ];
  const isDestructive = ({ url, text }: Link): boolean => isDestructiveLink(`${text} ${url.slice(origin.length)}`);
  return {
    own: own.filter((link) => !isDestructive(link)),
    skipped: own.filter(isDestructive),
    external: all.filter(({ url }) => new URL(url).origin !== origin).length,
  };
}

/** What is wrong with each link, or '' if nothing is. Those that there was no time for are left out. */
export async function checkLinks(browsing: Browsing, deadline: Deadline, links: Link[]): Promise<Map<Link, string>> {
  const outcomes = new Map<Link, string>();
  const waiting = [...links];
  const work = async (): Promise<void> => {
    for (let link = waiting.shift(); link && deadline.remainingMs > LINK_TIMEOUT_MS + 1000; link = waiting.shift()) {
      deadline.signal.throwIfAborted();
      outcomes.set(
        link,
        link.hasAnchor === false ? 'the page has no such anchor' : await deadline.wait(faultOf(browsing, link.url)),
      );
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return outcomes;
}

async function faultOf({ context, settings }: Browsing, first: string): Promise<string> {
  const { origin } = new URL(first);
  for (let [url, hops] = [first, 0]; hops <= MAX_REDIRECTS; hops++) {
    // Redirects to other sites are not followed.
    if (new URL(url).origin !== origin || !isAllowed(url, settings)) return '';
    try {
      const response = await context.request.get(url, {
        maxRedirects: 0,
        timeout: LINK_TIMEOUT_MS,
        headers: { accept: 'text/html,*/*' },
      });
      const { location } = response.headers();
      await response.dispose();
      if (response.status() >= 400) return `HTTP ${response.status()}`;
      if (response.status() < 300 || !location) return '';
      url = new URL(location, url).href;
    } catch (error) {
      return firstLine(error);
    }
  }
  return 'it redirects in a loop';
}

export interface Visit {
  url: string;
  title: string;
  problems: string[];
  /** From the request to the load event. */
  loadMs?: number;
}

/** Opens the site's pages breadth first, in a tab of its own. */
export async function crawl(
  browsing: Browsing,
  deadline: Deadline,
  maxPages: number,
): Promise<{ visits: Visit[]; unvisited: number; skipped: number }> {
  const home = browsing.tab;
  const queue = [pageOf(home.page.url())];
  const [skipped, visits] = [new Set<string>(), [] as Visit[]];
  const tab = await browsing.newTab(deadline);
  try {
    for (const url of queue) {
      if (visits.length >= maxPages || (visits.length > 0 && deadline.remainingMs < RESERVE_MS)) break;
      const visit: Visit = { url, title: '', problems: [] };
      visits.push(visit);
      try {
        await open(browsing, url, deadline);
        const { page, status = 0 } = browsing.tab;
        visit.title = await browsing.tab.withTimeout(deadline, () => page.title());
        visit.loadMs = (await browsing.tab.ask(page.mainFrame(), deadline, 'timings')).load_ms;
        if (status >= 400) visit.problems.push(`HTTP ${status}`);
        const isOwn = new URL(page.url()).origin === new URL(url).origin;
        const links = isOwn ? await linksOn(browsing, deadline) : undefined;
        for (const link of links?.skipped ?? []) skipped.add(link.url);
        for (const link of links?.own ?? []) if (!queue.includes(pageOf(link.url))) queue.push(pageOf(link.url));
      } catch (error) {
        deadline.signal.throwIfAborted();
        visit.problems.push(error instanceof ArgusError ? error.message : firstLine(error));
      }
      visit.problems.push(
        ...browsing.errors
          .takeFresh()
          .filter(({ request }) => request?.url !== url)
          .map(({ text }) => text),
      );
    }
  } finally {
    const last = browsing.isActive(tab) ? tab : browsing.tabs.at(-1);
    browsing.activate(home);
    if (last !== home) await last?.page.close().catch(() => {});
  }
  return { visits, unvisited: queue.length - visits.length, skipped: skipped.size };
}
