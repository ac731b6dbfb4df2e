// The browser around the page: its size and device, its tabs, dialogs and downloads.
import { closeSync, openSync, readSync } from 'node:fs';
import { z } from 'zod';
import { withoutBodyCredentials } from '../../secrets/redaction.js';
import { ArgusError } from '../../system/errors.js';
import { choice } from '../../system/lenient.js';
import { clip, plural, quote } from '../../tree/text.js';
import { optionalChoice, text } from '../arguments.js';
import { defineTool } from '../tool.js';
import { listView, performing } from '../views.js';
import { advanced, inputTool, readTool, side } from './shapes.js';

const DOWNLOAD_TIMEOUT_MS = 10_000;
const PREVIEW_BYTES = 500;
const index = z.int().min(0).max(1000);
const adjusting = { ...inputTool, effect: 'additive' } as const;

const resize = defineTool({
  ...adjusting,
  name: 'resize',
  title: 'Resize',
  description: 'Resizes the viewport.',
  input: z.object({ width: side, height: side }),
  handler: performing((size) => ({ kind: 'resize', ...size })),
});

const emulateDevice = defineTool({
  ...adjusting,
  // It loads the page again, which drops what was not saved.
  effect: 'destructive',
  isRarelyNeeded: true,
  name: 'emulate_device',
  title: 'Emulate a device',
  description: 'Reopens the page, still signed in, as a Playwright device such as "iPhone 15".',
  input: z.object({ device: text(100) }),
  handler: performing(({ device: name }) => ({ kind: 'device', name })),
});

const emulateMedia = defineTool({
  ...adjusting,
  ...advanced,
  name: 'emulate_media',
  title: 'Emulate preferences',
  description: 'Sets the colour scheme or the motion that the page sees as preferred.',
  input: z.object({
    color_scheme: optionalChoice(['dark', 'light', 'no-preference']),
    reduced_motion: optionalChoice(['reduce', 'no-preference']),
  }),
  handler: performing(({ color_scheme: colorScheme, reduced_motion: reducedMotion }) => {
    if (colorScheme || reducedMotion) return { kind: 'media', colorScheme, reducedMotion };
    throw new ArgusError(
      'invalid_argument',
      'Neither color_scheme nor reduced_motion was given.',
      'Give at least one.',
    );
  }),
});

const tabsList = defineTool({
  ...readTool,
  ...advanced,
  name: 'tabs_list',
  title: 'List tabs',
  description: "Lists the session's tabs by index.",
  input: z.object({}),
  async handler(_, { session: { driver }, deadline }) {
    const { tabs } = driver.browsing;
    // A frozen tab gives no title.
    const titles = await Promise.all(
      tabs.map(({ page }) =>
        deadline.waitUpTo(
          1000,
          page.title().catch(() => ''),
        ),
      ),
    );
    const lines = tabs.map(
      (tab, at) =>
        `${at}: ${quote(clip(titles[at] ?? '', 100))} ${clip(tab.page.url(), 300)}${driver.browsing.isActive(tab) ? ' [current]' : ''}`,
    );
    return listView([`${plural(tabs.length, 'tab')}:`], lines, 'tabs');
  },
});

const tabsSwitch = defineTool({
  ...adjusting,
  ...advanced,
  name: 'tabs_switch',
  title: 'Switch tabs',
  description: 'Moves the session to a tab, and returns its outline.',
  input: z.object({ index }),
  handler: performing(({ index }) => ({ kind: 'switch_tab', index })),
});

const tabsClose = defineTool({
  ...inputTool,
  ...advanced,
  name: 'tabs_close',
  title: 'Close a tab',
  description: 'Closes a tab, but not the last.',
  input: z.object({ index }),
  handler: performing(({ index }) => ({ kind: 'close_tab', index })),
});

const setDialogHandler = defineTool({
  ...readTool,
  ...advanced,
  effect: 'destructive',
  name: 'set_dialog_handler',
  title: 'Answer the next dialog',
  description: 'Decides the answer to the next alert, confirm or prompt. Later ones are dismissed again.',
  input: z.object({
    action: choice(['accept', 'dismiss']).default('accept'),
    text: z.string().max(2000).default('').describe('For a prompt.'),
  }),
  secrets: ['text'],
  async handler({ action, text }, { session }) {
    session.driver.browsing.dialogs.next = { accept: action === 'accept', text };
    return { message: `The next dialog will be ${action}ed.`, data: { action } };
  },
});

const getDownloads = defineTool({
  ...readTool,
  ...advanced,
  name: 'get_downloads',
  title: 'List downloads',
  description: 'Lists what the page downloaded, newest first, with size, path and the start of any text.',
  input: z.object({}),
  async handler(_, { session, deadline }) {
    const { log } = session.driver.browsing.downloads;
    await deadline.waitUpTo(DOWNLOAD_TIMEOUT_MS, Promise.all(log.entries.map(({ done }) => done)));
    const lines = log.entries.toReversed().map(({ name, path, bytes = 0, failure }) => {
      if (!path) return `${quote(name)}: ${failure ? `failed (${failure})` : 'still downloading'}`;
      return `${quote(name)}: ${plural(bytes, 'byte')}, saved at ${path}${previewOf(path)}`;
    });
    return listView([`${plural(lines.length, 'download')}.`, ...log.loss], lines, 'downloads');
  },
});

function previewOf(path: string): string {
  const [file, buffer] = [openSync(path, 'r'), Buffer.alloc(PREVIEW_BYTES)];
  const start = buffer.toString('utf8', 0, readSync(file, buffer));
  closeSync(file);
  // The last character may be cut in two.
  return !start || /[\0\ufffd]/.test(start.slice(0, -1)) ? '' : `, begins ${quote(withoutBodyCredentials(start))}`;
}

export const browserTools = [
  resize,
  emulateDevice,
  emulateMedia,
  tabsList,
  tabsSwitch,
  tabsClose,
  setDialogHandler,
  getDownloads,
];
