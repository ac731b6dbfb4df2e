// Whether something is there, for an author who wrote the assertion and so knows the view.
import { phrase } from '../../steps/syntax.js';
import type { Snapshot } from '../../tree/element.js';
import { clip, fold, quote } from '../../tree/text.js';
import { occurrences } from '../../tree/visible-text.js';
import { type AssertionContext, failed, inconclusive, PASSED, type Result, waitUntil } from './definition.js';
import { type Search, search } from './search.js';
import { type Warning, warningsIn } from './warnings.js';

export const visibleText = phrase.refine((text) => fold(text) !== '', 'must hold something that shows');

export interface Sought extends Pick<Search, 'text' | 'finds' | 'anchor'> {
  within: number;
  /** Why no search could find it in this view, if so. */
  whyUnreachable?(snapshot: Snapshot): string | undefined;
}

export async function expectPresent(
  context: AssertionContext,
  { text, finds, within, whyUnreachable }: Sought,
  whyMissing: (snapshot: Snapshot) => string,
): Promise<Result> {
  let snapshot = await waitUntil(context, within, finds);
  if (!finds(snapshot)) {
    const unreachable = whyUnreachable?.(snapshot);
    if (unreachable) return inconclusive(unreachable);
    const result = await search(context, { text, finds, views: [], knownWarnings: [], quick: true });
    if (result.doubt && result.isIncomplete) return inconclusive(result.doubt);
    if (!result.isFound) return failed(whyMissing(snapshot));
    snapshot = result.snapshot;
  }
  context.state.views.add(snapshot);
  context.state.found.push(text);
  return PASSED;
}

export async function expectAbsent(context: AssertionContext, sought: Sought): Promise<Result> {
  const snapshot = await waitUntil(context, sought.within, (seen) => !sought.finds(seen));
  if (!sought.finds(snapshot)) {
    const unreachable = sought.whyUnreachable?.(snapshot);
    if (unreachable) return inconclusive(unreachable);
    const { isFound, doubt } = await search(context, { ...sought, ...(await knownAbout(context, sought, snapshot)) });
    if (!isFound) return doubt ? inconclusive(doubt) : PASSED;
  }
  return failed(`${quote(clip(sought.text, 200))} is there.`);
}

/** A text that the run has seen has to be missing from the same view, unless the author has confirmed this one. */
async function knownAbout(
  { driver, deadline, state }: AssertionContext,
  { text, anchor }: Sought,
  snapshot: Snapshot,
): Promise<Omit<Search, 'text' | 'finds'>> {
  // Plain text is one view, whatever it says, and a program that has exited prints nothing later.
  if (!driver.supports.elements) {
    const hasExited = !!(await driver.waitForExit?.(deadline, 0));
    return { views: [], knownWarnings: warningsIn(snapshot), quick: hasExited, mayBeEmpty: hasExited };
  }
  const proofs = [...state.found, ...(anchor ? [anchor] : [])];
  state.acceptsRedirect ||= proofs.length > 0;
  const isIntended = ({ kind, ...details }: Warning): boolean =>
    kind === 'sign_in' ||
    kind === 'dialog' ||
    proofs.some((proof) => occurrences(Object.values(details), proof.replace(/\d+/g, '#')) > 0);
  const views = state.views.viewsOf(text);
  const intended = proofs.length > 0 ? warningsIn(snapshot).filter(isIntended) : [];
  const knownWarnings = [...state.views.failuresAtStart, ...intended];
  return { views, knownWarnings, needsKnownView: views.length > 0 && proofs.length === 0 };
}
