// Controls that a page builds itself, and that take a value in another way than as one text.
import { PLAYWRIGHT_SPELLING, parseChord } from '../../../actions/shared/chords.js';
import { describe, title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import { partsOf } from '../../../tree/date-parts.js';
import type { UiElement } from '../../../tree/element.js';
import { quote } from '../../../tree/text.js';
import { confirm, requireTexts } from '../../segments.js';
import { Slider } from '../../slider.js';
import type { WebActionContext } from './context.js';
import { guardedKeys } from './guarded.js';
import { type Aimed, aimAt } from './locate.js';

class AriaSlider extends Slider {
  constructor(
    private readonly context: WebActionContext,
    private readonly aimed: Aimed,
    text: string,
  ) {
    super(aimed.element, aimed.element.range ?? {}, text);
  }

  get value(): number {
    const value = this.context.now.elements.find(({ id }) => id === this.element.id)?.range?.now;
    if (value !== undefined) return value;
    throw new ArgusError('not_actionable', `The ${title(this.element)} reports no value.`, 'Move it with press_key.');
  }

  protected async step(name: string, count: number): Promise<void> {
    const { context, aimed } = this;
    const key = PLAYWRIGHT_SPELLING.format(parseChord(name));
    await guardedKeys(context, aimed, async () => {
      for (let sent = 0; sent < count; sent++)
        await context.send('keystrokes', `moved the ${title(this.element)}`, ({ keyboard }) => keyboard.press(key));
    });
    await context.settle();
  }
}

/** For a slider that has the focus. */
export async function setSlider(context: WebActionContext, aimed: Aimed, text: string): Promise<string> {
  const [slider, description] = [new AriaSlider(context, aimed, text), describe(context.now, aimed.element)];
  await slider.byKeys();
  // Some take only the keys along their track.
  await slider.approach(['arrow-right', 'arrow-left']);
  const value = slider.confirm();
  context.observer.recorded?.({ verb: 'slide', locator: aimed.locator, value: String(value) });
  return `Set ${description} to ${value}`;
}

export async function setParts(context: WebActionContext, field: UiElement, text: string): Promise<string> {
  const parts = partsOf(field);
  const texts = requireTexts(
    field,
    parts.map(({ name, range }) => ({ name, maximum: range?.maximum })),
    text,
  );
  const description = describe(context.now, field);
  for (const [index, element] of parts.entries()) {
    const [host, piece] = [context.hostOf(field), texts[index] as string];
    const aim = await aimAt(context, element.id, host, true);
    if (aim.status !== 'ready' || (await context.ask(host, 'focus', element.id, 'keep')) === 'unfocused')
      throw new ArgusError('not_actionable', `The ${title(element)} does not take the focus.`, 'Observe.');
    await context.wait();
    // The letter alone chooses AM or PM.
    const value = /\d/.test(piece) ? piece : piece.charAt(0);
    await guardedKeys(context, { element, host }, () =>
      context.send('keystrokes', `typed into the ${title(element)}`, ({ keyboard }) => keyboard.type(value)),
    );
    context.observer.recorded?.({ verb: 'part', locator: aim.locator, value });
  }
  const { elements } = await context.settle();
  const held = parts.map(({ id }, index) => {
    const part = elements.find((other) => other.id === id);
    // A month may be worded by its name.
    return /\d/.test(texts[index] ?? '') ? String(part?.range?.now ?? part?.value) : (part?.value ?? '');
  });
  confirm(context, field, held, texts);
  return `Set ${description} to ${quote(text)}`;
}
