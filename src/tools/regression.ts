import { z } from 'zod';
import { ScreenStage } from '../drivers/desktop/stage.js';
import { WebStage } from '../drivers/web/stage.js';
import { presentMark, setMark } from '../session/checkpoints.js';
import { plural, quote } from '../tree/text.js';
import { requireAllowed } from '../verify/checker.js';
import { type Entry, journalOf, webJournal } from '../verify/journal.js';
import type { Venue } from '../verify/receipt.js';
import { recheck, regressionLine } from '../verify/regression.js';
import { defineTool, PROFILES } from './tool.js';
import { listView } from './views.js';

// One finding takes up to this, and one that is cut short tells nothing.
const ONE_FINDING_MS = 20_000;
const RESERVE_MS = 5000;
export const checking = {
  profiles: PROFILES,
  effect: 'destructive',
  world: 'open',
  needs: 'session',
  restarts: true,
} as const;

const regressionCheck = defineTool({
  ...checking,
  name: 'regression_check',
  title: 'Recheck earlier bugs',
  description:
    "Checks this app's verified findings again, repeating their steps: STILL-PRESENT, NO-LONGER-REPRODUCES or INCONCLUSIVE.",
  reach: 'look',
  input: z.object({ relaunch: z.boolean().default(false) }),
  async handler({ relaunch }, context) {
    const { session, workspace, deadline, enter } = context;
    const { run } = session;
    const { contract } = run;
    const entries =
      contract.surface === 'web'
        ? webJournal(run.ledger, run.folder, contract.url)
        : journalOf(run.ledger, ({ surface, app }) => surface === contract.surface && app.id === contract.app.id);
    if (entries.length === 0)
      return { message: `No verified finding is on record for ${quote(contract.app.name)}.`, data: { results: [] } };
    requireAllowed(context, { relaunch });

    const home = await presentMark(session, deadline);
    const screen = workspace.screenSession && new ScreenStage(workspace.apps, workspace.screenSession.surface);
    const venueFor = ({ check }: Entry): Venue => {
      if (screen) return (_, work) => work(screen);
      // A script signs in by itself, unless it was signed in by other means. Without one, this session's sign-in serves.
      const isSelfContained = check.script && check.script.steps.length > 0 && check.script.setup.length === 0;
      const state = isSelfContained ? undefined : home?.setup?.state;
      const setup = {
        headless: home?.setup?.headless ?? true,
        options: check.script?.options ?? {},
        state: state && check.clearStorage ? { ...state, local: {}, session: {} } : state,
      };
      return (inner, work) => WebStage.apart(workspace.browsers, setup, inner, work);
    };
    const lastChecked = (entry: Entry): number =>
      run.all('verification').findLastIndex(({ fingerprint }) => fingerprint === entry.fingerprint);
    const results = [];
    for (const entry of entries.sort((a, b) => lastChecked(a) - lastChecked(b))) {
      if (results.length > 0 && deadline.remainingMs < ONE_FINDING_MS + RESERVE_MS) break;
      enter('checking');
      const found = await deadline.part(RESERVE_MS, (inner) =>
        recheck(entry, venueFor(entry), inner, entry.run === run.id ? session.unredacted : undefined),
      );
      const { fingerprint, title, result, reason } = found;
      run.put('verification', { call: run.count('step'), summary: regressionLine(found), fingerprint, title, result });
      results.push({ title, result, reason });
    }

    const notes =
      results.length < entries.length
        ? [`There was no time for ${entries.length - results.length} more. Call again for them.`]
        : [];
    if (screen?.hasRestarted) {
      const isBack = await screen.restart(deadline, home?.start).then(
        () => setMark(session, deadline).then(() => true),
        () => false,
      );
      notes.push(
        isBack
          ? 'The app was restarted, and shows what it opens with.'
          : 'The app could not be restarted afterwards, so the session is not back where it was.',
      );
    }
    const view = listView(
      [
        `Checked ${results.length} of ${plural(entries.length, 'finding')}. Their steps were repeated, writes too.`,
        ...notes,
      ],
      results.map(regressionLine),
      'lines',
    );
    return { ...view, data: { results, unchecked: entries.length - results.length } };
  },
});

export const regressionTools = [regressionCheck];
