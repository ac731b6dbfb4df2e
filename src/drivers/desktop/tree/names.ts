import { descendants, type Snapshot, type UiElement } from '../../../tree/element.js';
import { takesCaption } from '../../../tree/naming.js';
import { isControl, natureOf, type Role } from '../../../tree/roles.js';
import { tidy } from '../../../tree/text.js';
import type { RawNode } from '../protocol/methods.js';

// GTK 4 names a widget that has no label after its class.
const CLASS_NAME = /^(?:[A-Z][a-z0-9]+){2,}[A-Z]*$/;
const SHORTCUT = / ?[([](?:(?:Ctrl|Alt|Shift)\+[^()[\]]{1,20}|F\d\d?)[)\]]$/;
const HTML_TAG = /<\/?(?:p|b|i|u|br|font|span|div|qt|html|head|body|center|nobr)\b[^>]*>/gi;

const plain = (text = ''): string => tidy(text.replaceAll('\ufffc', ''));
const tooltip = (text = ''): string => plain(text.replace(HTML_TAG, ' ')).replace(SHORTCUT, '');

/** What a person would call a node, and what else they might. */
export function namesOf(
  node: RawNode,
  role: Role,
  children: UiElement[],
  toolkit?: string,
): Pick<UiElement, 'name' | 'aliases'> {
  // A GTK 3 tab holds its whole page.
  const holdsMore = role === 'dropdown' || role === 'menu' || (role === 'tab' && toolkit !== 'gtk4');
  const isNamedByContent = natureOf(role) === 'press' && !holdsMore;
  const shown = isNamedByContent ? shownText(children) : '';
  let own = plain(node.name);
  if (toolkit === 'gtk4' && role !== 'text' && role !== 'window' && role !== 'dialog') {
    // It also doubles a button's name: "_Save Save".
    own = shown || (CLASS_NAME.test(own) || node.role === 'filler' ? '' : own.replace(SHORTCUT, ''));
  }
  // A dropdown's own name is often just the option chosen.
  const preferred =
    role === 'dropdown' ? [plain(node.label), own === plain(node.value) ? '' : own] : [own, plain(node.label), shown];
  const fallbacks = isControl(role) || role === 'image' ? [plain(node.placeholder), tooltip(node.description)] : [];
  const labels = [...new Set([...preferred, ...fallbacks].filter(Boolean))];
  // The text beside it is a better name than a hint, so the choice is left to `nameByCaptions`.
  if (takesCaption(role) && !preferred.some(Boolean)) return { name: '', aliases: labels };
  return { name: labels[0] ?? '', aliases: labels.slice(1) };
}

/** Qt draws a group box's title without an element for it. Over a single unlabelled field, it is that field's caption. */
export function nameByGroupBoxes({ elements }: Snapshot): void {
  for (const box of elements) {
    if (box.role !== 'group' || !box.name) continue;
    const [field, ...others] = descendants(box).filter(({ role }) => natureOf(role) === 'edit');
    if (field && field === box.children[0] && others.length === 0) field.name ||= box.name;
  }
}

/** The text on a control, leaving out any menu that hangs from it. */
function shownText(children: UiElement[]): string {
  const parts = children
    .filter(({ role }) => role !== 'popup menu' && role !== 'menu item')
    .flatMap((child) => [child, ...descendants(child)]);
  return (parts.find(({ role }) => role === 'button') ?? parts.find(({ role }) => role === 'text'))?.name ?? '';
}
