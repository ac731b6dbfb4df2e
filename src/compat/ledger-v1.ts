// Reads the rows of a version 1 ledger. They are recognized by their shape and left in the file as they are,
// because a server of that version may still be running and writing them.
import { type Action, definitionOf } from '../actions/index.js';
import { PLAYWRIGHT_SPELLING, parseChord } from '../actions/shared/chords.js';
import type { RecordedInput } from '../actions/shared/recorded-input.js';
import type { KnownView } from '../assertions/shared/view-history.js';
import type { Warning } from '../assertions/shared/warnings.js';
import type { Check } from '../ledger/receipts.js';
import type { Records } from '../ledger/records.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import { parseJson } from '../system/lines.js';
import { assertionFor, type Symptom } from './symptom.js';

/** Version 1 stored a key on the web in Playwright's spelling. */
type OldAction = Action | { kind: 'press'; key: string };

interface OldStep {
  action?: OldAction;
  touches?: RecordedInput[];
}

interface OldCheck extends Pick<Check, 'method' | 'url' | 'clearStorage'> {
  symptom: Symptom;
  lead: OldAction[];
  views: (Pick<KnownView, 'place' | 'neighbours'> & { chosen: string[]; harmless: string[] })[];
  harmless: string[];
  script?: Pick<Check, 'start' | 'options' | 'setup'> & {
    steps: { move: OldAction; touches?: RecordedInput[]; call?: number }[];
  };
}

export function migrateRecord<Kind extends keyof Records>(
  kind: Kind,
  record: OldStep & { check?: OldCheck },
): Records[Kind] {
  if (kind === 'step') {
    const { touches, action, ...rest } = record;
    return {
      ...rest,
      ...(action && { action: actionOf(action) }),
      ...(touches && { inputs: touches }),
    } as Records[Kind];
  }
  return (
    kind === 'finding' && record.check?.symptom ? { ...record, check: checkOf(record.check) } : record
  ) as Records[Kind];
}

function actionOf(old: OldAction): Action {
  if (old.kind !== 'press') return old;
  const { key, ...rest } = old;
  const chord = key.includes(PLACEHOLDER) ? { modifiers: [], key: PLACEHOLDER } : parseChord(key, PLAYWRIGHT_SPELLING);
  return { ...rest, kind: 'keys', chords: [chord] };
}

function checkOf({ symptom, lead, views, harmless, script, ...rest }: OldCheck): Check {
  const { method, url } = rest;
  const taken =
    script?.steps.map(({ move, touches, call }) => ({ action: actionOf(move), inputs: touches, call })) ?? [];
  const toView = lead.map((action) => ({ action: actionOf(action) }));
  const reload: Action = url ? { kind: 'navigate', url } : { kind: 'relaunch' };
  const known = views.map(({ chosen, harmless, ...view }) => ({
    ...view,
    selected: chosen,
    warnings: harmless.flatMap(warningOf),
  }));
  const check: Check = {
    ...rest,
    setup: [],
    ...script,
    steps: taken,
    should: [{ assertion: assertionFor(symptom), views: known, isSymptom: true }],
    knownWarnings: harmless.flatMap(warningOf),
  };
  if (method === 'replay') return check;
  if (taken.every(({ action }) => definitionOf(action).loads))
    return { ...check, start: url ? { url } : script?.start, steps: toView };
  return { ...check, steps: [...taken.map((step) => ({ ...step, isDone: true })), { action: reload }, ...toView] };
}

/** A sentence that redaction has made unrecognizable is dropped. That can make a check inconclusive, but never wrong. */
function warningOf(sentence: string): Warning[] {
  if (sentence === 'a sign-in form') return [{ kind: 'sign_in' }];
  if (sentence === 'a dialog that waits for an answer') return [{ kind: 'dialog' }];
  const text = parseJson(/^the message (".*")$/s.exec(sentence)?.[1] ?? '');
  if (typeof text === 'string') return [{ kind: 'message', text }];
  const [, cause, method = '', pathname = ''] = /^a failed request \((.+?) for (\S+) (.*)\)$/s.exec(sentence) ?? [];
  return cause ? [{ kind: 'failed_request', cause, method, pathname }] : [];
}
