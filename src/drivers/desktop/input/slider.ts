// Sets a slider as a person does: a click near the value, and then keys.
import { parseChord } from '../../../actions/shared/chords.js';
import { describe, title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import { centre } from '../../../tree/geometry.js';
import { Slider } from '../../slider.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import { aim } from './aim.js';
import type { DesktopActionContext } from './context.js';

// About half a thumb: the track ends this far inside the slider's frame.
const TRACK_INSET = 12;

class DesktopSlider extends Slider {
  constructor(
    private readonly context: DesktopActionContext,
    element: UiElement,
    text: string,
  ) {
    super(element, context.now.nodes.get(element.id) ?? {}, text);
  }

  get value(): number {
    return this.valueIn(this.context.now);
  }

  async set(): Promise<void> {
    const { wanted, span } = this;
    const { minimum = 0, maximum } = this.range;
    if (this.context.now.quirks.stepsWithoutKeys) return this.approach(['increment', 'decrement']);
    if (!this.isSet) await this.clickAt(span > 0 ? (wanted - minimum) / span : 0.5);
    if (!this.isSet && span > 0 && [minimum, maximum].includes(wanted))
      await this.step(wanted === minimum ? 'home' : 'end', 1);
    await this.byKeys();
    // A click may leave it between two stops, from where no whole step reaches one.
    if (!this.isSet) await this.step('home', 1).then(() => this.byKeys());
  }

  protected async step(key: string, count: number): Promise<void> {
    const { context, element, value } = this;
    const words = `moved the ${title(element)}`;
    if (key === 'increment' || key === 'decrement') {
      for (let sent = 0; sent < count; sent++)
        await context.send('perform', { handle: element.id, action: key }, words);
    } else {
      await context.send('keys', { chords: Array.from({ length: count }, () => parseChord(key)) }, words);
    }
    await context.settle((snapshot) => this.valueIn(snapshot) !== value);
  }

  /** It also gives the slider the focus. */
  private async clickAt(fraction: number): Promise<void> {
    const { context, element } = this;
    const { frame = { x: 0, y: 0, width: 0, height: 0 } } = element;
    const along = (start: number, size: number): number =>
      Math.round(start + TRACK_INSET + fraction * (size - 2 * TRACK_INSET));
    const spot = frame.height > frame.width ? { y: along(frame.y, frame.height) } : { x: along(frame.x, frame.width) };
    const place = await aim(context, element, [{ ...centre(frame), ...spot }]);
    await context.send('click', { ...place, button: 'left', count: 1, hold_ms: 0 }, `clicked the ${title(element)}`);
    const hasFocus = ({ elements }: DesktopSnapshot): boolean =>
      elements.some(({ id, states }) => id === element.id && states.has('focused'));
    if (hasFocus(await context.settle(hasFocus)) || this.isSet) return;
    throw new ArgusError('not_actionable', `The ${title(element)} did not take the focus.`, 'Observe.');
  }

  private valueIn({ nodes }: DesktopSnapshot): number {
    const node = nodes.get(this.element.id);
    const value = node?.number ?? Number.parseFloat(node?.value ?? '');
    if (Number.isFinite(value)) return value;
    throw new ArgusError('not_actionable', `The ${title(this.element)} reports no value.`, 'Observe.');
  }
}

export async function setSlider(context: DesktopActionContext, element: UiElement, text: string): Promise<string> {
  const [slider, description] = [new DesktopSlider(context, element, text), describe(context.now, element)];
  await slider.set();
  return `Set ${description} to ${slider.confirm()}`;
}
