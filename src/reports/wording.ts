// Verdicts, receipts and attachments in words.
import type { Basis, Receipt, Verdict } from '../ledger/receipts.js';
import type { Attachment, Finding } from '../ledger/records.js';
import { capitalized } from '../tree/text.js';

/** The label and explanation of each verdict. */
export const VERDICT_LABELS: Record<Verdict, [word: string, meaning: string]> = {
  verified: ['reproduced', 'The symptom appeared on both of two fresh starts.'],
  intermittent: ['intermittent', 'The symptom appeared on one of two fresh starts.'],
  observed: ['observed', 'The agent reported these, and Argus did not check them.'],
  attested: ['attested', 'The evidence comes from outside tools, and Argus did not check it.'],
  inconclusive: ['inconclusive', 'Argus tried to reproduce these, but the result was inconclusive.'],
  not_reproduced: ['not reproduced', 'The symptom did not appear on either of two fresh starts.'],
};

export const BASIS_MEANINGS: Record<Basis, string> = {
  caused: 'The steps brought the failure about.',
  lost: 'The app showed the right state, and the wrong one after a restart.',
  static: 'It shows with no step, so only the display was checked.',
};

/** Describes how Argus verified a finding, in a sentence or two. */
export function describeReceipt({ receipt }: Finding): string {
  if (!receipt?.attempted) return receipt?.reason ?? '';
  const { basis } = receipt;
  return `${claimOf(receipt)} ${describeResult(receipt)}${basis ? ` Basis: ${basis}. ${BASIS_MEANINGS[basis]}` : ''}`;
}

export function describeResult({ runs, method, reason, reproduced }: Receipt): string {
  const why = reason ? ` ${capitalized(reason).replace(/\.?$/, '.')}` : '';
  return `${reproduced === null ? 'The result was inconclusive' : `Reproduced ${runs} times`} (${method}).${why}`;
}

function claimOf({ expect, target_text, expect_status, expected }: Receipt): string {
  if (expect === 'crash' || expect === 'hang') return `Claim: the app ${expect === 'crash' ? 'crashes' : 'hangs'}.`;
  if (expect_status) return `Claim: the page answers HTTP ${expect_status}.`;
  return expect ? `Claim: “${target_text?.replace(/\r?\n/g, ' ')}” is ${expect}.` : `Should: ${expected}`;
}

export const describeAttachment = ({ kind, description, attempts, reproduced }: Attachment): string =>
  `${kind}: ${description}${attempts === undefined ? '' : ` (reproduced ${reproduced} of ${attempts} times)`}`;
