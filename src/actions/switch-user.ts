import { z } from 'zod';
import { asText } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { quoted } from './shared/fields.js';

export const FIRST_USER = 'default';

const USER_HELPER = `const users = new Map<string, Page>();
let user = '${FIRST_USER}';

/** Each user has a browser context of its own. A new one begins at the present address, and another loads its page again. */
async function switchUser(old: Page, name: string, watch: (page: Page) => Promise<void>): Promise<Page> {
  users.set(user, old);
  user = name;
  const known = users.get(name);
  const page = known ?? (await (await old.context().browser()!.newContext()).newPage());
  if (!known) await watch(page);
  await open(page, (known ?? old).url());
  return page;
}
`;

export const switchUser = defineAction({
  about: `Goes to the separate sign-in of this name, and loads its page again. The first is ${FIRST_USER}. A new one begins signed out, at the present address.`,
  short: 'name',
  loads: true,
  isSetting: true,
  fields: { name: asText(z.string().trim().min(1).max(100)) },
  words: ({ name }) => `switch to the user ${quoted(name)}`,
  playwright({ name }, writer) {
    writer.use(USER_HELPER);
    return [
      ...writer.beforeLeaving(),
      `page = await switchUser(page, ${JSON.stringify(name)}, async (opened) => {`,
      ...['page = opened;', ...writer.watchContext()].map((line) => `  ${line}`),
      '});',
    ];
  },
});
