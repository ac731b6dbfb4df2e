import { descendants, type UiElement } from '../../../tree/element.js';
import { takesCaption } from '../../../tree/naming.js';
import { categoryOf, isControl, type Role } from '../../../tree/roles.js';
import { tidy } from '../../../tree/text.js';
import type { RawNode } from '../protocol/methods.js';
import type { Quirks } from '../quirks/index.js';

export const SHORTCUT = / ?[([](?:(?:Ctrl|Alt|Shift)\+[^()[\]]{1,20}|F\d\d?)[)\]]$/;
const HTML_TAG = /<\/?(?:p|b|i|u|br|font|span|div|qt|html|head|body|center|nobr)\b[^>]*>/gi;

const plain = (text = ''): string => tidy(text.replaceAll('\ufffc', ''));
const tooltip = (text = ''): string => plain(text.replace(HTML_TAG, ' ')).replace(SHORTCUT, '');
// The lines after a plain tooltip's first one are help.
const firstLine = (text = ''): string => (text.includes('<') ? text : (text.trim().split('\n')[0] ?? ''));

type Names = Pick<UiElement, 'name' | 'aliases'>;

export function namesOf(node: RawNode, role: Role, children: UiElement[], quirks: Quirks): Names {
  const shown = contentName(role, children);
  const reported = plain(node.name);
  const own = quirks.fixName?.(reported, node, role, children) ?? reported;
  // A dropdown's own name is often just the selected option.
  const isValue = own !== '' && [node.value, node.value_text].some((value) => own === plain(value));
  // The text of a label around a control goes on with what the control holds.
  const label = own && plain(node.label) === `${own} ${plain(node.value)}` ? own : plain(node.label);
  const preferred = role === 'dropdown' ? [label, isValue ? '' : own] : [own, label, shown];
  const fallbacks =
    isControl(role) || role === 'image'
      ? [plain(node.placeholder), tooltip(firstLine(node.description)), tooltip(node.description)]
      : [];
  const labels = [...new Set([...preferred, ...fallbacks].filter(Boolean))];
  // The text beside it is a better name than a hint, so the choice is left to `nameByCaptions`.
  if (takesCaption(role) && !preferred.some(Boolean)) return { name: '', aliases: labels };
  return { name: labels[0] ?? '', aliases: labels.slice(1) };
}

/** The text on a control. Dropdowns and menus contain their items, and a GTK 3 tab contains its whole page. */
export function contentName(role: Role, children: UiElement[]): string {
  // A slider draws its value, and a group box that can be ticked has its whole group inside.
  const isGroupBox =
    role === 'checkbox' &&
    children.some(
      (child) =>
        isControl(child.role) || (child.role === 'group' && descendants(child).some((part) => isControl(part.role))),
    );
  const hasOwnText = categoryOf(role) === 'press' && !['dropdown', 'menu', 'tab', 'slider'].includes(role);
  return hasOwnText && !isGroupBox ? firstText(children) : '';
}

/** Ignores any menu that is attached to the control. */
export function firstText(children: UiElement[]): string {
  const parts = children
    .filter(({ role }) => role !== 'popup menu' && role !== 'menu item')
    .flatMap((child) => [child, ...descendants(child)]);
  return (parts.find(({ role }) => role === 'button') ?? parts.find(({ role }) => role === 'text'))?.name ?? '';
}
