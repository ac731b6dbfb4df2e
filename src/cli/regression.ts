import { basename } from 'node:path';
import { ScreenStage } from '../drivers/desktop/stage.js';
import { addressOf, LOOKS_LIKE_URL } from '../drivers/web/access.js';
import { WebStage } from '../drivers/web/stage.js';
import type { PageState } from '../drivers/web/state.js';
import { loadCapsule } from '../ledger/capsules.js';
import { Ledger } from '../ledger/ledger.js';
import { outputFolderToRead } from '../ledger/output-folder.js';
import { junitOf, type TestCase } from '../reports/junit.js';
import { claimName } from '../reports/write.js';
import { Workspace } from '../session/workspace.js';
import { Deadline } from '../system/deadline.js';
import { storing, writeWhole } from '../system/files.js';
import { normalize, plural } from '../tree/text.js';
import { type Entry, journalOf, webJournal } from '../verify/journal.js';
import type { Venue } from '../verify/receipt.js';
import { type Regression, recheck } from '../verify/regression.js';
import type { Settings } from './settings.js';

const FINDING_TIMEOUT_MS = 180_000;
const START_TIMEOUT_MS = 60_000;
const OUTCOMES: Record<Regression['result'], [word: string, outcome: TestCase['outcome']]> = {
  'STILL-PRESENT': ['STILL-PRESENT', 'failure'],
  'NO-LONGER-REPRODUCES': ['FIXED', 'passed'],
  INCONCLUSIVE: ['INCONCLUSIVE', 'error'],
};

interface Options {
  headed?: boolean;
  capsule?: string;
  relaunch?: boolean;
}

interface Site {
  venueFor(entry: Entry): Venue;
  leave?(deadline: Deadline): Promise<void>;
}

/** Prints a line for each finding, writes JSON and JUnit, and returns the exit code. */
export async function regression(settings: Settings, target: string, options: Options): Promise<number> {
  const folder = outputFolderToRead(settings.outputDir);
  const url = LOOKS_LIKE_URL.test(target) ? addressOf(target, undefined, settings) : undefined;
  const entries = await entriesFor(folder, target, url);
  if (entries.length === 0) {
    console.log(`No verified finding is on record for ${target} in ${folder}.`);
    return 0;
  }
  const workspace = new Workspace(settings);
  const guarded = <T>(ms: number, work: (deadline: Deadline) => Promise<T>): Promise<T> =>
    Deadline.within(ms, (deadline) => workspace.panic.guard(deadline, () => work(deadline)));
  const [start, results]: [number, Regression[]] = [performance.now(), []];
  for (const [name, value] of Object.entries(process.env))
    if (name.startsWith('ARGUS_INPUT_') && value) workspace.vault.add(value);
  try {
    if (!url) await workspace.desktop.prepare();
    const site = await guarded(START_TIMEOUT_MS, (deadline) =>
      url ? onTheWeb(workspace, folder, url, options, deadline) : onTheDesktop(workspace, entries, options, deadline),
    );
    for (const entry of entries) {
      const found = workspace.vault.redact(
        await guarded(FINDING_TIMEOUT_MS, (deadline) => recheck(entry, site.venueFor(entry), deadline)),
      );
      console.log(`${OUTCOMES[found.result][0]} ${JSON.stringify(found.title)}: ${found.reason}`);
      results.push(found);
    }
    await guarded(START_TIMEOUT_MS, async (deadline) => site.leave?.(deadline)).catch(() =>
      console.error('argus: the app did not quit, and is still running.'),
    );
  } finally {
    await workspace.close();
  }

  const count = (result: Regression['result']): number => results.filter((found) => found.result === result).length;
  const summary = {
    still_present: count('STILL-PRESENT'),
    fixed: count('NO-LONGER-REPRODUCES'),
    inconclusive: count('INCONCLUSIVE'),
  };
  const cases = results.map(
    ({ title, type, result, reason }): TestCase => ({
      name: title,
      classname: `argus.${type}`,
      outcome: OUTCOMES[result][1],
      message: `${OUTCOMES[result][0]}: ${reason}`,
    }),
  );
  const shown = workspace.vault.redact(url ?? target);
  const json = {
    format_version: 1,
    url: shown,
    generated_at: new Date().toISOString(),
    summary,
    results: results.map((found) => ({ ...found, status: OUTCOMES[found.result][0] })),
  };
  const base = storing('The result cannot be written', () => {
    const claimed = claimName(folder, 'regression', `${JSON.stringify(json, undefined, 2)}\n`);
    writeWhole(
      `${claimed}.junit.xml`,
      junitOf(`Argus regression: ${shown}`, cases, Math.round(performance.now() - start) / 1000),
    );
    return claimed;
  });
  console.log(
    `${plural(results.length, 'finding')}: ${summary.still_present} still present, ${summary.fixed} fixed, ${summary.inconclusive} inconclusive. ${base}.json`,
  );
  return summary.still_present > 0 ? 1 : summary.inconclusive > 0 ? 3 : 0;
}

async function entriesFor(folder: string, target: string, url: string | undefined): Promise<Entry[]> {
  const ledger = await Ledger.existing(folder);
  try {
    if (url) return webJournal(ledger, folder, url);
    const wanted = [target, basename(target)].map(normalize);
    return journalOf(
      ledger,
      ({ surface, app }) =>
        surface === 'screen' && [app.id, app.name, basename(app.id)].some((name) => wanted.includes(normalize(name))),
    );
  } finally {
    ledger?.close();
  }
}

async function onTheWeb(
  { browsers }: Workspace,
  folder: string,
  url: string,
  { headed, capsule }: Options,
  deadline: Deadline,
): Promise<Site> {
  const state = capsule ? (loadCapsule(folder, capsule, url) as unknown as PageState) : undefined;
  // A site that is down is no verdict on any finding.
  await WebStage.apart(browsers, { headless: !headed, options: {} }, deadline, (stage) =>
    stage.restart(deadline, { url }),
  );
  return {
    venueFor:
      ({ check }) =>
      (inner, work) =>
        WebStage.apart(browsers, { headless: !headed, options: check.script?.options ?? {}, state }, inner, work),
  };
}

async function onTheDesktop(
  { apps, desktop }: Workspace,
  entries: Entry[],
  { relaunch }: Options,
  deadline: Deadline,
): Promise<Site> {
  await desktop.requireUsable(deadline);
  // An app that does not start is no verdict on any finding.
  const stage = await ScreenStage.launch(apps, entries[0]?.check.script?.start, !!relaunch, deadline);
  return { venueFor: () => (_, work) => work(stage), leave: (inner) => stage.quit(inner) };
}
