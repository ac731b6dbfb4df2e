import { z } from 'zod';
import { checkLinks, crawl, linksOn } from '../../drivers/web/links.js';
import { clip, plural, quote } from '../../tree/text.js';
import { defineTool } from '../tool.js';
import { listView } from '../views.js';
import { advanced, readTool } from './shapes.js';

const skippedNote = (count: number): string[] =>
  count > 0 ? [`${plural(count, 'link')} that may sign out or delete ${count === 1 ? 'was' : 'were'} left alone.`] : [];

const links = defineTool({
  ...readTool,
  ...advanced,
  // A GET may change data, and only English words tell such links from others.
  effect: 'destructive',
  name: 'check_links',
  title: 'Check links',
  description: "Requests this page's links to its own site, as the signed-in person, and lists the broken ones.",
  input: z.object({}),
  async handler(_, { session: { driver }, deadline }) {
    const { own, external, skipped } = await linksOn(driver.browsing, deadline);
    const outcomes = await checkLinks(driver.browsing, deadline, own);
    const broken = own
      .filter((link) => outcomes.get(link))
      .map((link) => `${quote(link.text)} ${clip(link.url, 300)}: ${outcomes.get(link)}`);
    const heading = [
      `${broken.length} of ${plural(outcomes.size, 'link')} checked ${broken.length === 1 ? 'is' : 'are'} broken.`,
      ...(outcomes.size < own.length ? [`There was no time for ${own.length - outcomes.size} more.`] : []),
      ...(external > 0 ? [`${plural(external, 'link')} to other sites went unchecked.`] : []),
      ...skippedNote(skipped.length),
    ];
    return listView(heading, broken, 'broken');
  },
});

const crawlSite = defineTool({
  ...readTool,
  ...advanced,
  effect: 'destructive',
  name: 'crawl_site',
  title: 'Crawl the site',
  description:
    "Opens the site's pages from this one, in another tab, and lists each with its load time and errors. It records no bugs.",
  input: z.object({ max_pages: z.int().min(1).max(500).default(20) }),
  async handler({ max_pages }, { session, deadline }) {
    const { visits, unvisited, skipped } = await crawl(session.driver.browsing, deadline, max_pages);
    const lines = visits
      .toSorted((a, b) => Math.sign(b.problems.length) - Math.sign(a.problems.length))
      .map(
        ({ url, title, problems, loadMs }) =>
          `${clip(url, 200)} ${quote(clip(title, 80))}${
            problems.length > 0
              ? `: ${problems
                  .slice(0, 3)
                  .map((problem) => quote(clip(problem, 200)))
                  .join(', ')}`
              : ''
          }${loadMs ? ` (loaded in ${loadMs} ms)` : ''}`,
      );
    const stop =
      unvisited > 0
        ? [
            `${plural(unvisited, 'more page')} ${visits.length < max_pages ? 'were skipped for lack of time' : 'lie beyond max_pages'}.`,
          ]
        : [];
    return listView(
      [
        `Opened ${plural(visits.length, 'page')}, ${visits.filter(({ problems }) => problems.length > 0).length} with errors.`,
        ...stop,
        ...skippedNote(skipped),
      ],
      lines,
      'pages',
    );
  },
});

export const linkTools = [links, crawlSite];
