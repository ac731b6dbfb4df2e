import { z } from 'zod';
import { addressOf } from '../../drivers/web/access.js';
import { rejectedAs } from '../../drivers/web/failures.js';
import type { WebSettings } from '../../drivers/web/settings.js';
import { storageOf } from '../../drivers/web/state.js';
import { ArgusError } from '../../system/errors.js';
import { choice } from '../../system/lenient.js';
import { clip, plural, quote } from '../../tree/text.js';
import { text } from '../arguments.js';
import { defineTool } from '../tool.js';
import { listView } from '../views.js';
import { advanced, readTool } from './shapes.js';

const reading = { ...readTool, ...advanced };
const writing = { ...reading, effect: 'destructive', isSetup: true } as const;
const kind = choice(['local', 'session']).default('local');
const key = z.string().max(2000);

const shown = (value: string, { allowSensitiveReads }: WebSettings): string =>
  allowSensitiveReads ? quote(clip(value, 2000)) : `[${plural(value.length, 'character')} hidden]`;
const hiddenNotice = ({ allowSensitiveReads }: WebSettings): string[] =>
  allowSensitiveReads ? [] : ['Values are shown only if the user sets ARGUS_ALLOW_SENSITIVE_READS=1.'];

const cookiesGet = defineTool({
  ...reading,
  name: 'cookies_get',
  title: 'List cookies',
  description: 'Lists cookies with their scope and flags, all or those for a URL. Values are hidden.',
  input: z.object({ url: z.string().trim().max(8000).default('') }),
  async handler({ url }, { session }) {
    const { browsing } = session.driver;
    const { context, settings } = browsing;
    const cookies = await context.cookies(url ? addressOf(url, browsing.url, settings) : undefined);
    const lines = cookies.map(({ name, value, domain, path, httpOnly, secure, sameSite, expires }) => {
      const flags = [
        httpOnly && 'HttpOnly',
        secure && 'Secure',
        `SameSite=${sameSite}`,
        expires > 0 ? `until ${new Date(expires * 1000).toISOString()}` : 'for this session',
      ];
      return `${quote(name)} = ${shown(value, settings)} on ${domain}${path} (${flags.filter(Boolean).join(', ')})`;
    });
    return listView([`${plural(lines.length, 'cookie')}.`, ...hiddenNotice(settings)], lines, 'cookies', 'Give a URL.');
  },
});

const cookie = z.object({
  name: text(1000),
  value: z.string().max(10_000),
  url: text(8000).optional(),
  domain: text(300).optional(),
  path: text(2000).optional(),
  expires: z.number().optional(),
  httpOnly: z.boolean().optional(),
  secure: z.boolean().optional(),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
});

const cookiesSet = defineTool({
  ...writing,
  name: 'cookies_set',
  title: 'Set cookies',
  description: 'Sets cookies. Without a url or domain, a cookie is set for the current site.',
  input: z.object({ cookies: z.array(cookie).min(1).max(100) }),
  secrets: ['cookies'],
  async handler({ cookies }, { session }) {
    const { context, url = '' } = session.driver.browsing;
    const scoped = cookies.map((given) =>
      given.url ? given : { ...given, domain: given.domain ?? new URL(url).hostname, path: given.path ?? '/' },
    );
    await context.addCookies(scoped).catch(rejectedAs('Give each cookie a url, or a domain and a path.'));
    return {
      message: `Set ${plural(cookies.length, 'cookie')}. The app sees them from its next request.`,
      data: { names: cookies.map(({ name }) => name) },
    };
  },
});

const cookiesClear = defineTool({
  ...writing,
  name: 'cookies_clear',
  title: 'Clear cookies',
  description: "Removes all of this session's cookies.",
  input: z.object({}),
  async handler(_, { session }) {
    await session.driver.browsing.context.clearCookies();
    return { message: 'Cleared the cookies.', data: {} };
  },
});

const storageGet = defineTool({
  ...reading,
  name: 'storage_get',
  title: 'List storage',
  description: "Lists the keys in the page's local or session storage. Values are hidden.",
  input: z.object({ kind }),
  async handler({ kind }, { session: { driver }, deadline }) {
    const { settings } = driver.browsing;
    const lines = (await storageOf(driver.browsing, deadline, kind)).map(
      ([key, value]) => `${quote(clip(key, 200))} = ${shown(value, settings)}`,
    );
    return listView(
      [`${plural(lines.length, 'key')} in ${kind} storage.`, ...hiddenNotice(settings)],
      lines,
      'entries',
    );
  },
});

const storageSet = defineTool({
  ...writing,
  name: 'storage_set',
  title: 'Set a storage key',
  description: 'Sets one key. Most apps read it only when they load.',
  input: z.object({ key, value: z.string().max(5_000_000), kind }),
  secrets: ['value'],
  async handler({ key, value, kind }, { session, deadline }) {
    await storageOf(session.driver.browsing, deadline, kind, { set: [[key, value]] });
    return { message: `Set ${quote(key)} in ${kind} storage.`, data: {} };
  },
});

const storageRemove = defineTool({
  ...writing,
  name: 'storage_remove',
  title: 'Remove a storage key',
  description: 'Removes one key.',
  input: z.object({ key, kind }),
  async handler({ key, kind }, { session: { driver }, deadline }) {
    const entries = await storageOf(driver.browsing, deadline, kind);
    if (!entries.some(([name]) => name === key))
      throw new ArgusError('no_match', `There is no key ${quote(key)} in ${kind} storage.`, 'See storage_get.');
    await storageOf(driver.browsing, deadline, kind, { remove: key });
    return { message: `Removed ${quote(key)} from ${kind} storage.`, data: {} };
  },
});

const storageClear = defineTool({
  ...writing,
  name: 'storage_clear',
  title: 'Clear storage',
  description: "Empties the page's local or session storage.",
  input: z.object({ kind }),
  async handler({ kind }, { session, deadline }) {
    await storageOf(session.driver.browsing, deadline, kind, { clear: true });
    return { message: `Cleared ${kind} storage.`, data: {} };
  },
});

export const storageTools = [cookiesGet, cookiesSet, cookiesClear, storageGet, storageSet, storageRemove, storageClear];
