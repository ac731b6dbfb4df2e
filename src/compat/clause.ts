// The `verify` argument, with all the spellings that the Python Argus took.

import { z } from 'zod';
import type { Move } from '../actions/index.js';
import type { Symptom } from '../ledger/receipts.js';
import { ArgusError } from '../system/errors.js';
import { asText } from '../system/lenient.js';
import { fold } from '../tree/text.js';
import { parseSteps } from '../verify/steps.js';

export interface Clause {
  symptom: Symptom;
  replay: boolean;
  url?: string;
  clearStorage: boolean;
  minimize: boolean;
  relaunch: boolean;
  steps: Move[];
}

const flag = z.preprocess(
  (value) => (typeof value === 'string' ? /^(?:true|yes|1)$/i.test(value) : value),
  z.boolean().default(false),
);
const words = asText(z.string().max(2000)).optional();

const schema = z.strictObject({
  expect: z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() || undefined : value),
    z.enum(['present', 'absent', 'crash', 'hang']).optional(),
  ),
  target_text: words,
  target: words,
  anchor_text: words,
  expect_status: z.coerce.number().int().min(100).max(599).optional(),
  at_url: z.string().max(8000).optional(),
  after_url: z.string().max(8000).optional(),
  error_text: words,
  crash: flag,
  hang: flag,
  replay: flag,
  minimize: flag,
  clear_storage: flag,
  relaunch: flag,
  steps: z.array(z.unknown()).max(100).default([]),
});

const FORMS =
  'Give {expect: "present" or "absent", target_text}, {expect_status}, {error_text}, {crash: true} or {hang: true}.';
const malformed = (problem: string): ArgusError =>
  new ArgusError('invalid_argument', `The clause is malformed: ${problem}.`, FORMS);

export function parseClause(given: Record<string, unknown>, isWeb: boolean): Clause {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)));
  if (!parsed.success)
    throw malformed(parsed.error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; '));
  const {
    expect,
    expect_status: status,
    anchor_text: anchor,
    steps,
    replay,
    minimize,
    relaunch,
    clear_storage: clearStorage,
  } = parsed.data;
  const [text, url] = [
    parsed.data.target_text || parsed.data.target,
    parsed.data.at_url || parsed.data.after_url || undefined,
  ];
  const isCrash = parsed.data.crash || expect === 'crash';
  const isHang = parsed.data.hang || expect === 'hang';
  const message = parsed.data.error_text?.trim();
  if ([isCrash, isHang, status, text, message].filter(Boolean).length > 1)
    throw malformed('it names more than one symptom');
  if (isWeb ? isCrash : status || url || message)
    throw malformed(isWeb ? 'only a desktop app can crash' : 'a desktop app has no URL, status or error log');
  const rest = {
    replay: replay || isCrash || isHang,
    url,
    clearStorage,
    minimize,
    relaunch,
    steps: parseSteps(steps, isWeb ? 'web' : 'screen'),
  };
  if (isCrash || isHang) return { symptom: { kind: isCrash ? 'crash' : 'hang' }, ...rest };
  if (message && fold(message)) return { symptom: { kind: 'error', message }, ...rest };
  if (status) return { symptom: { kind: 'status', status }, ...rest };
  if (!text || !fold(text) || !expect)
    throw malformed(text && fold(text) ? '`expect` is missing' : '`target_text` is missing');
  return {
    symptom: { kind: expect as 'present' | 'absent', text, anchor: anchor && fold(anchor) ? anchor : undefined },
    ...rest,
  };
}

/** Agents also put a clause into `evidence`. */
export function clauseInside(evidence: Record<string, unknown> = {}): Record<string, unknown> | undefined {
  const { target_text, target, expect_status, expect, at_url, after_url, replay, anchor_text } = evidence;
  if (expect_status) return { expect_status, at_url, after_url };
  return target_text || target
    ? { target_text, target, expect: expect ?? 'present', at_url, after_url, replay, anchor_text }
    : undefined;
}
