// Fields and forms.
import type { FieldState, PageApi } from '../page-api.js';
import { editorAround } from './code-editor.js';
import { activeElement, ancestorsOf, elementAt, rectOf } from './dom.js';
import { extraBoxes, targetField } from './guard.js';
import { elementOf, idOf } from './handles.js';
import { textIn } from './names.js';
import { isSecure } from './secrets.js';

const FORMATS: Record<string, string> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  month: 'YYYY-MM',
  week: 'YYYY-Www',
  color: '#rrggbb',
  range: 'a number within its range',
};

function dispatchChange(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

export function focus(id: string, selection: 'all' | 'end' | 'keep'): ReturnType<PageApi['focus']> {
  const element = elementOf(id);
  element?.focus({ preventScroll: true });
  const active = activeElement();
  if (!element || !active || !ancestorsOf(active).includes(element)) return 'unfocused';
  if (active instanceof HTMLInputElement && active.type in FORMATS) return 'value';
  if (selection === 'keep') return 'keys';
  if (editorAround(element)) return 'editor';
  if (active instanceof HTMLInputElement || active instanceof HTMLTextAreaElement) active.select();
  else getSelection()?.selectAllChildren(active);
  if (selection === 'end') getSelection()?.modify('move', 'forward', 'documentboundary');
  if (!active.isContentEditable) return 'keys';
  return /\bmonospace\b/.test(getComputedStyle(active).fontFamily) ? 'code' : 'rich';
}

export function setValue(id: string, value: string): string | undefined {
  const input = elementOf(id) as HTMLInputElement;
  const probe = input.cloneNode() as HTMLInputElement;
  probe.value = value;
  const isValid =
    input.type === 'range'
      ? Number(probe.value) === Number(value)
      : input.type === 'color'
        ? probe.value === value.toLowerCase()
        : !!probe.value === !!value;
  if (!isValid) return FORMATS[input.type];
  // Bypasses a framework's setter on the element, which would not treat this as an edit.
  Reflect.set(HTMLInputElement.prototype, 'value', value, input);
  dispatchChange(input);
  return undefined;
}

export function paste(id: string, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !!elementOf(id)?.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

export function fieldState(id: string): FieldState | undefined {
  const field = elementOf(id) ?? targetField();
  if (!field) return undefined;
  const text = [field, ...(field === targetField() ? extraBoxes : [])].map(textIn).join('');
  if (isSecure(field)) return { length: text.length };
  return {
    value: text,
    length: text.length,
    problem: (text && (field as HTMLInputElement).validationMessage) || undefined,
  };
}

export function optionsOf(id: string): ReturnType<PageApi['optionsOf']> {
  const field = elementOf(id);
  const list = field instanceof HTMLInputElement ? field.list : field instanceof HTMLSelectElement ? field : null;
  if (!list) return undefined;
  return [...list.options].map((option) => ({
    label: option.label || option.value,
    value: option.value,
    disabled: option.hidden !== false || option.matches(':disabled'),
  }));
}

export function choose(id: string, index: number): void {
  const select = elementOf(id) as HTMLSelectElement | HTMLInputElement;
  select.focus({ preventScroll: true });
  if (select instanceof HTMLInputElement) return void setValue(id, select.list?.options[index]?.value ?? '');
  const option = select.options[index] as HTMLOptionElement;
  if (option.selected) return;
  option.selected = true;
  dispatchChange(select);
}

const formOf = (id: string): HTMLFormElement | null | undefined =>
  (elementOf(id) as HTMLInputElement | undefined)?.form ?? elementOf(id)?.closest('form');

// A form's own `elements` is shadowed by a field of that name.
const fieldsOf = (id: string): HTMLInputElement[] => {
  const form = formOf(id);
  return form ? ([...Reflect.get(HTMLFormElement.prototype, 'elements', form)] as HTMLInputElement[]) : [];
};

/** Only if there is exactly one submit button, or one with an explicit type. A second could be "Delete". */
export function submitterOf(id: string): string | undefined {
  const buttons = fieldsOf(id).filter((field) => field.type === 'submit' && field.checkVisibility());
  const declared = buttons.filter((button) => button.hasAttribute('type'));
  const [only, ...others] = declared.length > 0 ? declared : buttons;
  return only && others.length === 0 ? idOf(only) : undefined;
}

export function invalidFields(id: string): ReturnType<PageApi['invalidFields']> {
  if (formOf(id)?.hasAttribute('novalidate')) return [];
  return fieldsOf(id)
    .filter((field) => field.willValidate && !field.validity.valid)
    .map((field) => ({ id: idOf(field), problem: field.validationMessage }));
}

export function drop(id: string, { name, type, base64 }: Parameters<PageApi['drop']>[1]): boolean {
  const element = elementOf(id);
  if (!element) return false;
  const { x, y, width, height } = rectOf(element);
  const [clientX, clientY] = [x + width / 2, y + height / 2];
  const hit = elementAt(clientX, clientY);
  const target = hit && ancestorsOf(hit).includes(element) ? hit : element;
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
  const fire = (kind: string): boolean =>
    target.dispatchEvent(
      new DragEvent(kind, { dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true }),
    );
  fire('dragenter');
  // As in a browser, only an element that cancels `dragover` receives the drop.
  const isAccepted = !fire('dragover');
  fire(isAccepted ? 'drop' : 'dragleave');
  return isAccepted;
}
