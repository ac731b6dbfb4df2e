import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { quoted } from './shared/fields.js';

const DEVICE_HELPER = `/** A device needs a browser context of its own. Cookies, storage and preferences come along. */
async function reopenAs(old: Page, name: string, watch: (page: Page) => Promise<void>): Promise<Page> {
  const [, device] = Object.entries(devices).find(([key]) => key.toLowerCase() === name.toLowerCase()) ?? [];
  const [url, storageState] = [old.url(), await old.context().storageState({ indexedDB: true })];
  const { session, ...preferences } = await old.evaluate(() => ({
    session: Object.entries(sessionStorage),
    colorScheme: matchMedia('(prefers-color-scheme: dark)').matches ? ('dark' as const) : undefined,
    reducedMotion: matchMedia('(prefers-reduced-motion)').matches ? ('reduce' as const) : undefined,
  }));
  const page = await (await old.context().browser()!.newContext({ ...device, ...preferences, storageState })).newPage();
  await old.context().close();
  if (session.length > 0) {
    await page.route(url, (route) => route.fulfill({ contentType: 'text/html', body: '' }), { times: 1 });
    await page.goto(url);
    await page.evaluate((items) => items.forEach(([key, value]) => sessionStorage.setItem(key, value)), session);
  }
  await watch(page);
  await open(page, url);
  return page;
}
`;

export const device = defineAction({
  about: 'Reopens the page as a device, such as iPhone 15.',
  short: 'name',
  effect: 'view',
  isSetting: true,
  fields: { name: phrase },
  words: ({ name }) => `reopen the page as ${quoted(name)}`,
  playwright({ name }, writer) {
    writer.use(DEVICE_HELPER);
    const leaving = writer.beforeLeaving();
    return [
      ...leaving,
      `page = await reopenAs(page, ${JSON.stringify(name)}, async (opened) => {`,
      ...['page = opened;', ...writer.watchContext()].map((line) => `  ${line}`),
      '});',
    ];
  },
});
