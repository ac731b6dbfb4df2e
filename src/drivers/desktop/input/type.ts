import type { ActionOf } from '../../../actions/index.js';
import { parseChord } from '../../../actions/shared/chords.js';
import { describe, title } from '../../../locator/describe.js';
import { resolve } from '../../../locator/resolve.js';
import { ArgusError } from '../../../system/errors.js';
import { descendants, isInDocument, type UiElement } from '../../../tree/element.js';
import { isMultiline } from '../../../tree/naming.js';
import { categoryOf } from '../../../tree/roles.js';
import { plural, quote } from '../../../tree/text.js';
import type { KeyedSecret } from '../../keyed-secret.js';
import { segmentsOf } from '../../segments.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import type { DesktopActionContext } from './context.js';
import { focus } from './focus.js';
import { locate } from './locate.js';
import { mayBeMasked, reportMasking } from './masking.js';
import { type OwnTexts, requireNothingLost, wholeContentOf } from './overwriting.js';
import { confirmTyping, fieldIn } from './read-back.js';
import { setSections, setSegments } from './segments.js';
import { choose } from './select.js';
import { setSlider } from './slider.js';

const EDITING_KEYS = {
  linux: { selectAll: 'ctrl-a', toEnd: 'ctrl-end' },
  macos: { selectAll: 'cmd-a', toEnd: 'cmd-arrow-down' },
};

/** Focuses a field, types real keystrokes, and reads back what it then holds. */
export async function typeInto(
  context: DesktopActionContext,
  action: ActionOf<'type'>,
  ownTexts: OwnTexts,
  keyed: KeyedSecret,
): Promise<string> {
  const field = await locateField(context, action.target);
  const set = setterFor(context.now, field);
  if (set) {
    const summary = await set(context, field, action.text.replace(/\r?\n$/, ''));
    context.observer.notSecret();
    return summary;
  }
  let isSecret = field.role === 'password field';
  const whole = action.text.replace(/\r\n?/g, '\n');
  // A final line break submits a one-line field, so it waits until the text has been read back.
  const text = isMultiline(field) ? whole : whole.replace(/\n$/, '');
  const isUnknown = text !== '' && mayBeMasked(context, field);
  if (isSecret) context.observer.secret(text);
  else if (!isUnknown) context.observer.notSecret();
  requireTypable(field, text);
  const content = wholeContentOf(context.now, field);
  if (isMultiline(field) && !action.mode) requireNothingLost(field, content, text, ownTexts);

  const description = describe(context.now, context.now.elements.find(({ id }) => id === field.id) ?? field);
  const isAppending = action.mode === 'append';
  const expected = isAppending ? `${field.value ?? ''}${text}` : text;
  const hit = (key: string, words: string): Promise<void> => context.send('keys', { chords: [parseChord(key)] }, words);
  const { selectAll, toEnd } = EDITING_KEYS[await context.client.helper.platform(context.deadline)];
  await focus(context, field);
  if (field.role === 'cell') {
    // In a sheet, typing replaces the cell, F2 edits it, and select-all would take every cell.
    if (isAppending || !text)
      await hit(isAppending ? 'f2' : 'fwd-delete', isAppending ? 'began to edit the cell' : 'cleared the cell');
  } else if (isAppending) {
    await hit(toEnd, 'moved to the end of its text');
  } else if (content !== '') {
    await hit(selectAll, 'selected its text');
    // A Tab over a selection indents it, and empty text has no key that would replace it.
    if (!text || text.startsWith('\t')) await hit('delete', 'deleted its text');
  }
  if (text) await typeInPieces(context, field, text);
  if (field.role === 'cell' && text) await hit('return', 'confirmed the cell');

  const held = await confirmTyping(context, field, text, expected);
  // A field may also become masked as it gets the focus.
  if (!isSecret) isSecret = reportMasking(context, field, text) === 'masked';
  if (isSecret) context.observer.secret(isAppending ? keyed.add(field.id, text) : keyed.replace(field.id, text));
  if (held !== undefined && (!isAppending || (content !== undefined && ownTexts.has(content)))) ownTexts.add(held);
  if (whole !== text && field.role !== 'cell') {
    await hit('return', 'pressed return');
    await context.settle();
  } else if (field.role === 'spin button' && text) {
    await commit(context, field, held);
  }
  const what = isSecret ? 'the secret text' : `${plural([...text].length, 'character')}`;
  return `${isAppending ? 'Appended' : 'Typed'} ${what} ${isAppending ? 'to' : 'into'} ${description}${whole === text ? '' : ' and pressed return'}`;
}

/** For a control that takes a value in another way than as one text. */
function setterFor({ nodes, quirks }: DesktopSnapshot, field: UiElement): typeof choose | undefined {
  const node = nodes.get(field.id);
  if (field.role === 'slider') return setSlider;
  if (field.role === 'dropdown') return choose;
  if (segmentsOf(field).length > 0) return setSegments;
  return node && quirks.hasSections?.(node) && /\w\W+\w/.test(field.value ?? '') ? setSections : undefined;
}

/** A list's label may be a field that takes text once it is clicked. Only the focus shows that. */
async function locateField(context: DesktopActionContext, description: string): Promise<UiElement> {
  const isTypable = ({ id, role }: UiElement): boolean => {
    const node = context.now.nodes.get(id);
    if (role === 'text') return !!node && !!context.now.quirks.mayTakeText?.(node);
    return categoryOf(role) === 'edit' || (role === 'cell' && !!node?.states.includes('editable'));
  };
  const isSettable = (element: UiElement): boolean =>
    isTypable(element) || element.role === 'slider' || element.role === 'dropdown';
  // A slider often has a field of the same name beside it.
  const hasField = resolve(context.now, description, { accept: isTypable, exactOnly: true }).length > 0;
  const found = await locate(context, description, { accept: hasField ? isTypable : isSettable });
  if (found.role === 'dropdown') {
    const isField = context.now.nodes.get(found.id)?.states.includes('editable');
    return descendants(found).find(isEditable) ?? (isField ? { ...found, role: 'text field' } : found);
  }
  if (found.role !== 'text') return found;
  await focus(context, found);
  return fieldIn(context.now, found) ?? found;
}

const isEditable = ({ role, states }: UiElement): boolean => categoryOf(role) === 'edit' && !states.has('read-only');

/** A spin button shows what is typed at once, but the app gets the number only when the focus leaves. */
async function commit(context: DesktopActionContext, field: UiElement, typed: string | undefined): Promise<void> {
  if (isInDocument(field) || context.now.nodes.get(field.id)?.number === Number(typed)) return;
  await context.send(
    'keys',
    { chords: ['tab', 'shift-tab'].map((key) => parseChord(key)) },
    'left the field and came back',
  );
  const hasTaken = ({ nodes }: DesktopSnapshot): boolean =>
    nodes.get(field.id)?.number !== context.before.nodes.get(field.id)?.number;
  const held = fieldIn(await context.settle(hasTaken), field)?.value;
  const isKept = held === undefined || held === typed;
  context.notes.push(
    `Argus pressed tab and shift-tab to commit it${isKept ? '' : `, and it now holds ${quote(held)}`}.`,
  );
}

function requireTypable(field: UiElement, text: string): void {
  if (field.states.has('read-only'))
    throw new ArgusError('not_actionable', `The ${title(field)} is read-only.`, 'Describe a field that can be edited.');
  if (!isMultiline(field) && /[\n\t]/.test(text)) {
    throw new ArgusError(
      'invalid_argument',
      `The ${title(field)} holds one line. A line break or tab inside the text would send the rest somewhere else.`,
      'Type into each field with a call of its own.',
    );
  }
}

/** In a page Tab leaves a text area, and in a chat Return sends it. The first of each is tried before the rest follows. */
async function typeInPieces(context: DesktopActionContext, field: UiElement, text: string): Promise<void> {
  const stops = [text.indexOf('\t') + 1, text.indexOf('\n') + 1].filter((end) => end > 0 && end < text.length);
  let start = 0;
  for (const end of stops.sort((a, b) => a - b)) {
    await context.type(text.slice(start, end), false);
    start = end;
    const current = fieldIn(await context.settle(() => true), field);
    const wasSent = current?.value?.trim() === '' && text.slice(0, end).trim() !== '';
    if (current?.states.has('focused') && !wasSent) continue;
    throw new ArgusError(
      'interrupted',
      `${text[end - 1] === '\t' ? 'A tab' : 'A line break'} ${wasSent ? 'emptied' : 'took the focus from'} the ${title(field)}, so the rest was not typed.`,
      'Observe. This field does not take that key as text.',
    );
  }
  await context.type(text.slice(start), true);
}
