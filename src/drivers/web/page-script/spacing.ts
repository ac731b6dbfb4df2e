// Decides whether an element's text continues the word before it, or begins a word or a line.

// A search marks its matches inside words, and may pad them.
const HIGHLIGHT = 'mark, [class*=highlight i], [class*=hilite i], [class*=match i]';

const isHighlight = (element: Element, display: string): boolean =>
  display.startsWith('inline') && element.matches(HIGHLIGHT) && touchesWord(element);

function touchesWord({ previousSibling: before, nextSibling: after, textContent: own }: Element): boolean {
  const joins = (left: string | null, right: string | null): boolean =>
    /[\p{L}\p{N}]$/u.test(left ?? '') && /^[\p{L}\p{N}]/u.test(right ?? '');
  return (before instanceof Text && joins(before.data, own)) || (after instanceof Text && joins(own, after.data));
}

const hasSideSpacing = (style: CSSStyleDeclaration): boolean =>
  [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight].some(
    (length) => Number.parseFloat(length) > 1,
  );

export const isInlineText = (element: Element, display: string): boolean =>
  (display === 'inline' && element.localName !== 'text') ||
  display === 'contents' ||
  display === 'ruby' ||
  isHighlight(element, display);

export function separatorOf(style: CSSStyleDeclaration, isInline: boolean): string {
  if (isInline) return hasSideSpacing(style) ? ' ' : '';
  return style.display.startsWith('inline') || style.display === 'table-cell' ? ' ' : '\n';
}

export function separatorAround(
  element: Element,
  style: CSSStyleDeclaration,
  isInline = isInlineText(element, style.display),
): string {
  const separator = separatorOf(style, isInline && element.localName !== 'br');
  return separator && isHighlight(element, style.display) ? '' : separator;
}

/** Its text with the texts beside it, where only the layout puts a gap between them. It may be a badge, or part of a word. */
export function splitWordsAt(element: Element): string[] {
  if (!touchesWord(element) || !element.checkVisibility()) return [];
  if (separatorAround(element, getComputedStyle(element)) !== ' ') return [];
  const textOf = (node: Node | null): string => (node instanceof Text ? node.data : '');
  return [textOf(element.previousSibling) + element.textContent + textOf(element.nextSibling)];
}
