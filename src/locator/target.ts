import { ArgusError } from '../system/errors.js';
import { isReachable, type Snapshot, type UiElement } from '../tree/element.js';
import { isListed } from '../tree/listed.js';
import { isControl } from '../tree/roles.js';
import { plural, quote } from '../tree/text.js';
import { describe, title } from './describe.js';
import { Labels } from './labels.js';
import { type ResolveOptions, resolve } from './resolve.js';

const MAX_CANDIDATES = 8;

/** The one element that a description means, or a refusal that says what to ask for instead. */
export function findTarget(snapshot: Snapshot, description: string, options: ResolveOptions = {}): UiElement {
  refuseShaded(snapshot, description, options);
  const found = resolve(snapshot, description, options);
  const [element] = found;
  if (!element) throw missing(snapshot, description, options);
  if (found.length > 1) {
    throw refusal(snapshot, found, {
      code: 'ambiguous',
      cause: `${quote(description)} fits ${plural(found.length, 'element')}:`,
      next: 'Repeat the call with one of these descriptions.',
    });
  }
  if (element.states.has('disabled') && !options.allowDisabled) {
    throw refusal(snapshot, found, {
      code: 'not_actionable',
      cause: `${quote(description)} is disabled:`,
      next: 'Do what the app needs to enable it, or record a bug if it should be enabled.',
    });
  }
  return element;
}

/** A "Save" that is dimmed for a moment is still what "Save" means, and no "Save draft" elsewhere stands in for it. */
function refuseShaded(snapshot: Snapshot, description: string, options: ResolveOptions): void {
  if (!snapshot.elements.some(({ underOverlay }) => underOverlay)) return;
  const accept = (element: UiElement): boolean =>
    (element.underOverlay || isReachable(element)) && (options.accept?.(element) ?? true);
  const fitting = resolve(snapshot, description, { accept, exactOnly: true, includeBlocked: true });
  if (fitting[0] && fitting.every(({ underOverlay }) => underOverlay)) throw behind(snapshot, fitting[0]);
}

function behind({ elements }: Snapshot, element: UiElement): ArgusError {
  if (element.underOverlay)
    return new ArgusError(
      'not_actionable',
      `The ${title(element)} is covered by a shade.`,
      'Close the panel that has dimmed it, or record a bug if nothing should have.',
    );
  const blocker = elements.findLast((other) => isReachable(other) && other.states.has('modal'));
  return new ArgusError(
    'not_actionable',
    `The ${title(element)} is behind ${blocker ? `the ${title(blocker)}` : 'an open menu'}.`,
    'Answer that first, or close it with the key "esc".',
  );
}

function missing(snapshot: Snapshot, description: string, options: ResolveOptions): ArgusError {
  const [blocked] = resolve(snapshot, description, { ...options, includeBlocked: true });
  if (blocked && !isReachable(blocked)) return behind(snapshot, blocked);
  const usable = (element: UiElement): boolean => isListed(element) && (options.accept?.(element) ?? true);
  const similar = Labels.of(snapshot).resembling(description).filter(usable);
  const controls = snapshot.elements.filter((element) => usable(element) && isControl(element.role));
  const candidates = similar.length > 0 ? similar : controls;
  const heading = similar.length > 0 ? ' Similar:' : ' Available:';
  const gaps = snapshot.gaps.map((gap) => ` ${gap}`).join('');
  const [unusable] = options.accept ? resolve(snapshot, description, { exactOnly: true }) : [];
  const wrongKind = unusable ? ` The ${title(unusable)} cannot.` : '';
  return refusal(snapshot, candidates, {
    code: 'no_match',
    cause: `Nothing that can take this action fits ${quote(description)}.${wrongKind}${gaps}${candidates.length > 0 ? heading : ''}`,
    next: 'Observe, and use a description from the outline. Scroll first if it is out of view.',
  });
}

function refusal(
  snapshot: Snapshot,
  elements: UiElement[],
  { code, cause, next }: { code: ArgusError['code']; cause: string; next: string },
): ArgusError {
  const candidates = elements.slice(0, MAX_CANDIDATES).map((element) => describe(snapshot, element));
  const more = elements.length > candidates.length ? [`and ${elements.length - candidates.length} more`] : [];
  return new ArgusError(code, [cause, ...candidates, ...more].join('\n  '), next, { candidates });
}
