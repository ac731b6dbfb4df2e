// A verified finding as a scenario that fails while the symptom is there.

import type { Action } from '../actions/index.js';
import { permissionsIn } from '../actions/shared/permissions.js';
import { type Assertion, definitionOf, passesOnNothing } from '../assertions/index.js';
import { LATE_SYMPTOM_S } from '../assertions/shared/playwright.js';
import { isFreshlyTyped } from '../assertions/shared/text.js';
import type { Capabilities } from '../drivers/capabilities.js';
import { type AssertionStep, type Check, isActionStep } from '../ledger/receipts.js';
import type { Finding } from '../ledger/records.js';
import { CREDENTIALS_VARIABLE } from '../secrets/http-auth.js';
import { needsInput } from '../secrets/inputs.js';
import { beginningAs, type ExportedTest, Inexpressible, requireNoSetup, type StoredOptions } from './exported-test.js';
import { type ScenarioContent, writeScenario } from './scenario-file.js';

type BrowserOptions = Pick<ScenarioContent, 'viewport'> &
  Partial<Extract<Action, { kind: 'media' }>> & { userAgent?: string };

export function scenarioFile(
  { id, title }: Finding,
  check: Check,
  supports: Capabilities,
  more?: Pick<ScenarioContent, 'commands' | 'hidden'>,
): ExportedTest {
  requireNoSetup(check);
  const comment = `Exported by Argus from the finding ${id}. It fails while the symptom is there.`;
  return journeyFile(title, check, supports, { comment, ...more });
}

/** Leaves out what the check's `setup` prepared. Throws `Inexpressible`. */
export function journeyFile(
  name: string,
  check: Check,
  supports: Capabilities,
  more?: Pick<ScenarioContent, 'comment' | 'commands' | 'hidden'>,
): ExportedTest {
  const start = check.start ?? (check.url ? { url: check.url } : undefined);
  const { viewport, colorScheme, reducedMotion, userAgent }: BrowserOptions = check.options ?? {};
  const actions = check.steps.filter(isActionStep);
  if (!start) throw new Inexpressible('it is not known how the app is launched');
  if (userAgent) throw new Inexpressible('it begins on an emulated device');
  if (check.clearStorage && actions.some(({ isDone }) => isDone))
    throw new Inexpressible('no step clears the storage between its steps and its check');
  const preferences: Action[] =
    colorScheme || reducedMotion ? [{ kind: 'media', colorScheme, reducedMotion }, { kind: 'relaunch' }] : [];
  const done = actions.map(({ action }) => action);
  const lastDone = check.steps.findLastIndex((step) => isActionStep(step) && step.isDone);
  const readsLog = check.should.some(({ assertion }) => definitionOf(assertion).needs === 'logs');
  const options: StoredOptions = check.options ?? {};
  const steps = [
    ...beginningAs(options.user).map(({ action }) => action),
    ...preferences,
    ...check.steps.flatMap((step, index): (Action | Assertion)[] => {
      if (!isActionStep(step)) return [step.assertion];
      // Only a restart empties the log of what the steps before the verdict's own start left there.
      const isFreshStart = readsLog && index === lastDone + 1 && lastDone >= 0 && step.action.kind === 'navigate';
      return isFreshStart ? [step.action, { kind: 'relaunch' }] : [step.action];
    }),
    ...[...new Set(check.should.flatMap(controlsOf))].map(
      (text): Assertion => ({ kind: 'text_visible', text, within: 5 }),
    ),
    ...check.should.map((step) =>
      anchored(withLongerWait(step.isSymptom ? asScenario(step.assertion, done) : step.assertion), step),
    ),
  ];
  const file = writeScenario({ name, start, viewport, granted: permissionsIn(options), steps, ...more }, supports);
  return { ...file, inputs: [...file.inputs, ...(options.httpCredentials ? [CREDENTIALS_VARIABLE] : [])] };
}

/** The texts that show that this is the view where the bug was found. A file needs all of them, so they are the safest few. */
function controlsOf({ assertion, recorded, anchor }: AssertionStep): string[] {
  if (anchor) return [anchor];
  const { near = [], label, headings = [] } = recorded?.markers ?? {};
  const isErrorView =
    definitionOf(assertion).needs === 'logs' || recorded?.warnings.some(({ kind }) => kind === 'message');
  const texts = [headings[0], ...near.slice(0, !isErrorView || label ? 2 : headings[0] ? 0 : 1)];
  const isNeeded = passesOnNothing(assertion) && !(assertion as { anchor?: string }).anchor;
  return isNeeded ? texts.filter((text): text is string => !!text && !needsInput(text)) : [];
}

/** A crash or an error may come later than it did. */
function withLongerWait(assertion: Assertion): Assertion {
  if (assertion.kind === 'still_running') return { ...assertion, seconds: Math.max(assertion.seconds, LATE_SYMPTOM_S) };
  return assertion.kind === 'no_errors' ? { ...assertion, within: assertion.within ?? LATE_SYMPTOM_S } : assertion;
}

/** A released clause counts no field for a text that was just typed, and does not wait for a text to go. */
function asScenario(assertion: Assertion, actions: Action[]): Assertion {
  if (assertion.kind !== 'text_visible' && assertion.kind !== 'text_absent') return assertion;
  return {
    ...assertion,
    ...(isFreshlyTyped(assertion.text, actions) && { in_fields: false }),
    ...(assertion.kind === 'text_absent' && { within: 0 }),
  };
}

/** A file has no session that knows the view, so what is missing needs an anchor to count. */
function anchored(assertion: Assertion, { recorded }: AssertionStep): Assertion {
  const { fields, failsOnSight } = definitionOf(assertion);
  const own = assertion as { anchor?: string; in?: string };
  // With an anchor, a scenario takes any of these as a reason for doubt.
  const isPlain =
    !recorded?.isRedirected && recorded?.warnings.every(({ kind }) => kind !== 'message' && kind !== 'failed_request');
  const anchor = isPlain && !needsInput(recorded?.landmark ?? '') && recorded?.landmark;
  return anchor && 'anchor' in fields && !failsOnSight && !own.anchor && !own.in
    ? ({ ...assertion, anchor } as Assertion)
    : assertion;
}
