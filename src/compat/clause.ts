// Compiles the `verify` argument, in all the spellings that the Python Argus took.
import { z } from 'zod';
import { ACTION_STEPS, type Action } from '../actions/index.js';
import type { Assertion } from '../assertions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import { Malformed, parseStep } from '../steps/parse.js';
import { ArgusError } from '../system/errors.js';
import { asText } from '../system/lenient.js';
import { fold } from '../tree/text.js';
import { assertionFor, type Symptom } from './symptom.js';

export interface Clause {
  assertion: Assertion;
  replay: boolean;
  url?: string;
  clearStorage: boolean;
  minimize: boolean;
  relaunch: boolean;
  steps: Action[];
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

export function parseClause(given: Record<string, unknown>, supports: Capabilities): Clause {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)));
  if (!parsed.success)
    throw malformed(parsed.error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; '));
  const { data } = parsed;
  const url = data.at_url || data.after_url || undefined;
  const symptom = symptomIn(data);
  if (symptom.kind === 'crash' && !supports.process) throw malformed('only a desktop app can crash');
  if ((url || symptom.kind === 'status' || symptom.kind === 'error') && !supports.urls)
    throw malformed(`${supports.noun} has no URL, status or error log`);
  const { minimize, relaunch, clear_storage: clearStorage } = data;
  const replay = data.replay || symptom.kind === 'crash' || symptom.kind === 'hang';
  const steps = data.steps.map((step, index) => parseAction(step, index + 1, supports));
  return { assertion: assertionFor(symptom), replay, url, clearStorage, minimize, relaunch, steps };
}

function symptomIn(clause: z.output<typeof schema>): Symptom {
  const { expect, expect_status: status, anchor_text: anchor } = clause;
  const [text = '', message = ''] = [clause.target_text || clause.target, clause.error_text?.trim()];
  const [isCrash, isHang] = [clause.crash || expect === 'crash', clause.hang || expect === 'hang'];
  if ([isCrash, isHang, status, text, message].filter(Boolean).length > 1)
    throw malformed('it names more than one symptom');
  if (isCrash || isHang) return { kind: isCrash ? 'crash' : 'hang' };
  if (fold(message)) return { kind: 'error', message };
  if (status) return { kind: 'status', status };
  if (!fold(text) || !expect) throw malformed(fold(text) ? '`expect` is missing' : '`target_text` is missing');
  return { kind: expect as 'present' | 'absent', text, anchor: anchor && fold(anchor) ? anchor : undefined };
}

function parseAction(step: unknown, number: number, supports: Capabilities): Action {
  try {
    const action = parseStep<Action>(ACTION_STEPS, step, supports);
    // A check restarts the app under test, and starts no other program.
    if (action.kind === 'relaunch' && action.command) throw new Malformed('takes only true', ['relaunch']);
    return action;
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const cause = [error.path.join('.'), error.message]
      .filter(Boolean)
      .join(': ')
      .replace(/[^.?]$/, '$&.');
    const next = 'Write steps as {"click": "Save"} or {"type": {"into": "Name", "text": "Ada"}}.';
    throw new ArgusError('invalid_argument', `Step ${number} is malformed: ${cause}`, next);
  }
}

/** Agents also put a clause into `evidence`. */
export function clauseInside(evidence: Record<string, unknown> = {}): Record<string, unknown> | undefined {
  const { target_text, target, expect_status, expect, at_url, after_url, replay, anchor_text } = evidence;
  if (expect_status) return { expect_status, at_url, after_url };
  return target_text || target
    ? { target_text, target, expect: expect ?? 'present', at_url, after_url, replay, anchor_text }
    : undefined;
}
