import { join, resolve } from 'node:path';
import { z } from 'zod';
import { type Evidence, isScreenshot } from '../ledger/records.js';
import type { Session } from '../session/session.js';

export const screenshot = z.string().max(4096).default('auto').describe("auto, skip, or a screenshot's name or path.");

/** Only screenshots that this session took count as evidence, never any other file. */
export async function screenshotFor(session: Session, choice: string): Promise<Evidence | undefined> {
  if (choice.toLowerCase() === 'skip' || !session.driver.supports.snapshots) return undefined;
  const { run } = session;
  if (/\/|\.(?:png|jpg)$/.test(choice)) {
    const known = run.all('screenshot').find(({ path }) => join(run.folder, path) === resolve(run.folder, choice));
    return known ?? { missing: 'The path given is not a screenshot that this session took.' };
  }
  const named = choice === 'auto' ? undefined : run.all('screenshot').findLast(({ name }) => name === choice);
  if (named) return named;
  const fresh = await session.evidence(choice === 'auto' || choice === '' ? 'finding' : choice);
  // After a crash, the best evidence is how the app looked last.
  return isScreenshot(fresh)
    ? fresh
    : (run
        .all('step')
        .flatMap(({ before, after }) => [before, after])
        .findLast(isScreenshot) ?? fresh);
}

export function screenshotNote({ run }: Session, evidence: Evidence | undefined): string[] {
  if (!evidence) return [];
  return [
    isScreenshot(evidence) ? `Screenshot: ${join(run.folder, evidence.path)}` : `No screenshot: ${evidence.missing}`,
  ];
}
