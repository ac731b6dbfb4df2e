// Compiles the `verify` argument, in all the spellings that the Python Argus took.
import { z } from 'zod';
import { type Assertion, definitionOf } from '../assertions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import { type ActionGuard, parseShould, parseSteps, type RunnableStep } from '../runner/written-steps.js';
import { ArgusError } from '../system/errors.js';
import { asText } from '../system/lenient.js';
import { fold } from '../tree/text.js';
import { asAnchorText, asElementAssertion } from './outline-line.js';
import { assertionFor, type Symptom } from './symptom.js';

export interface Clause {
  should: Assertion[];
  /** It names a symptom, and `should` was compiled from that. */
  isSymptom: boolean;
  replay: boolean;
  /** A text that proves the view. */
  anchor?: string;
  url?: string;
  clearStorage: boolean;
  minimize: boolean;
  /** Undefined leaves it to whether Argus launched the app. */
  relaunch?: boolean;
  /** Undefined if they are to be derived from the session. */
  steps?: RunnableStep[];
}

const MAX_ASSERTIONS = 10;

const truthOf = (value: unknown): unknown => (typeof value === 'string' ? /^(?:true|yes|1)$/i.test(value) : value);
const flag = z.preprocess(truthOf, z.boolean().default(false));
const words = asText(z.string().max(2000)).optional();

/** Agents also give a single step without its list. */
const list = (max: number) =>
  z.preprocess(
    (value) => (typeof value === 'object' && !Array.isArray(value) ? [value] : value),
    z.array(z.unknown(), 'must be a list').max(max).optional(),
  );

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
  relaunch: z.optional(z.preprocess(truthOf, z.boolean())),
  steps: list(100),
  should: list(MAX_ASSERTIONS),
});

const FORMS =
  'Give {steps: [{click: "Save"}], should: [{text_visible: "Saved"}]}, or a symptom: {expect: "present" or "absent", target_text}, {expect_status}, {error_text}, {crash: true} or {hang: true}.';
const malformed = (problem: string): ArgusError =>
  new ArgusError('invalid_argument', `The clause is malformed: ${problem}.`, FORMS);

/** `isShown` says whether the app is known to show a text, which is then no line of an outline. */
export function parseClause(
  given: Record<string, unknown>,
  supports: Capabilities,
  guard?: ActionGuard,
  isShown = (_text: string): boolean => true,
): Clause {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)));
  if (!parsed.success)
    throw malformed(parsed.error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; '));
  const { data } = parsed;
  data.anchor_text &&= asAnchorText(data.anchor_text, isShown);
  const url = data.at_url || data.after_url || undefined;
  const symptom = symptomIn(data);
  const kind = symptom?.kind;
  if (kind === 'crash' && !supports.process) throw malformed('only a desktop app can crash');
  if ((url || kind === 'status') && !supports.urls) throw malformed(`${supports.noun} has no URL or status`);
  if (kind === 'error' && !supports.logs) throw malformed(`${supports.noun} has no error log`);
  const { minimize, relaunch, clear_storage: clearStorage, anchor_text: anchor } = data;
  const replay = data.replay || kind === 'crash' || kind === 'hang';
  const steps = data.steps && parseSteps(data.steps, supports, guard);
  const written = symptom
    ? [assertionFor(symptom)]
    : parseShould(data.should ?? [], supports).map((assertion) => withAnchor(assertion, anchor));
  const should = supports.elements ? written.map((assertion) => asElementAssertion(assertion, isShown)) : written;
  return {
    should,
    anchor: fold(anchor ?? '') ? anchor : undefined,
    isSymptom: !!symptom && should[0] === written[0],
    replay,
    url,
    clearStorage,
    minimize,
    relaunch,
    steps,
  };
}

const withAnchor = (assertion: Assertion, anchor = ''): Assertion =>
  fold(anchor) && 'anchor' in definitionOf(assertion).fields ? ({ anchor, ...assertion } as Assertion) : assertion;

/** Undefined if the clause has `should` in its place. */
function symptomIn(clause: z.output<typeof schema>): Symptom | undefined {
  const { expect, expect_status: status, anchor_text: anchor } = clause;
  const [text = '', message = ''] = [clause.target_text || clause.target, clause.error_text?.trim()];
  const [isCrash, isHang] = [clause.crash || expect === 'crash', clause.hang || expect === 'hang'];
  const symptoms = [isCrash, isHang, status, text, message].filter(Boolean).length;
  if (symptoms > 1) throw malformed('it names more than one symptom');
  if (clause.should?.length) {
    if (symptoms > 0 || expect) throw malformed('it has both `should` and a symptom');
    return undefined;
  }
  if (symptoms === 0 && !expect) throw malformed(`\`should\` is ${clause.should ? 'empty' : 'missing'}`);
  if (isCrash || isHang) return { kind: isCrash ? 'crash' : 'hang' };
  if (fold(message)) return { kind: 'error', message };
  if (status) return { kind: 'status', status };
  if (!fold(text) || !expect) throw malformed(fold(text) ? '`expect` is missing' : '`target_text` is missing');
  return { kind: expect as 'present' | 'absent', text, anchor: anchor && fold(anchor) ? anchor : undefined };
}

/** Agents also put a clause into `evidence`. There, `target` alone only names what the bug is about. */
export function clauseInside(evidence: Record<string, unknown> = {}): Record<string, unknown> | undefined {
  const { target_text, target, expect_status, expect, at_url, after_url, replay, anchor_text } = evidence;
  if (expect_status) return { expect_status, at_url, after_url };
  return target_text || (target && expect)
    ? { target_text, target, expect: expect ?? 'present', at_url, after_url, replay, anchor_text }
    : undefined;
}
