import { z } from 'zod';
import type { Start } from '../drivers/driver.js';
import type { Session } from '../session/session.js';
import type { Deadline } from '../system/deadline.js';
import { plural, quote } from '../tree/text.js';
import { type Entry, journalOf, targetsOnRecord } from '../verify/journal.js';
import { recheck, regressionLine, signsInByItself } from '../verify/regression.js';
import { defineTool, sessionTool } from './tool.js';
import { listView } from './views.js';

// One finding takes up to this, and one that is cut short is inconclusive.
const ONE_FINDING_MS = 20_000;
const RESERVE_MS = 5000;

/** Starts the session's app again after a check has used it. Returns a note for the agent. */
export async function restartSession(session: Session, deadline: Deadline, start?: Start): Promise<string> {
  try {
    await session.driver.restart(deadline, start);
    await session.addCheckpoint(deadline);
    return 'The app was restarted, and shows what it opens with.';
  } catch {
    return 'The app could not be restarted afterwards, so the session is not back where it was.';
  }
}

const regressionCheck = defineTool({
  ...sessionTool,
  restarts: true,
  name: 'regression_check',
  title: 'Recheck earlier bugs',
  description:
    "Checks this app's verified findings again, repeating their steps: STILL-PRESENT, NO-LONGER-REPRODUCES or INCONCLUSIVE.",
  reach: 'look',
  input: z.object({ relaunch: z.boolean().default(false) }),
  async handler({ relaunch }, { session, deadline, enter }) {
    const { run, driver, contract } = session;
    const target = { folder: run.folder, url: contract.url, isApp: ({ id }: { id: string }) => id === contract.app.id };
    const entries = journalOf(run.ledger, driver.supports, target);
    if (entries.length === 0) {
      const others = Object.values(targetsOnRecord(run.ledger, run.folder)).flat();
      const elsewhere = others.length > 0 ? ` ${run.folder} has findings for ${others.map(quote).join(', ')}.` : '';
      const message = `No verified finding is on record for ${quote(contract.app.name)}.${elsewhere}`;
      return { message, data: { results: [] } };
    }
    driver.requireRestartable?.({ relaunch: relaunch || undefined });

    const [{ restarts }, now] = [driver, await driver.checkpoint?.(deadline)];
    const earlier = run.all('verification');
    const lastChecked = (entry: Entry): number =>
      earlier.findLastIndex(({ fingerprint }) => fingerprint === entry.fingerprint);
    // A call that was stopped has left its pages open.
    await driver.endSharing?.();
    const results = [];
    for (const entry of entries.sort((a, b) => lastChecked(a) - lastChecked(b))) {
      if (results.length > 0 && deadline.remainingMs < ONE_FINDING_MS + RESERVE_MS) break;
      enter('checking');
      const state = signsInByItself(entry.check) ? undefined : now?.state;
      const unredacted = entry.run === run.id ? session.unredacted : undefined;
      const last = earlier[lastChecked(entry)];
      const options = { state, unredacted, cleanRuns: last?.result === 'INCONCLUSIVE' ? last.clean_runs : undefined };
      const found = await deadline.part(RESERVE_MS, (inner) => recheck(entry, driver, inner, options));
      const { fingerprint, title, result, reason, clean_runs } = found;
      // It had only the rest of this call, and gets the whole of the next.
      if (results.length > 0 && result === 'INCONCLUSIVE' && !clean_runs && deadline.remainingMs <= RESERVE_MS) break;
      run.put('verification', {
        call: run.count('step'),
        summary: regressionLine(found),
        fingerprint,
        title,
        result,
        clean_runs,
      });
      results.push({ title, result, reason, clean_runs });
    }

    await driver.endSharing?.();
    const notes =
      results.length < entries.length
        ? [`There was no time for ${entries.length - results.length} more. Call again for them.`]
        : [];
    if (driver.restarts > restarts) notes.push(await restartSession(session, deadline, now?.start));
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
