import type { Snapshot, UiElement } from './element.js';
import { onSameLine } from './geometry.js';
import { caption, overlaidText, rowOf, textBelow, wrapperOf } from './neighbours.js';
import { natureOf, type Role } from './roles.js';

const SECRET_LABEL =
  /\b(?:pass(?:word|phrase|code|wort)|pin|secret|token|(?:api|access|private|licen[cs]e) key)\b|mot de passe|contraseña|пароль|密码|パスワード/iu;

/** A field may be known only by its name in code, such as `apiKey`. */
const suggestsSecret = (label: string): boolean =>
  SECRET_LABEL.test(label) || SECRET_LABEL.test(label.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' '));

const secretAreas = new WeakSet<UiElement>();

/** Whether a line break is text to this field. A text area for a secret counts as a password field, and still takes them. */
export const holdsLines = (field: UiElement): boolean => field.role === 'text area' || secretAreas.has(field);

export const takesCaption = (role: Role): boolean =>
  natureOf(role) === 'edit' || ['checkbox', 'radio', 'switch', 'dropdown', 'slider'].includes(role);

/** Names the controls that have no name by the text beside or above them. */
export function nameByCaptions({ elements }: Snapshot): void {
  for (const element of elements) {
    const { role, name } = element;
    const side = role === 'checkbox' || role === 'radio' ? 'after' : 'before';
    if (name || !takesCaption(role)) continue;
    const [text, ...others] = side === 'after' ? boxCaptions(element) : fieldCaptions(element);
    element.aliases.push(...others.map((other) => other.name));
    // A banner above an editor is no caption, and its length gives it away.
    const isCaption = text && (role !== 'text area' || text.name.length <= 40);
    // In a row, the text is the row's own: a double click on it edits it, and must not tick the box twice.
    if (isCaption && side === 'after' && rowOf(element)) element.aliases.push(text.name);
    else element.name = isCaption ? text.name : (element.aliases.shift() ?? '');
  }
}

/** A settings row has its text first and its box last. That holds only where all of its parts come in such pairs. */
function boxCaptions(box: UiElement): UiElement[] {
  const parts = box.parent?.children ?? [];
  const isTextFirst =
    parts.length % 2 === 0 && parts.every(({ role }, index) => (role === box.role) === (index % 2 === 1));
  const text = (isTextFirst ? caption(box, 'before') : undefined) ?? caption(box, 'after');
  return text ? [text] : [];
}

/** Best first. A prefix such as "$" names a field only if nothing else does. */
function fieldCaptions(field: UiElement): UiElement[] {
  const over = natureOf(field.role) === 'edit' ? overlaidText(field) : undefined;
  const direct = unclaimed(caption(field, 'before'), field);
  if (!over && direct && /[\p{L}\p{N}]/u.test(direct.name)) return [direct];
  const wrapper = wrapperOf(field);
  const found = [...new Set([over, wrapper && unclaimed(caption(wrapper, 'before'), field), direct])].filter(
    (text) => !!text,
  );
  // What stands under a field with a placeholder is a hint or an error.
  const below = found.length === 0 && field.aliases.length === 0 ? textBelow(field) : undefined;
  return below ? [below] : found;
}

/** Text that belongs under one field is no caption for the next, nor is text beside one for its like on the line below. */
function unclaimed(text: UiElement | undefined, field: UiElement): UiElement | undefined {
  if (!text) return undefined;
  const parts = text.parent?.children ?? [];
  const place = parts.indexOf(text);
  const [previous, next] = [parts[place - 1], parts[place + 1]];
  const isBeside = ({ frame }: UiElement): boolean => !!frame && !!text.frame && onSameLine(frame, text.frame);
  const namesNext = next?.role === field.role && next.name === text.name && isBeside(next) && !isBeside(field);
  return namesNext || (previous && textBelow(previous) === text) ? undefined : text;
}

/** Not every secret is masked, and GTK 4 reports a masked GtkEntry as plain text. So a field's label counts too. */
export function markSecretFields({ elements }: Snapshot, holdingSecrets?: ReadonlySet<string>): void {
  for (const element of elements) {
    const isLabelled =
      ['text field', 'text area'].includes(element.role) && [element.name, ...element.aliases].some(suggestsSecret);
    if (!isLabelled && !holdingSecrets?.has(element.id)) continue;
    if (element.role === 'text area') secretAreas.add(element);
    element.role = 'password field';
    if (element.value) element.withheld = true;
    element.value = undefined;
  }
}
