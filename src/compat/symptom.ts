// Released clauses and receipts name a bug's symptom. An assertion names the correct behaviour, which is its opposite.
import type { Assertion } from '../assertions/index.js';
import type { Result } from '../assertions/shared/definition.js';
import type { Receipt } from '../ledger/receipts.js';

export type Symptom =
  | { kind: 'present' | 'absent'; text: string; anchor?: string }
  | { kind: 'status'; status: number }
  | { kind: 'error'; message: string }
  | { kind: 'crash' | 'hang' };

export function assertionFor(symptom: Symptom): Assertion {
  if (symptom.kind === 'status') return { kind: 'page_status', is_not: symptom.status };
  if (symptom.kind === 'error') return { kind: 'no_errors', message: symptom.message };
  if (!('text' in symptom)) return { kind: 'still_running', seconds: 3, type: symptom.kind };
  const { kind, ...sought } = symptom;
  // With a longer wait, a message that goes away by itself would pass.
  return kind === 'present'
    ? { kind: 'text_absent', ...sought, within: 0 }
    : { kind: 'text_visible', ...sought, within: 5 };
}

/** The symptom's kind and subject, as fingerprints and receipts spell them. */
export function symptomOf(assertion: Assertion): [kind: string, subject?: string | number] {
  if (assertion.kind === 'text_absent') return ['present', assertion.text];
  if (assertion.kind === 'text_visible') return ['absent', assertion.text];
  if (assertion.kind === 'page_status') return ['status', assertion.is_not];
  if (assertion.kind === 'no_errors') return ['error', assertion.message];
  return [(assertion.kind === 'still_running' && assertion.type) || assertion.kind];
}

export function symptomFields(assertion: Assertion, results: Result[]): Partial<Receipt> {
  const [kind, subject] = symptomOf(assertion);
  if (typeof subject === 'number')
    return { expect_status: subject, observed_statuses: results.map(({ status }) => status ?? null) };
  if (kind !== 'present' && kind !== 'absent')
    return { expect: kind === 'error' ? 'logged as an error' : kind, target_text: subject };
  const wasPresent = ({ outcome }: Result): boolean | null =>
    outcome === 'inconclusive' ? null : (outcome === 'failed') === (kind === 'present');
  return { expect: kind, target_text: subject, observed_present: results.map(wasPresent) };
}
