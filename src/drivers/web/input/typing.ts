import type { ActionOf } from '../../../actions/index.js';
import { type Chord, isBackspace, PLAYWRIGHT_SPELLING, typedCharacter } from '../../../actions/shared/chords.js';
import { describe, title } from '../../../locator/describe.js';
import { mentionsSearch } from '../../../locator/fields.js';
import { PLACEHOLDER } from '../../../secrets/redaction.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import { partsOf } from '../../../tree/date-parts.js';
import { focusedIn, type UiElement } from '../../../tree/element.js';
import { centre, contains } from '../../../tree/geometry.js';
import { isMultiline } from '../../../tree/naming.js';
import { categoryOf } from '../../../tree/roles.js';
import { plural, quote } from '../../../tree/text.js';
import type { KeyedSecret } from '../../keyed-secret.js';
import { isMaskOf, readBack } from '../../read-back.js';
import { isContextLost } from '../failures.js';
import type { FieldState } from '../page-api.js';
import type { Host } from '../snapshot.js';
import type { WebActionContext } from './context.js';
import { guardedKeys } from './guarded.js';
import { type Aimed, aimAt, locate, reach } from './locate.js';
import { setParts, setSlider } from './widgets.js';

// Masks and autocompletion need each key. Past this length they are not what is being tested.
const MAX_KEYED_TEXT_LENGTH = 300;
// A search waits for a pause in the typing, and until then the old results show.
const MAX_SEARCH_DELAY_MS = 1000;

// A shorter line, such as a brace, would be hidden all over the page.
const MIN_SECRET_LINE_LENGTH = 12;

/** A page may show a key line by line. */
function piecesOf(secret: string): Set<string> {
  return new Set([secret, ...secret.split('\n').filter((line) => line.trim().length >= MIN_SECRET_LINE_LENGTH)]);
}

export const isTypable = (element: UiElement): boolean =>
  categoryOf(element.role) === 'edit' || element.role === 'slider' || partsOf(element).length > 0;

/** Replaces a field's text, by keys or by a paste, and reads it back. */
export async function typeInto(
  context: WebActionContext,
  { kind, target, text: given, ...rest }: ActionOf<'type' | 'paste'>,
  keyed?: KeyedSecret,
): Promise<string> {
  const aimed = await reach(context, target, { accept: isTypable, typing: true });
  const { element: field } = aimed;
  const isAriaSlider =
    field.role === 'slider' && field.range && (await context.ask(aimed.host, 'focus', aimed.id, 'keep')) === 'keys';
  if (field.role === 'group' || isAriaSlider) {
    const summary = await (isAriaSlider ? setSlider(context, aimed, given) : setParts(context, field, given));
    context.observer.notSecret();
    return summary;
  }
  let isSecret = field.role === 'password field';
  const whole = given.replace(/\r\n?/g, '\n');
  // A final line break submits a one-line field, so it waits until the text has been read back.
  const text = isMultiline(field) || kind === 'paste' ? whole : whole.replace(/\n$/, '');
  if (isSecret) for (const piece of piecesOf(text)) context.observer.secret(piece);
  else context.observer.notSecret();
  if (field.states.has('read-only'))
    throw new ArgusError('not_actionable', `The ${title(field)} is read-only.`, 'Describe a field that can be edited.');
  if (kind === 'type' && !isMultiline(field) && text.includes('\n')) {
    throw new ArgusError(
      'invalid_argument',
      `The ${title(field)} holds one line, and the text has several.`,
      'Type one line. To see how the field takes several, the advanced profile has paste_into.',
    );
  }
  const description = describe(context.now, field);
  const isAppending = 'mode' in rest && rest.mode === 'append';
  if (isSecret && keyed)
    context.observer.secret(isAppending ? keyed.add(field.id, text) : keyed.replace(field.id, text));
  const how = { isAppending, isPaste: kind === 'paste' };
  let filled = aimed;
  const receiver = await enter(context, aimed, text, how).catch(async (error: unknown) => {
    filled = await replacementOf(context, aimed, error);
    return enter(context, filled, text, how);
  });
  const settling = mentionsSearch(field) ? { maxTimerMs: MAX_SEARCH_DELAY_MS } : {};
  await (whole === text ? context.settle(settling) : context.wait());
  if (!isSecret && (await hasBecomeMasked(context, filled, text))) {
    isSecret = true;
    context.observer.secret(text);
  }
  const isKeyed = receiver === 'keys' && text !== '' && !/[\n\t]/.test(text) && text.length <= MAX_KEYED_TEXT_LENGTH;
  // An exported test that filled an editor's hidden field would not replace its text.
  const locator = receiver === 'editor' ? undefined : aimed.locator;
  const verb = isAppending ? 'append' : kind === 'paste' ? 'paste' : isKeyed ? 'keys' : 'fill';
  context.observer.recorded?.({ verb, locator, value: text });
  if (receiver === 'field' || receiver === 'keys')
    await confirmTyping(context, filled, text, isAppending ? `${field.value ?? ''}${text}` : text);
  if (whole !== text) {
    await guardedKeys(context, filled, () =>
      context.send('keystrokes', 'pressed Enter', ({ keyboard }) => keyboard.press('Enter')),
    );
    context.observer.recorded?.({ verb: 'press', value: 'Enter' });
    await context.finish();
  }
  const action = isSecret ? 'the secret text' : plural([...text].length, 'character');
  return `${kind === 'paste' ? 'Pasted' : 'Typed'} ${action} into ${description}${whole === text ? '' : ' and pressed Enter'}`;
}

/** A formatted number may give way to a plain field when it gets the focus. Any other error is thrown again. */
async function replacementOf(context: WebActionContext, aimed: Aimed, error: unknown): Promise<Aimed> {
  const { element: field, host } = aimed;
  if (!hasCode(error, 'interrupted', 'not_actionable') || error.data.typed !== 0 || field.role === 'password field')
    throw error;
  const now = await context.read();
  const next = focusedIn(now);
  const isInItsPlace = !!next?.frame && !!field.frame && contains(next.frame, centre(field.frame));
  const isGone = !now.elements.some(({ id }) => id === field.id);
  if (!next || !isInItsPlace || !isGone || !['text field', 'spin button'].includes(next.role)) throw error;
  if (context.hostOf(next).frame !== host.frame || (await aimAt(context, next.id, host, true)).status !== 'ready')
    throw error;
  return { ...aimed, element: next, id: next.id };
}

/** A page may mask a field only once it has the focus or holds text. */
async function hasBecomeMasked(context: WebActionContext, { id, host }: Aimed, text: string): Promise<boolean> {
  const held = await fieldStateOf(context, id, host);
  return !!held && (held.value === undefined || isMaskOf(held.value, text));
}

const fieldStateOf = (context: WebActionContext, id: string, host: Host): Promise<FieldState | undefined> =>
  context.ask(host, 'fieldState', id).catch((error: unknown) => {
    if (!isContextLost(error)) throw error;
    return undefined;
  });

/** Returns how the text went in: into the field by keys or at once, or to the page's own handler or editor. */
async function enter(
  context: WebActionContext,
  aimed: Aimed,
  text: string,
  { isAppending = false, isPaste: asksToPaste = false },
): Promise<'keys' | 'field' | 'page' | 'editor'> {
  const { element: field, id, host } = aimed;
  const way = await context.ask(host, 'focus', id, isAppending ? 'end' : 'all');
  if (way === 'unfocused' || (way === 'keys' && field.role === 'slider')) {
    throw new ArgusError(
      'not_actionable',
      `The ${title(field)} does not take ${way === 'keys' ? 'text' : 'the focus'}, so nothing was typed.`,
      'Click it, and see what it opens. A slider moves with the arrow keys.',
      { typed: 0 },
    );
  }
  if (way === 'value') {
    const format = await context.ask(host, 'setValue', id, text);
    if (format)
      throw new ArgusError('invalid_argument', `The ${title(field)} takes ${format}.`, 'Give the value in that form.');
    context.methods.add('value set');
    context.done.push('set the value');
    return 'field';
  }
  if (way === 'editor') {
    await enterInEditor(context, aimed, text, isAppending);
    return 'editor';
  }
  // In a code editor, Enter indents and Shift+Enter may run the code.
  const isPaste = asksToPaste || (way === 'code' && text.includes('\n'));
  const words = isPaste ? 'pasted the text' : 'typed the text';
  if (isPaste && !(await context.ask(host, 'paste', id, text))) {
    context.methods.add('paste event');
    context.done.push(words);
    if (!asksToPaste) return 'field';
    context.notes.push('The page handled the paste itself.');
    return 'page';
  }
  await guardedKeys(context, aimed, async () => {
    if (!text && !isAppending)
      await context.send('keystrokes', 'cleared it', ({ keyboard }) => keyboard.press('Delete'));
    if (isPaste) await context.send('paste event', words, ({ keyboard }) => keyboard.insertText(text));
    else await keys(context, text, way === 'rich');
  });
  return isPaste ? 'field' : 'keys';
}

/** As a paste, since keys would set off the editor's indenting, closing brackets and suggestions. */
async function enterInEditor(
  context: WebActionContext,
  aimed: Aimed,
  text: string,
  isAppending: boolean,
): Promise<void> {
  const press = (key: string, words: string): Promise<void> =>
    context.send('keystrokes', words, ({ keyboard }) => keyboard.press(key));
  await guardedKeys(context, aimed, async () => {
    await press('ControlOrMeta+a', 'selected its text');
    if (isAppending) await press('ArrowRight', 'moved to the end of its text');
    else if (!text) await press('Delete', 'cleared it');
  });
  if (text && (await context.ask(aimed.host, 'paste', aimed.id, text))) {
    await guardedKeys(context, aimed, () =>
      context.send('text input', 'typed the text', ({ keyboard }) => keyboard.insertText(text)),
    );
  } else if (text) {
    context.methods.add('paste event');
    context.done.push('pasted the text');
  }
  if (!context.isInForm)
    context.notes.push('This editor draws its own text, so it is not read back. Go by the lines that show.');
}

/** Key by key, so that a stop takes effect at once. Line breaks and tabs go in as text, where as keys they would leave the field. */
export async function keys(context: WebActionContext, text: string, isRich = false): Promise<void> {
  const characters = [...text];
  const bulk = characters.length > MAX_KEYED_TEXT_LENGTH ? characters.splice(0, characters.length - 1).join('') : '';
  if (bulk) await context.send('text input', 'typed the text', ({ keyboard }) => keyboard.insertText(bulk));
  for (const character of characters) {
    await context.send('keystrokes', 'typed the text', ({ keyboard }) => {
      // Editors misplace a break that comes as text, and Enter alone would send a chat message.
      if (isRich && character === '\n') return keyboard.press('Shift+Enter');
      // The browser keeps their order, so the release need not wait for the answer to the press.
      if (/^[ -~]$/.test(character)) return Promise.all([keyboard.down(character), keyboard.up(character)]);
      return /[\n\t]/.test(character) ? keyboard.insertText(character) : keyboard.type(character);
    });
  }
}

async function confirmTyping(
  context: WebActionContext,
  { element, id, host }: Aimed,
  text: string,
  expected: string,
): Promise<void> {
  const held = await fieldStateOf(context, id, host);
  // The browser leaves out a time's seconds if they are zero.
  const isSameTime = /^[\d-]+T\d\d:\d\d:00$/.test(text) && `${held?.value}:00` === text;
  const { note, isAsExpected } = readBack(element, text, expected, isSameTime ? { value: text } : held);
  if (!isAsExpected || !context.isInForm) context.notes.push(note);
  if (held?.problem && element.role !== 'password field' && !context.isInForm)
    context.notes.push(`The browser objects: ${quote(held.problem)}`);
}

export async function pressKey(
  context: WebActionContext,
  { chords, target }: ActionOf<'keys'>,
  keyed: KeyedSecret,
): Promise<string> {
  const chord = chords[0] as Chord;
  const key = PLAYWRIGHT_SPELLING.format(chord);
  const element = target ? await locate(context, target) : focusedIn(context.now);
  const host: Host | undefined = element && context.hostOf(element);
  if (target && element && host && (await context.ask(host, 'focus', element.id, 'keep')) === 'unfocused') {
    throw new ArgusError(
      'not_actionable',
      `The ${title(element)} does not take the focus, so no key was pressed.`,
      'Name a field, button or link, or leave the description out.',
    );
  }
  const character = typedCharacter(chord);
  const isHidden = element?.role === 'password field' && character !== undefined;
  if (isHidden) context.observer.secret(keyed.add(element.id, character));
  else context.observer.notSecret();
  if (element?.role === 'password field' && isBackspace(chord)) keyed.erase(element.id);
  const aim = target && element && host ? await aimAt(context, element.id, host, true) : undefined;
  // Without a locator the key would go to whatever has the focus.
  if (!target || (aim?.status === 'ready' && aim.locator))
    context.observer.recorded?.({
      verb: 'press',
      locator: aim?.status === 'ready' ? aim.locator : undefined,
      value: isHidden ? PLACEHOLDER : key,
    });
  const shown = isHidden ? '•' : key;
  const where = element ? ` in ${describe(context.now, element)}` : '';
  await context.send('keystrokes', `pressed ${shown}`, ({ keyboard }) =>
    [...key].length === 1 ? keyboard.type(key) : keyboard.press(key),
  );
  await context.finish({ also: host });
  return `Pressed ${shown}${where}`;
}
