import { defineAction } from './shared/definition.js';

const BACK_HELPER = `/** From the first page of a tab, the way back is to close it. */
async function goBack(page: Page): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const { currentIndex, entries } = await session.send('Page.getNavigationHistory');
  if ((entries[currentIndex - 1]?.url ?? 'about:blank') === 'about:blank') await page.close();
  else await page.goBack();
}
`;

export const back = defineAction({
  about: 'Goes back a page.',
  fields: {},
  fromFields: () => ({}),
  opensDialogs: true,
  words: () => 'go back',
  playwright(_, writer) {
    writer.use(BACK_HELPER);
    return ['await goBack(page);'];
  },
});
