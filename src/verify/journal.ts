// The findings of earlier runs that can be checked again: from the ledger, and from the Python Argus's journal files.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseClause } from '../compat/clause.js';
import { siteName } from '../ledger/capsules.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Check } from '../ledger/receipts.js';
import type { RunRecord } from '../ledger/records.js';
import { allRuns } from '../ledger/run.js';
import { ArgusError, messageOf } from '../system/errors.js';
import { readText } from '../system/files.js';
import { normalize } from '../tree/text.js';

// The Python Argus cut a text here, perhaps in the middle of a word.
const PYTHON_CUT = 120;
const MAX_MB = 50;

export interface Entry {
  fingerprint: string;
  title: string;
  severity: string;
  type: string;
  check: Check;
  /** The run that found it. Absent for the Python Argus's. */
  run?: string;
}

const pythonJournal = z.array(
  z.looseObject({
    title: z.string(),
    severity: z.string().default('medium'),
    type: z.string().default('ux_issue'),
    verify: z.record(z.string(), z.unknown()),
  }),
);

function fingerprintOf(type: string, { symptom, url, method }: Check): string {
  const { pathname = '', search = '', hash = '' } = url ? new URL(url) : {};
  const what =
    'text' in symptom
      ? normalize(symptom.text)
      : symptom.kind === 'status'
        ? symptom.status
        : 'message' in symptom
          ? normalize(symptom.message)
          : '';
  return [type, pathname + search + hash, symptom.kind, what, method].join('|');
}

/** A later finding of the same symptom replaces an earlier one. */
export function journalOf(
  ledger: Ledger | undefined,
  isOfTarget: (contract: RunRecord) => boolean,
  earlier: Entry[] = [],
): Entry[] {
  const runs = (ledger ? allRuns(ledger) : []).filter(({ contract }) => isOfTarget(contract));
  const entries = runs.flatMap((run) =>
    run.all('finding').flatMap(({ title, severity, type, verdict, check }): Entry[] => {
      if (!check || (verdict !== 'verified' && verdict !== 'intermittent')) return [];
      // Crashes and hangs have no text to tell them apart.
      const fingerprint =
        fingerprintOf(type, check) + (['crash', 'hang'].includes(check.symptom.kind) ? `|${normalize(title)}` : '');
      return [{ fingerprint, title, severity, type, check, run: run.id }];
    }),
  );
  return [...new Map([...earlier, ...entries].map((entry) => [entry.fingerprint, entry])).values()];
}

export function webJournal(ledger: Ledger | undefined, folder: string, url: string): Entry[] {
  return journalOf(
    ledger,
    (contract) => contract.surface === 'web' && siteName(contract.url) === siteName(url),
    readPythonJournal(folder, url),
  );
}

function readPythonJournal(folder: string, base: string): Entry[] {
  const path = join(folder, '.argus', 'journal', `${siteName(base)}.json`);
  if (!existsSync(path)) return [];
  try {
    return pythonJournal.parse(JSON.parse(readText(path, MAX_MB))).map(({ title, severity, type, verify }) => {
      const { expect, target_text, target, expect_status, at_url, after_url, clear_storage } = verify;
      const given = expect_status ? { expect_status } : { expect, target_text, target };
      const { symptom, url = base, clearStorage } = parseClause({ ...given, at_url, after_url, clear_storage }, true);
      if ('text' in symptom && symptom.text.length === PYTHON_CUT) symptom.text = symptom.text.replace(/\s+\S*$/, '');
      const check: Check = {
        symptom,
        method: 'load',
        url: new URL(url, base).href,
        clearStorage,
        lead: [],
        views: [],
        harmless: [],
      };
      return { fingerprint: fingerprintOf(type, check), title, severity, type, check };
    });
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new ArgusError(
      'storage_failed',
      `The journal ${path} cannot be read: ${cause}`,
      'It was left as it is. Repair it, or move it aside.',
    );
  }
}
