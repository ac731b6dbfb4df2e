import { ArgusError } from '../system/errors.js';
import { isReachable, type Snapshot, type UiElement } from '../tree/element.js';
import { isListed } from '../tree/listed.js';
import { nearest, rowOf } from '../tree/neighbours.js';
import { isControl } from '../tree/roles.js';
import { plural, quote } from '../tree/text.js';
import { describe, title } from './describe.js';
import { contextLabels, targetLabels } from './grammar.js';
import { Labels } from './labels.js';
import { parseRecorded } from './recorded-syntax.js';
import { match, type ResolveOptions, resolve } from './resolve.js';
import { leadAlike } from './twins.js';

const MAX_CANDIDATES = 8;
const MAX_SUGGESTIONS = 4;
const MAX_UNNAMED = 3;
const MAX_AVAILABLE = 20;

/** The one element that a description matches. Otherwise throws an error that suggests other descriptions. */
export function findTarget(snapshot: Snapshot, description: string, options: ResolveOptions = {}): UiElement {
  rejectUnderOverlay(snapshot, description, options);
  const found = resolve(snapshot, description, options);
  const [element] = found;
  if (!element) throw noMatchError(snapshot, description, options);
  if (found.length > 1 && !(options.mayFollowAny && leadAlike(found))) {
    const cause = `${quote(description)} matches ${plural(found.length, 'element')}:`;
    throw listingError(snapshot, found, 'ambiguous', cause, 'Repeat the call with one of these descriptions.');
  }
  if (element.states.has('disabled') && !options.allowDisabled) {
    const next = 'Do what the app needs to enable it, or record a bug if it should be enabled.';
    const subject = parseRecorded(description) ? 'The element' : quote(description);
    throw listingError(snapshot, found, 'not_actionable', `${subject} is disabled:`, next);
  }
  return element;
}

/** If "Save" is under an overlay, "Save draft" elsewhere must not match in its place. */
function rejectUnderOverlay(snapshot: Snapshot, description: string, options: ResolveOptions): void {
  if (!snapshot.elements.some(({ underOverlay }) => underOverlay)) return;
  const accept = (element: UiElement): boolean =>
    (element.underOverlay || isReachable(element)) && (options.accept?.(element) ?? true);
  const matches = resolve(snapshot, description, { accept, exactOnly: true, includeBlocked: true });
  if (matches[0] && matches.every(({ underOverlay }) => underOverlay)) throw blockedError(snapshot, matches[0]);
}

function blockedError({ elements }: Snapshot, element: UiElement): ArgusError {
  if (element.underOverlay)
    return new ArgusError(
      'not_actionable',
      `The ${title(element)} is covered by an overlay.`,
      'Close the panel that opened the overlay, or record a bug if there should be no overlay.',
    );
  const blocker = elements.findLast((other) => isReachable(other) && other.states.has('modal'));
  return new ArgusError(
    'not_actionable',
    `The ${title(element)} is behind ${blocker ? `the ${title(blocker)}` : 'an open menu'}.`,
    'Respond to that first, or close it with the key "esc".',
  );
}

function noMatchError(snapshot: Snapshot, description: string, options: ResolveOptions): ArgusError {
  const [blocked] = resolve(snapshot, description, { ...options, includeBlocked: true });
  if (blocked && !isReachable(blocked)) return blockedError(snapshot, blocked);
  if (parseRecorded(description)) {
    const cause = `The element that this step was recorded on is not there, and no other may take its place: ${description}.`;
    return new ArgusError('no_match', cause, "Restore the app's data, or record the step again.", { candidates: [] });
  }
  const { elements, isGuess } = match(snapshot, description, { ...options, guesses: 'any' });
  if (isGuess && elements[0]) return partialLabelError(description, describe(snapshot, elements[0]));
  const usable = (element: UiElement): boolean => isListed(element) && (options.accept?.(element) ?? true);
  const controls = snapshot.elements.filter((element) => usable(element) && isControl(element.role));
  const labels = Labels.of(snapshot);
  const alike = labels.resembling(targetLabels(description));
  const contexts = contextLabels(description).flatMap((label) => labels.named(label));
  const named = [...contexts, ...alike];
  // The best match may itself be the name of the row that is meant.
  const rows = [...contexts, ...alike.slice(0, 1)].flatMap((text) => rowOf(text) ?? []);
  const isInNamedRow = (element: UiElement): boolean => rows.some((row) => row === rowOf(element));
  const likeliest = [...alike.filter(isInNamedRow), ...alike.filter((element) => !isInNamedRow(element))];
  const beside = unnamedBeside(named.filter(isListed).slice(0, MAX_SUGGESTIONS), controls);
  const similar = [...new Set([...likeliest.filter(usable).slice(0, MAX_SUGGESTIONS), ...beside])];
  // On a full page, the first few controls are its header's, and no likelier than any others.
  const candidates = similar.length > 0 ? similar : controls.length > MAX_AVAILABLE ? [] : controls;
  const heading = similar.length > 0 ? ' Similar:' : ' Available:';
  const gaps = snapshot.gaps.map((gap) => ` ${gap}`).join('');
  const [unusable] = options.accept ? resolve(snapshot, description, { exactOnly: true }) : [];
  const wrongKind = unusable ? ` The ${title(unusable)} does not support it.` : '';
  const cause = `No element that supports this action matches ${quote(description)}.${wrongKind}${gaps}${candidates.length > 0 ? heading : ''}`;
  const next = 'Observe, and use a description from the outline. Scroll first if it is out of view.';
  return listingError(snapshot, candidates, 'no_match', cause, next);
}

/** A control that no words can match may be the one in the row of a text that is named, or next to it. */
function unnamedBeside(texts: UiElement[], controls: UiElement[]): UiElement[] {
  const unnamed = controls.filter(({ name, isNamedByCode }) => isNamedByCode || !/\p{L}/u.test(name));
  const found = texts.flatMap((text) =>
    rowOf(text) ? unnamed.filter((control) => rowOf(control) === rowOf(text)) : nearest(text, unnamed),
  );
  return [...new Set(found)].slice(0, MAX_UNNAMED);
}

export function partialLabelError(given: string, full: string): ArgusError {
  const cause = `${quote(given)} is only part of a label, and the rest may change what it does:\n  ${full}`;
  const next = 'Nothing was done. If that is what you mean, repeat the call with this description.';
  return new ArgusError('no_match', cause, next, { candidates: [full], partial_label: true });
}

function listingError(
  snapshot: Snapshot,
  elements: UiElement[],
  code: ArgusError['code'],
  cause: string,
  next: string,
) {
  const candidates = elements.slice(0, MAX_CANDIDATES).map((element) => describe(snapshot, element));
  const more = elements.length > candidates.length ? [`and ${elements.length - candidates.length} more`] : [];
  return new ArgusError(code, [cause, ...candidates, ...more].join('\n  '), next, { candidates });
}
