// Whether a text or an element is there, by the rules of receipts.

import { warningSigns } from '../../assertions/shared/view-history.js';
import { TerminalDriver } from '../../drivers/terminal/driver.js';
import { WebStage } from '../../drivers/web/stage.js';
import { resolve } from '../../locator/resolve.js';
import { line } from '../../outline/outline.js';
import { isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { clip, quote } from '../../tree/text.js';
import { occurrences } from '../../tree/visible-text.js';
import { isFreshlyTyped } from '../../verify/attempt.js';
import { lookFor, type Search, timesIn } from '../../verify/presence.js';
import type { AssertionOf } from '../format/assertions.js';
import { failed, type Judgement, lookUntil, PASSED, type Scene, untold } from './judgement.js';

type OfText = AssertionOf<'text_visible' | 'text_absent'>;
type OfElement = AssertionOf<'element_exists' | 'element_absent'>;

/** "Buy milk" that is still in the field it was typed into has not been added to any list. An editor's text counts. */
function showsText({ text, inFields }: OfText, { moves }: Scene, snapshot: Snapshot): boolean {
  const last = moves.at(-1);
  const isUnsent = last?.kind === 'type' && !last.text.endsWith('\n') && isFreshlyTyped(text, [last]);
  if (timesIn(snapshot, { text, values: inFields ?? (isUnsent || !isFreshlyTyped(text, moves)) }) > 0) return true;
  const areas = snapshot.elements.filter((element) => element.role === 'text area' && isReachable(element));
  return (
    inFields === undefined &&
    occurrences(
      areas.map(({ value = '' }) => value),
      text,
    ) > 0
  );
}

function elementsNamed({ name, roles }: OfElement, snapshot: Snapshot, includeBlocked = false): UiElement[] {
  return resolve(snapshot, name, {
    wholeLabel: true,
    includeBlocked,
    accept: ({ role }) => roles?.includes(role) ?? true,
  });
}

export async function checkPresence(assertion: OfText | OfElement, scene: Scene): Promise<Judgement> {
  const { session, stage, deadline } = scene;
  const text = 'text' in assertion ? assertion.text : assertion.name;
  const finds = (snapshot: Snapshot): boolean =>
    'text' in assertion
      ? showsText(assertion, scene, snapshot)
      : elementsNamed(assertion, snapshot).some(({ states }) => !assertion.state || states.has(assertion.state));
  const isWanted = assertion.kind === 'text_visible' || assertion.kind === 'element_exists';
  const snapshot = await lookUntil(scene, assertion.withinS, (seen) => finds(seen) === isWanted);
  const there = (seen: Snapshot): Judgement => {
    session.surface.seen.add(seen);
    if (!isWanted) return failed(`${quote(clip(text, 200))} is there.`);
    scene.proven.push(text);
    return PASSED;
  };
  if (finds(snapshot)) return there(snapshot);
  if ('name' in assertion && session.surface.kind === 'screen' && text.includes(' > '))
    return untold("A closed menu's items cannot be seen. Click the menu, and name the item alone.");

  if ('name' in assertion && !isWanted && !elementsNamed(assertion, snapshot, true).every(isReachable))
    return untold(`${quote(clip(text, 200))} lies behind a dialog or shade. Close that first.`);

  const common = { text, finds, values: true };
  const search: Search = isWanted
    ? { ...common, views: [], harmless: [], needsControl: false, hurry: true }
    : { ...common, ...controlFor(text, assertion.anchor, scene, snapshot) };
  const found = await lookFor(stage, search, deadline);
  if ('isThere' in found && found.isThere) return there(found.snapshot);
  if ('doubt' in found && (found.isBlind || !isWanted))
    return untold(`${found.doubt.replace('anchor_text', 'anchor')}.`);
  return isWanted ? failed(whyMissing(assertion, snapshot)) : PASSED;
}

/** A text that the scenario has seen has to be missing from the same view. An author who has proven the view knows what it shows. */
function controlFor(
  text: string,
  anchor: string | undefined,
  { session, stage, proven }: Scene,
  snapshot: Snapshot,
): Omit<Search, 'text' | 'values'> {
  const { surface } = session;
  const signs = warningSigns(snapshot);
  // A terminal has one view, whatever it prints, and one whose program has ended gets no late content.
  if (surface instanceof TerminalDriver) {
    const hasEnded = !!surface.program.exit;
    return { anchor, views: [], harmless: signs, needsControl: false, hurry: hasEnded, mayBeEmpty: hasEnded };
  }
  const proofs = [...proven, ...(anchor ? [anchor] : [])];
  if (proofs.length > 0 && stage instanceof WebStage) stage.asked = undefined;
  const isMeant = (sign: string): boolean =>
    /^a (?:sign-in|dialog)/.test(sign) || proofs.some((proof) => occurrences([sign], proof.replace(/\d+/g, '#')) > 0);
  const views = surface.seen.viewsOf(text);
  const harmless = [...surface.seen.failuresAtStart, ...(proofs.length > 0 ? signs.filter(isMeant) : [])];
  return { anchor, views, harmless, needsControl: views.length > 0 && proofs.length === 0 };
}

function whyMissing(assertion: OfText | OfElement, snapshot: Snapshot): string {
  if ('text' in assertion) {
    const isInField = assertion.inFields === undefined && timesIn(snapshot, { text: assertion.text, values: true }) > 0;
    return `${quote(clip(assertion.text, 200))} ${isInField ? 'is only in the field that it was typed into. To check a field, use value' : 'does not show'}.`;
  }
  const [similar] = resolve(snapshot, assertion.name);
  return `No element fits ${quote(assertion.name)}${assertion.state ? ` and is ${assertion.state}` : ''}.${similar ? ` There is: ${line(snapshot, similar)}` : ''}`;
}
