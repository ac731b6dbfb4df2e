import type { ActionOf } from '../../../actions/index.js';
import { type Chord, formatChord, isBackspace, typedCharacter } from '../../../actions/shared/chords.js';
import { title } from '../../../locator/describe.js';
import { hasCode } from '../../../system/errors.js';
import { focusedIn, type UiElement } from '../../../tree/element.js';
import { contains } from '../../../tree/geometry.js';
import { plural } from '../../../tree/text.js';
import type { KeyedSecret } from '../../keyed-secret.js';
import type { DesktopActionContext } from './context.js';
import { mayBeMasked, reportMasking } from './masking.js';

const isSecure = ({ role }: UiElement): boolean => role === 'password field';
const isQuitShortcut = ({ modifiers, key }: Chord): boolean =>
  key === 'f4'
    ? modifiers.at(-1) === 'alt'
    : ['q', 'w'].includes(key) && ['cmd', 'ctrl'].includes(modifiers.at(-1) ?? '');

export async function pressKeys(
  context: DesktopActionContext,
  { chords }: ActionOf<'keys'>,
  keyed: KeyedSecret,
): Promise<string> {
  const isCharacter = (chord: Chord): boolean => typedCharacter(chord) !== undefined;
  // A key such as Tab may move the characters after it into a secure field, even one not yet shown.
  const mayMove = chords.some((chord, index) => !isCharacter(chord) && chords.slice(index).some(isCharacter));
  const focused = focusedIn(context.now);
  const isInSecure = focused ? isSecure(focused) : context.now.elements.some(isSecure);
  const isUnknown = mayBeMasked(context, focused);
  let isHidden = chords.some(isCharacter) && (isInSecure || mayMove || isUnknown);
  if (!isHidden) context.observer.notSecret();
  const [first = '', ...later] = chords
    .map((chord) => typedCharacter(chord) ?? '\n')
    .join('')
    .split('\n');
  if (isInSecure) for (const text of [first, ...editedBy(chords, focused?.id, keyed)]) context.observer.secret(text);
  else keyed.forget();
  if (context.now.elements.some(isSecure)) for (const text of later) context.observer.secret(text);
  const keys = (): string =>
    chords.map((chord) => (isHidden && isCharacter(chord) ? '•' : formatChord(chord))).join(' ');
  if (keys() === 'esc') await pressEscape(context, 'pressed esc');
  else await context.send('keys', { chords }, `pressed ${keys()}`);
  context.asksToQuit = chords.some(isQuitShortcut);
  await context.settle();
  if (focused && isUnknown && isHidden) {
    const current = context.now.elements.find(({ id }) => id === focused.id);
    if (current && isSecure(current))
      for (const text of editedBy(chords, focused.id, keyed)) context.observer.secret(text);
    else if (!mayMove) isHidden = reportMasking(context, focused, first) !== 'plain';
  }
  return `Pressed ${keys()}`;
}

export async function pressEscape(context: DesktopActionContext, words: string): Promise<void> {
  await context.send('keys', { chords: [{ modifiers: [], key: 'esc' }] }, words).catch((error: unknown) => {
    // A status item's menu is open while another app has the keyboard.
    const menu = context.now.screenWindows.find(({ kind, id }) => kind === 'popup' && context.now.nodes.has(id));
    if (!hasCode(error, 'interrupted') || !menu || !context.now.quirks.cancelsMenus) throw error;
    return context.send('perform', { handle: menu.id, action: 'cancel' }, words);
  });
}

/** What a secure field holds before each deletion and after the keys, as far as they are characters and Backspace. */
function editedBy(chords: Chord[], field: string | undefined, keyed: KeyedSecret): string[] {
  const texts = [''];
  for (const chord of chords) {
    const character = typedCharacter(chord);
    if (character !== undefined) texts[texts.length - 1] = keyed.add(field, character);
    else if (isBackspace(chord)) texts.push(keyed.erase(field));
    else {
      keyed.forget();
      break;
    }
  }
  return texts;
}

/** Clicks a point and types there. What lies there may not be known, and then the text is not recorded. */
export async function typeAt(context: DesktopActionContext, { at, text }: ActionOf<'type_at'>): Promise<string> {
  const isAimedAtSecure = context.now.elements.some(
    (element) => isSecure(element) && element.frame && contains(element.frame, at),
  );
  await context.send('click', { at, button: 'left', count: 1, hold_ms: 0 }, `clicked at (${at.x}, ${at.y})`);
  await context.settle(() => true);
  return typeHere(context, text, `at (${at.x}, ${at.y})`, isAimedAtSecure);
}

export function typeAtFocus(context: DesktopActionContext, text: string, keyed: KeyedSecret): Promise<string> {
  const focused = focusedIn(context.now);
  const isInSecure = !!focused && isSecure(focused);
  if (isInSecure) context.observer.secret(keyed.add(focused.id, text.split(/[\t\r\n]/)[0] ?? ''));
  return typeHere(context, text, 'at the focus', isInSecure);
}

async function typeHere(
  context: DesktopActionContext,
  text: string,
  where: string,
  isAimedAtSecure: boolean,
): Promise<string> {
  const focused = focusedIn(context.now);
  const [first = '', ...later] = text.split(/[\t\r\n]/);
  const mayMove = later.join('') !== '' && focused?.role !== 'text area';
  const isUnknown = mayBeMasked(context, focused);
  if (isAimedAtSecure || (focused && isSecure(focused))) context.observer.secret(first);
  else if (!isUnknown && focused && !mayMove) context.observer.notSecret();
  if (mayMove && context.now.elements.some(isSecure)) for (const part of later) context.observer.secret(part);
  await context.send('type', { text }, 'typed the text');
  await context.settle();
  const isMasked = isUnknown && context.now.elements.some((other) => other.id === focused?.id && isSecure(other));
  if (focused && (isMasked || (isUnknown && !mayMove))) reportMasking(context, focused, first);
  const amount = isAimedAtSecure || isMasked ? 'the secret text' : plural([...text].length, 'character');
  return `Typed ${amount} ${where}${focused ? `, into the ${title(focused)}` : ''}`;
}
