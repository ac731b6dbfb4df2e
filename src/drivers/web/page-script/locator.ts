// Chooses a locator as a person writing a Playwright test would: by what shows, inside its row, by position only at last.
import type { Locator } from '../../../actions/shared/recorded-input.js';
import { tidy } from '../../../tree/text.js';
import { isText, lineage, ROWS } from './dom.js';
import { nodeOf } from './handles.js';
import { hasWords, labelsOf } from './names.js';

const MAX_TEXT_LENGTH = 80;
const ROLE_SELECTORS: Record<string, string> = {
  button: 'button:not([role]), [role=button]',
  link: 'a[href]:not([role]), [role=link]',
};
// Generated names and the names of states would not hold in the next build, or the next moment.
const UNSTABLE =
  /\d{3}|^(?:css|sc|jsx|ng|svelte)-|[^\w-]|^\d|active|selected|focus|hover|open|dirty|valid|editing|completed|checked/i;

type Way = Pick<Locator, 'by' | 'value' | 'name'> & { selector: string; fits?: (element: Element) => boolean };

const textOf = (element: Element): string => tidy(element.textContent ?? '');
const withAttribute = (name: string, value: string): string => `[${name}=${JSON.stringify(value)}]`;
const isShown = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

function selectorOf(element: Element): string {
  const classes = [...element.classList].filter((name) => !UNSTABLE.test(name)).slice(0, 2);
  const type = element.localName === 'input' ? element.getAttribute('type') : null;
  return element.localName + (type ? withAttribute('type', type) : '') + classes.map((name) => `.${name}`).join('');
}

function waysTo(element: HTMLElement): Way[] {
  const attribute = (name: string): string => element.getAttribute(name) ?? '';
  const byAttribute = (by: Way['by'], name: string): Way[] => {
    const value = attribute(name);
    const selector = withAttribute(name, value);
    return value && !(by === 'css' && UNSTABLE.test(value) && name === 'id')
      ? [{ by, value: by === 'css' ? selector : value, selector }]
      : [];
  };
  const text = textOf(element);
  const hasText =
    hasWords(text) &&
    text.length <= MAX_TEXT_LENGTH &&
    !element.matches('select, textarea') &&
    !element.isContentEditable;
  const role =
    attribute('role') || Object.keys(ROLE_SELECTORS).find((name) => element.matches(ROLE_SELECTORS[name] ?? ''));
  // Where an image, hidden text or drawn content adds to the accessible name, the text alone would not match it.
  const isPlain =
    element.childElementCount === 0 &&
    !attribute('aria-labelledby') &&
    ['::before', '::after'].every((side) => getComputedStyle(element, side).content === 'none');
  const [label] = labelsOf(element);
  const labelText = label && !label.querySelector('select, textarea') ? textOf(label) : '';
  const sameText = (other: Element): boolean => textOf(other) === text;
  return [
    ...byAttribute('testId', 'data-testid'),
    ...byAttribute('label', 'aria-label'),
    ...(labelText
      ? [
          {
            by: 'label',
            value: labelText,
            selector: 'input, select, textarea',
            fits: (other) => labelsOf(other).some((own) => textOf(own) === labelText),
          } as Way,
        ]
      : []),
    ...byAttribute('placeholder', 'placeholder'),
    ...(role && hasText && isPlain && role !== 'combobox'
      ? [
          {
            by: 'role',
            value: role,
            name: text,
            selector: ROLE_SELECTORS[role] ?? withAttribute('role', role),
            fits: sameText,
          } as Way,
        ]
      : []),
    ...(hasText && !element.matches('[role=combobox]')
      ? [
          {
            by: 'text',
            value: text,
            selector: '*',
            fits: (other) => sameText(other) && ![...other.children].some(sameText),
          } as Way,
        ]
      : []),
    ...byAttribute('css', 'id'),
    ...byAttribute('css', 'name'),
    ...byAttribute('css', 'title'),
    { by: 'css', value: selectorOf(element), selector: selectorOf(element) },
  ];
}

function matchesIn(scope: ParentNode, { selector, fits }: Way): Element[] {
  return [...scope.querySelectorAll(selector)].filter((other) => (fits?.(other) ?? true) && isShown(other));
}

/** A text that is the whole of an element in this row, and in no other like it. */
function rowAround(element: HTMLElement, holder: HTMLElement): Locator['row'] {
  const selector = holder.matches('li, tr') ? holder.localName : selectorOf(holder);
  const rows = [...(holder.getRootNode() as ParentNode).querySelectorAll(selector)];
  const leaves = (row: Element): Element[] =>
    [row, ...row.querySelectorAll('*')].filter((inner) =>
      [...inner.childNodes].some((child) => isText(child) && child.data.trim()),
    );
  const own = leaves(holder).filter(
    (leaf) => leaf !== holder && !element.contains(leaf) && leaf.childElementCount === 0 && leaf.localName !== 'button',
  );
  const isUnique = (text: string): boolean =>
    rows.every(
      (row) => row === holder || !textOf(row).includes(text) || !leaves(row).some((leaf) => textOf(leaf) === text),
    );
  const text = own
    .map(textOf)
    .find((candidate) => hasWords(candidate) && candidate.length <= MAX_TEXT_LENGTH && isUnique(candidate));
  return text ? { selector, text } : undefined;
}

export function locatorOf(id: string): Locator | undefined {
  const node = nodeOf(id);
  const [given, ...holders] = node ? lineage(node) : [];
  if (!given || [given, ...holders].some((holder) => (holder.getRootNode() as ShadowRoot).mode === 'closed'))
    return undefined;
  // A test clicks the label of a checkbox that is hidden behind it.
  const { width } = given.getBoundingClientRect();
  const element =
    given.matches('input[type=checkbox], input[type=radio], input[type=file]') && width <= 1
      ? (labelsOf(given)[0] ?? given)
      : given;
  const root = element.getRootNode() as ParentNode;
  const ways = waysTo(element);
  const plain = ({ by, value, name }: Way): Locator => ({ by, value, name });
  const onlyIn = (scope: ParentNode): Way | undefined => ways.find((way) => matchesIn(scope, way).length === 1);
  const row = holders.find((holder) => holder.matches(ROWS));
  // The only Delete button of today may have a twin tomorrow.
  const alone = row || matchesIn(root, ways[0] as Way).length > 1 ? undefined : ways[0];
  if (alone) return plain(alone);
  for (const holder of (row ? [row] : holders.slice(0, 4)).filter(
    (candidate) => candidate !== document.body && candidate !== document.documentElement,
  )) {
    const way = onlyIn(holder);
    const scope = way && rowAround(element, holder);
    if (way && scope) return { ...plain(way), row: scope };
  }
  const way = onlyIn(root) ?? (ways[0] as Way);
  const matches = matchesIn(root, way);
  return { ...plain(way), nth: matches.length > 1 ? matches.findIndex((match) => element.contains(match)) : undefined };
}

export function iframeSelector(id: string): string {
  const iframe = nodeOf(id) as HTMLElement;
  const name = ['data-testid', 'title', 'name', 'id'].find((attribute) => iframe.getAttribute(attribute));
  return name
    ? `iframe${withAttribute(name, iframe.getAttribute(name) ?? '')}`
    : `iframe >> nth=${[...document.querySelectorAll('iframe')].indexOf(iframe as HTMLIFrameElement)}`;
}
