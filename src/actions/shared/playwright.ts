// Code that the Playwright forms of actions share.
import type { Point } from '../../tree/geometry.js';
import { KINDS, type Role } from '../../tree/roles.js';
import { type Modifier, playwrightModifiers } from './chords.js';
import type { PlaywrightWriter } from './definition.js';

export const FIELD_ROLES: readonly Role[] = [...(KINDS.get('field') ?? []), 'slider', 'dropdown'];

const PASTE_HELPER = `/** The page may handle the event itself. If it does not, the text replaces the field's. */
async function paste(field: Locator, text: string): Promise<void> {
  await field.press('ControlOrMeta+a');
  const isUnhandled = await field.evaluate((element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    return element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
  }, text);
  if (isUnhandled) await field.fill(text);
}
`;

export function pasteInto(writer: PlaywrightWriter, field: string, text: string): string[] {
  writer.use(PASTE_HELPER);
  return [`await paste(${field}, ${writer.text(text)});`];
}

export const appendTo = (writer: PlaywrightWriter, field: string, text: string): string[] => [
  `await ${field}.press('ControlOrMeta+a');`,
  "await page.keyboard.press('ArrowRight');",
  `await page.keyboard.${/[\n\t]/.test(text) ? 'insertText' : 'type'}(${writer.text(text)});`,
];

export function clickOn(
  locator: string,
  {
    button = 'left',
    count = 1,
    modifiers,
    force,
  }: { button?: string; count?: number; modifiers?: Modifier[]; force?: boolean },
  position?: Point,
): string {
  const isDouble = count === 2 && button === 'left';
  const options = {
    ...(button !== 'left' && { button }),
    ...(count !== 1 && !isDouble && { clickCount: count }),
    ...(modifiers && { modifiers: playwrightModifiers(modifiers) }),
    ...(position && { position }),
    ...(force && { force }),
  };
  const given = Object.keys(options).length > 0 ? JSON.stringify(options) : '';
  return `await ${locator}.${isDouble ? 'dblclick' : 'click'}(${given});`;
}

export const ENTER_HELPER = `/** Gives a field of any kind its value. A final line break submits a field of one line. */
async function enter(field: Locator, value: string): Promise<void> {
  const kind = await field.evaluate((element) => (element instanceof HTMLInputElement ? element.type : (element.role ?? element.localName)));
  if (/^(checkbox|radio|switch)$/.test(kind)) return field.setChecked(/^(true|yes|y|on|1|checked)$/i.test(value));
  if (kind === 'select') return void (await field.selectOption(value));
  if (/^(combobox|button)$/.test(kind)) {
    await field.click();
    return field.page().getByRole('option', { name: value, exact: true }).click();
  }
  if (!/^(text|search|email|password|tel|url|number)$/.test(kind)) return field.fill(value);
  await field.clear();
  await field.pressSequentially(value);
}
`;

export const TAB_HELPER = `/** A tab may take a moment to open. */
async function tabAt(page: Page, index: number): Promise<Page> {
  await expect.poll(() => page.context().pages().length, \`There is no tab \${index}.\`).toBeGreaterThan(index);
  return page.context().pages()[index];
}
`;
