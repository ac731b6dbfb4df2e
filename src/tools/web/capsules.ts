import { z } from 'zod';
import type { PageState } from '../../drivers/web/page-state.js';
import { captureState, restoreState } from '../../drivers/web/state.js';
import { loadCapsule, saveCapsule } from '../../ledger/capsules.js';
import { ArgusError } from '../../system/errors.js';
import { plural, quote } from '../../tree/text.js';
import { occurrences, visibleLines } from '../../tree/visible-text.js';
import { text } from '../arguments.js';
import { defineTool } from '../tool.js';
import { observationView } from '../views.js';
import { inputTool, readTool } from './shapes.js';

const MARKER_TIMEOUT_MS = 3000;
const name = text(100);

const save = defineTool({
  ...readTool,
  // It replaces a capsule of the same name.
  effect: 'destructive',
  name: 'capsule_save',
  title: 'Save a sign-in',
  description:
    'Saves the URL, cookies and storage for later sessions. liveness_marker is text that shows only while signed in.',
  input: z.object({ name, liveness_marker: z.string().trim().max(500).default('') }),
  async handler({ name, liveness_marker }, { session: { driver, runner, run }, deadline }) {
    if (liveness_marker && occurrences(visibleLines(await runner.observe(deadline)), liveness_marker) === 0) {
      throw new ArgusError(
        'no_match',
        `${quote(liveness_marker)} does not show now, so it cannot show later that the capsule is live.`,
        'Give text from this page.',
      );
    }
    const state = await captureState(driver.browsing, deadline);
    const path = saveCapsule(run.folder, name, {
      ...state,
      cookies: state.cookies.map((cookie) => ({ ...cookie })),
      liveness_marker,
    });
    const keys = Object.keys(state.local).length + Object.keys(state.session).length;
    return {
      message: `Saved ${plural(state.cookies.length, 'cookie')} and ${plural(keys, 'storage key')}${state.indexedDB ? `, with ${plural(state.indexedDB.length, 'database')},` : ''} at ${path}`,
      data: { path },
    };
  },
});

const restore = defineTool({
  ...inputTool,
  isSetup: true,
  name: 'capsule_restore',
  title: 'Restore a sign-in',
  description:
    'Replaces cookies and storage with a saved capsule, opens its URL, and says whether it is LIVE or STALE.',
  input: z.object({ name }),
  async handler({ name }, { session: { driver, runner, run }, deadline }) {
    const { liveness_marker: marker, ...state } = loadCapsule(run.folder, name, driver.url);
    await restoreState(driver.browsing, deadline, state as unknown as PageState);
    const shows = async (): Promise<true | undefined> =>
      occurrences(visibleLines(await runner.observe(deadline)), marker ?? '') > 0 || undefined;
    const live = marker ? !!(await deadline.poll(MARKER_TIMEOUT_MS, 100, shows)) : null;
    const verdict = !marker
      ? 'It has no marker, so it is unknown whether its sign-in is still valid.'
      : live
        ? `LIVE: ${quote(marker)} shows.`
        : `STALE: ${quote(marker)} does not show. Sign in and save it again.`;
    const view = observationView(await runner.observe(deadline));
    return {
      ...view,
      message: [`Restored the capsule ${quote(name)}.`, verdict, ...driver.loadProblems()].join('\n'),
      data: { live, ...view.data },
    };
  },
});

export const capsuleTools = [save, restore];
