import { childrenOf, isElement, isText } from './dom.js';

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** An element's text, excluding fields inside it. */
export function textOfNode(node: Node, { hidden = false } = {}): string {
  if (isText(node)) return node.data;
  if (!isElement(node) || node.matches('select, textarea, script, style')) return '';
  const { display, visibility } = getComputedStyle(node);
  if (!hidden && (display === 'none' || visibility === 'hidden')) return '';
  if (node instanceof HTMLImageElement) return ` ${node.alt} `;
  const inner = [...childrenOf(node)].map((child) => textOfNode(child)).join('');
  return display === 'inline' && node.localName !== 'br' ? inner : ` ${inner} `;
}
