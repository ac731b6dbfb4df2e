import { sentenceOf } from '../assertions/index.js';
import type { Start } from '../drivers/driver.js';
import { targetAt } from '../drivers/factory.js';
import { addressOf, LOOKS_LIKE_URL } from '../drivers/web/access.js';
import { RequestGuard } from '../drivers/web/request-guard.js';
import { loadCapsule } from '../ledger/capsules.js';
import { outputFolderToRead } from '../ledger/output-folder.js';
import { typedInCheck } from '../ledger/typed.js';
import { instructionsFor } from '../ledger/wording.js';
import { type CheckedItem, type CiPaths, writeCiFiles } from '../reports/ci-files.js';
import { junitOf, type TestCase } from '../reports/junit.js';
import { writeUniqueJson } from '../reports/write.js';
import { withoutUrlCredentials } from '../secrets/redaction.js';
import { Workspace } from '../session/workspace.js';
import { Deadline } from '../system/deadline.js';
import { ArgusError } from '../system/errors.js';
import { withStorageErrors, writeOrRemove } from '../system/files.js';
import { print, printError } from '../system/print.js';
import { clip, plural, quote } from '../tree/text.js';
import { isSameSite, movedCapsule, spellingsOf } from '../verify/origins.js';
import { mayWrite } from '../verify/read-only.js';
import { type Regression, recheck } from '../verify/regression.js';
import { findingsFor } from './regression-findings.js';
import type { Settings } from './settings.js';

const FINDING_TIMEOUT_MS = 180_000;
// It needs many clean runs.
const INTERMITTENT_TIMEOUT_MS = 900_000;
const START_TIMEOUT_MS = 60_000;
const MAY_WRITE = 'Its steps may write, so --read-only did not repeat them.';
const OUTCOMES: Record<Regression['result'], [word: string, outcome: TestCase['outcome']]> = {
  'STILL-PRESENT': ['STILL-PRESENT', 'failure'],
  'NO-LONGER-REPRODUCES': ['FIXED', 'passed'],
  INCONCLUSIVE: ['INCONCLUSIVE', 'error'],
};

interface Options extends CiPaths {
  headed?: boolean;
  capsule?: string;
  relaunch?: boolean;
  recordedAt?: string;
  requireFindings?: boolean;
  readOnly?: boolean;
}

/** Prints a line for each finding, writes JSON and JUnit, and returns the exit code. */
export async function regression(settings: Settings, target: string, options: Options): Promise<number> {
  const folder = outputFolderToRead(settings.outputDir);
  const url = LOOKS_LIKE_URL.test(target) ? addressOf(target, undefined, settings) : undefined;
  const recordedAt = options.recordedAt === undefined ? undefined : originOf(options.recordedAt, url, settings);
  const { entries, warning } = await findingsFor({ folder, target, url, recordedAt });
  if (warning) {
    print(warning);
    writeCiFiles(options, {
      name: `Argus regression: ${withoutUrlCredentials(url ?? target)}`,
      headline: warning,
      items: [],
      seconds: 0,
    });
    return options.requireFindings ? 2 : 0;
  }
  const hosts =
    url && recordedAt && !isSameSite(url, recordedAt) ? spellingsOf(recordedAt).map(({ host }) => host) : [];
  const blocksWrites = !!options.readOnly;
  const requestGuard = hosts.length > 0 || blocksWrites ? new RequestGuard({ hosts, blocksWrites }) : undefined;
  const workspace = new Workspace({ ...settings, requestGuard });
  const guarded = <T>(ms: number, work: (deadline: Deadline) => Promise<T>): Promise<T> =>
    Deadline.within(ms, (deadline) => workspace.panic.guard(deadline, () => work(deadline)));
  const [start, results, items]: [number, Regression[], CheckedItem[]] = [performance.now(), [], []];
  try {
    const state = url && options.capsule ? signInFor(folder, options.capsule, url, recordedAt) : undefined;
    const app = targetAt(url ? { url } : (entries[0]?.check.start as Start), !options.headed);
    await workspace.drivers.prepare(app);
    // An app that does not start, or a site that is down, is no verdict on any finding.
    const driver = await guarded(START_TIMEOUT_MS, (deadline) =>
      workspace.drivers.open(app, !!options.relaunch, deadline),
    ).catch((error: unknown) => {
      const cause = whyBlocked(requestGuard);
      throw cause && error instanceof ArgusError ? error.withDetail(cause) : error;
    });
    // Each finding gets a page of its own, which this first one must not disturb.
    await driver.close?.();
    for (const entry of entries) {
      const { check, ...facts } = entry;
      const timeoutMs = entry.isIntermittent ? INTERMITTENT_TIMEOUT_MS : FINDING_TIMEOUT_MS;
      const inconclusive = (reason: string): Regression => ({ ...facts, result: 'INCONCLUSIVE', reason });
      requestGuard?.takeBlocked();
      const checked =
        blocksWrites && mayWrite(check)
          ? inconclusive(MAY_WRITE)
          : await guarded(timeoutMs, (deadline) => recheck(entry, driver, deadline, { state }));
      const doubt = whyBlocked(requestGuard);
      const redact = <T>(value: T): T =>
        workspace.vault.redact(settings.hideTypedValues ? typedInCheck(check).redact(value) : value);
      const found = redact(doubt ? inconclusive(doubt) : checked);
      print(`${OUTCOMES[found.result][0]} ${quote(found.title)}: ${found.reason.replace(/\s*\n\s*/g, ' ')}`);
      results.push(found);
      const steps = [
        ...instructionsFor(check, driver.supports),
        ...check.should.map(({ assertion }) => `Expected: ${sentenceOf(assertion)}`),
      ];
      items.push(itemOf(found, redact({ steps, place: { url: check.url ?? target } })));
    }
    await guarded(START_TIMEOUT_MS, async (deadline) => driver.quit?.(deadline)).catch(() =>
      printError('argus: the app did not quit, and is still running.'),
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
  const shown = workspace.vault.redact(url ?? target);
  const suite = {
    name: `Argus regression: ${shown}`,
    headline: `${plural(results.length, 'finding')}: ${summary.still_present} still present, ${summary.fixed} fixed, ${summary.inconclusive} inconclusive.`,
    items,
    seconds: Math.round(performance.now() - start) / 1000,
  };
  const json = {
    format_version: 1,
    url: shown,
    generated_at: new Date().toISOString(),
    summary,
    results: results.map(({ isIntermittent: _, ...found }) => ({ ...found, status: OUTCOMES[found.result][0] })),
  };
  const base = withStorageErrors('The result cannot be written', () => {
    const claimed = writeUniqueJson(folder, 'regression', `${JSON.stringify(json, undefined, 2)}\n`);
    writeOrRemove(`${claimed}.junit.xml`, junitOf(suite.name, items, suite.seconds));
    return claimed;
  });
  writeCiFiles(options, suite);
  print(`${suite.headline} ${base}.json`);
  return summary.still_present > 0 ? 1 : summary.inconclusive > 0 ? 3 : 0;
}

const itemOf = (
  { title, type, result, reason }: Regression,
  more: Pick<CheckedItem, 'steps' | 'place'>,
): CheckedItem => ({
  name: title,
  classname: `argus.${type}`,
  outcome: OUTCOMES[result][1],
  message: `${OUTCOMES[result][0]}: ${reason}`,
  rule: type,
  ...more,
});

function originOf(given: string, url: string | undefined, settings: Settings): string {
  const refuse = (cause: string): never => {
    throw new ArgusError(
      'invalid_argument',
      cause,
      'As in: argus-regression http://localhost:4000 --recorded-at http://localhost:3000',
    );
  };
  if (!url?.startsWith('http')) refuse('--recorded-at is for a target that is an http or https URL.');
  // It is never opened, so it need not be allowed.
  const address = given.startsWith('file:')
    ? ''
    : addressOf(given, undefined, { ...settings, allowedOrigins: undefined });
  return address.startsWith('http') ? new URL(address).origin : refuse(`--recorded-at ${quote(given)} is no origin.`);
}

function signInFor(folder: string, name: string, url: string, recordedAt = url): object {
  const sites = [url, recordedAt].flatMap(spellingsOf).map(({ href }) => href);
  return movedCapsule(loadCapsule(folder, name, ...sites), recordedAt, url);
}

/** A page that Argus has kept from its server shows nothing about the bug. */
function whyBlocked(guard: RequestGuard | undefined): string | undefined {
  const [blocked] = guard?.takeBlocked() ?? [];
  if (!blocked) return undefined;
  const request = `${blocked.method} ${quote(clip(blocked.url.replace(/[?#].*/, ''), 200))}`;
  return blocked.rule === 'write'
    ? `Its steps now write: --read-only blocked ${request}.`
    : `The app asked the origin that it was recorded at, and Argus blocked that: ${request}.`;
}
