// Sets a date or time part by part.

import { parseChord } from '../../../actions/shared/chords.js';
import { describe, title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import type { Snapshot, UiElement } from '../../../tree/element.js';
import { quote } from '../../../tree/text.js';
import { confirm, holds, requireTexts, SECTION, sectionsFor, segmentsOf } from '../../segments.js';
import type { DesktopActionContext } from './context.js';
import { focus } from './focus.js';

export async function setSections(context: DesktopActionContext, field: UiElement, text: string): Promise<string> {
  const texts = sectionsFor(field.value ?? '', text);
  if (!texts) {
    const cause = `The ${title(field)} shows ${quote(field.value ?? '')}, and the text does not fit that form.`;
    throw new ArgusError('invalid_argument', cause, 'Write it the way it shows.');
  }
  const description = describe(context.now, field);
  await focus(context, field);
  // Backwards, so that the 31st meets a month that has one. Arriving at a part by Tab selects it.
  for (const [at, piece] of [...texts.entries()].reverse()) {
    const keys = ['home', ...(at === 0 ? ['tab', 'shift-tab'] : Array<string>(at).fill('tab'))];
    await context.send('keys', { chords: keys.map((key) => parseChord(key)) }, `went to a part of the ${title(field)}`);
    const { elements } = await context.settle(() => true);
    if (!elements.some(({ id, states }) => id === field.id && states.has('focused'))) {
      const cause = `The ${title(field)} has fewer parts than its text has words, and Tab has left it.`;
      throw new ArgusError('interrupted', cause, 'Click a part, and call screen_type_into without description.');
    }
    await context.send('type', { text: piece }, 'typed into it');
  }
  const heldIn = ({ elements }: Snapshot): string[] =>
    elements.find(({ id }) => id === field.id)?.value?.match(SECTION) ?? [];
  const held = heldIn(await context.settle((snapshot) => holds(heldIn(snapshot), texts)));
  confirm(context, field, held, texts);
  return `Set ${description} to ${quote(text)}`;
}

export async function setSegments(context: DesktopActionContext, field: UiElement, text: string): Promise<string> {
  const parts = segmentsOf(field);
  const segments = parts.map(({ id, name }) => ({ name, maximum: context.now.nodes.get(id)?.maximum }));
  const texts = requireTexts(field, segments, text);
  const description = describe(context.now, field);
  for (const [index, part] of parts.entries()) {
    const piece = texts[index] as string;
    await focus(context, context.now.elements.find(({ id }) => id === part.id) ?? part);
    // The letter alone chooses AM or PM.
    await context.send('type', { text: /\d/.test(piece) ? piece : piece.charAt(0) }, `typed into the ${title(part)}`);
    await context.settle();
  }
  const held = parts.map(({ id }) => context.now.elements.find((other) => other.id === id)?.value ?? '');
  confirm(context, field, held, texts);
  return `Set ${description} to ${quote(text)}`;
}
