// Chooses a Playwright locator: by user-visible attributes first, then scoped to a row, and by index as a last resort.
import { DIALOGS, type Locator } from '../../../actions/shared/recorded-input.js';
import type { RecordedElement } from '../../../locator/recorded-syntax.js';
import { patternFor } from '../../../locator/volatile.js';
import { contains, type Point } from '../../../tree/geometry.js';
import { normalize, tidy } from '../../../tree/text.js';
import { ancestorsOf, isPageRoot, ROWS } from './dom.js';
import { nodeOf } from './handles.js';
import { labelsOf } from './labels.js';
import { hasWords, textOfNode } from './node-text.js';
import { rowAround } from './row-locator.js';

const MAX_TEXT_LENGTH = 80;
const MAX_CARD_DEPTH = 6;
const INPUT_BUTTONS = 'input:is([type=submit], [type=button], [type=reset])';
const ROLE_SELECTORS: Record<string, string> = {
  button: `:is(button, ${INPUT_BUTTONS}):not([role]), [role=button]`,
  link: 'a[href]:not([role]), [role=link]',
};
// Generated names change between builds, and state names change at run time.
const UNSTABLE =
  /\d{3}|^(?:css|sc|jsx|ng|svelte)-|[^\w-]|^\d|active|selected|focus|hover|open|dirty|valid|editing|completed|checked|(?:^|-)(?:even|odd|first|last)(?:-|$)/i;

type Candidate = Pick<Locator, 'by' | 'value' | 'name'> & { selector: string; filter?: (element: Element) => boolean };

const textOf = (element: Element): string => tidy(element.textContent ?? '');
const withAttribute = (name: string, value: string): string => `[${name}=${JSON.stringify(value)}]`;
const isShown = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

function selectorOf(element: Element): string {
  const classes = [...element.classList].filter((name) => !UNSTABLE.test(name)).slice(0, 2);
  const type = element.localName === 'input' ? element.getAttribute('type') : null;
  return element.localName + (type ? withAttribute('type', type) : '') + classes.map((name) => `.${name}`).join('');
}

function candidatesFor(element: HTMLElement): Candidate[] {
  const attribute = (name: string): string => element.getAttribute(name) ?? '';
  const byAttribute = (by: Candidate['by'], name: string): Candidate[] => {
    const value = attribute(name);
    const selector = withAttribute(name, value);
    return value && !(by === 'css' && UNSTABLE.test(value) && name === 'id')
      ? [{ by, value: by === 'css' ? selector : value, selector }]
      : [];
  };
  const text = element.matches(INPUT_BUTTONS) ? tidy(attribute('value')) : textOf(element);
  const hasText =
    hasWords(text) &&
    text.length <= MAX_TEXT_LENGTH &&
    !element.matches('select, textarea') &&
    !element.isContentEditable;
  const role =
    attribute('role') || Object.keys(ROLE_SELECTORS).find((name) => element.matches(ROLE_SELECTORS[name] ?? ''));
  // Images, hidden text and generated content add to the accessible name, so the text alone would not match it.
  const isPlain =
    element.childElementCount === 0 &&
    !attribute('aria-labelledby') &&
    ['::before', '::after'].every((side) => getComputedStyle(element, side).content === 'none');
  const [label] = labelsOf(element);
  const labelText = label && !label.querySelector('select, textarea') ? textOf(label) : '';
  const sameText = (other: Element): boolean => textOf(other) === text;
  // An icon or an input may have the same accessible name.
  const sameName = (other: Element): boolean =>
    sameText(other) ||
    tidy(other.ariaLabel ?? (other instanceof HTMLInputElement ? other.value : textOfNode(other))) === text;
  const candidates = [...byAttribute('testId', 'data-testid'), ...byAttribute('label', 'aria-label')];
  if (labelText) {
    const filter = (other: Element): boolean => labelsOf(other).some((own) => textOf(own) === labelText);
    candidates.push({ by: 'label', value: labelText, selector: 'input, select, textarea', filter });
  }
  candidates.push(...byAttribute('placeholder', 'placeholder'));
  if (role && hasText && isPlain && role !== 'combobox') {
    const selector = ROLE_SELECTORS[role] ?? withAttribute('role', role);
    candidates.push({ by: 'role', value: role, name: text, selector, filter: sameName });
  }
  // Playwright would click the innermost element with the text, which may be a dot for screen readers.
  const isForScreenReaders = (): boolean =>
    [...element.querySelectorAll('*')].some((part) => sameText(part) && part.getBoundingClientRect().width <= 1);
  if (hasText && !isForScreenReaders() && !element.matches('[role=combobox]')) {
    // Playwright reads the caption of an input button as its text.
    const filter = (other: Element): boolean =>
      other.matches(INPUT_BUTTONS) ? sameName(other) : sameText(other) && ![...other.children].some(sameText);
    candidates.push({ by: 'text', value: text, selector: '*', filter });
  }
  candidates.push(...['id', 'name', 'title'].flatMap((name) => byAttribute('css', name)));
  return [...candidates, { by: 'css', value: selectorOf(element), selector: selectorOf(element) }];
}

function matchesIn(scope: ParentNode, { selector, filter }: Candidate): Element[] {
  return [...scope.querySelectorAll(selector)].filter((other) => (filter?.(other) ?? true) && isShown(other));
}

/** Playwright measures from the padding box. */
function positionIn(element: HTMLElement, at: Point): Point | undefined {
  const box = element.getBoundingClientRect();
  if (!contains(box, at)) return undefined;
  return { x: at.x - box.x - element.clientLeft, y: at.y - box.y - element.clientTop };
}

/** `offCentre` is where the pointer went if the centre was covered, or belonged to another control. */
export function locatorOf(
  id: string,
  recorded?: RecordedElement | null,
  clicked?: Node,
  offCentre?: Point,
): Locator | undefined {
  const node = nodeOf(id);
  const [given, ...ancestors] = node ? ancestorsOf(node) : [];
  if (!given || [given, ...ancestors].some((ancestor) => (ancestor.getRootNode() as ShadowRoot).mode === 'closed'))
    return undefined;
  // A test clicks the label of a checkbox that is hidden or covered.
  const labels = given.matches('input[type=checkbox], input[type=radio], input[type=file]') ? labelsOf(given) : [];
  const isHidden = given.getBoundingClientRect().width <= 1;
  const element = labels.find((label) => label === clicked) ?? (isHidden ? labels[0] : undefined) ?? given;
  const root = element.getRootNode() as ParentNode;
  const candidates = candidatesFor(element);
  const position = offCentre && positionIn(element, offCentre);
  const near = recorded?.near ?? [];
  const plain = (candidate: Candidate, scope = root): Locator => {
    const { by, value, name } = candidate;
    const isLabel = recorded && (by === 'role' || by === 'text' || by === 'label');
    const pattern = isLabel ? patternFor(name ?? value, recorded.label.tolerance) : undefined;
    const fits = (other: Element): boolean =>
      !other.contains(element) &&
      !element.contains(other) &&
      new RegExp(pattern ?? '').test(other.ariaLabel ?? textOf(other));
    return {
      by,
      value,
      name,
      position,
      ...(pattern && ![...scope.querySelectorAll(candidate.selector)].some(fits) && { pattern }),
    };
  };
  const onlyIn = (scope: ParentNode): Candidate | undefined =>
    candidates.find((candidate) => matchesIn(scope, candidate).length === 1);
  const first = candidates[0] as Candidate;
  const row = ancestors.find((ancestor) => ancestor.matches(ROWS));
  // Inside a row, always scope to the row: a unique Delete button stops being unique when a row is added.
  if (!row && near.length === 0 && matchesIn(root, first).length <= 1)
    return { ...plain(first), ...(recorded && element.parentElement?.closest(DIALOGS) && { isInDialog: true }) };
  const rowSelector = (ancestor: HTMLElement): string =>
    ancestor.matches('li, tr') ? ancestor.localName : selectorOf(ancestor);
  const hasHint = (ancestor: HTMLElement): boolean =>
    normalize(textOf(ancestor))
      .replaceAll(' ', '')
      .includes(normalize(near[0]?.text ?? '').replaceAll(' ', ''));
  const cards = ancestors.slice(0, MAX_CARD_DEPTH).filter((item) => !isPageRoot(item));
  for (const ancestor of row ? [row] : [...cards.filter(hasHint), ...cards.slice(0, 4)]) {
    const candidate = onlyIn(ancestor);
    const scope = candidate && rowAround(element, ancestor, rowSelector(ancestor), near);
    if (candidate && scope) return { ...plain(candidate, ancestor), row: scope };
  }
  const candidate = onlyIn(root) ?? first;
  const matches = matchesIn(root, candidate);
  if (matches.length <= 1) return plain(candidate);
  const { pattern: _, ...numbered } = plain(candidate);
  return { ...numbered, nth: matches.findIndex((match) => element.contains(match)), of: matches.length };
}

export function iframeSelector(id: string): string {
  const iframe = nodeOf(id) as HTMLElement;
  const name = ['data-testid', 'title', 'name', 'id'].find((attribute) => iframe.getAttribute(attribute));
  return name
    ? `iframe${withAttribute(name, iframe.getAttribute(name) ?? '')}`
    : `iframe >> nth=${[...document.querySelectorAll('iframe')].indexOf(iframe as HTMLIFrameElement)}`;
}

/** Which of the elements with these ids a node is, holds or lies in. */
export function relate(node: HTMLElement, ids: string[]): Record<'same' | 'holds' | 'heldBy', string[]> {
  const around = ancestorsOf(node);
  const lines = ids.flatMap((id) => {
    const other = nodeOf(id);
    return other ? [{ id, line: ancestorsOf(other) }] : [];
  });
  const where = (test: (line: HTMLElement[]) => boolean): string[] =>
    lines.filter(({ line }) => test(line)).map(({ id }) => id);
  return {
    same: where(([own]) => own === node),
    holds: where((line) => line.includes(node, 1)),
    heldBy: where(([own]) => around.includes(own as HTMLElement, 1)),
  };
}
