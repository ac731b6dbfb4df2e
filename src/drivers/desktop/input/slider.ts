// Sets a slider as a person does: a click near the value, and then keys.
import { parseChord } from '../../../actions/shared/chords.js';
import { describe, title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import { centre, type Rect } from '../../../tree/geometry.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import { aim } from './aim.js';
import type { DesktopActionContext } from './context.js';

const MAX_STEPS = 400;
const MAX_ROUNDS = 6;
// From this part of the range on, page keys save time.
const FAR = 0.1;
// About half a thumb: the track ends this far inside the slider's frame.
const TRACK_INSET = 12;

class Slider {
  constructor(
    private readonly context: DesktopActionContext,
    private readonly element: UiElement,
    private readonly wanted: number,
    private readonly tolerance: number,
  ) {}

  get value(): number {
    return this.valueIn(this.context.now);
  }

  get isSet(): boolean {
    return Math.abs(this.value - this.wanted) <= this.tolerance;
  }

  /** It also gives the slider the focus. */
  async clickAt(fraction: number): Promise<void> {
    const { context, element } = this;
    const { frame = { x: 0, y: 0, width: 0, height: 0 } } = element;
    const along = (start: number, size: number): number => start + TRACK_INSET + fraction * (size - 2 * TRACK_INSET);
    const spot: Rect =
      frame.height > frame.width
        ? { ...frame, y: along(frame.y, frame.height) - 1, height: 2 }
        : { ...frame, x: along(frame.x, frame.width) - 1, width: 2 };
    const place = await aim(context, element, [centre(spot)]);
    await context.send('click', { ...place, button: 'left', count: 1, hold_ms: 0 }, `clicked the ${title(element)}`);
    const hasFocus = ({ elements }: DesktopSnapshot): boolean =>
      elements.some(({ id, states }) => id === element.id && states.has('focused'));
    if (hasFocus(await context.settle(hasFocus)) || this.isSet) return;
    throw new ArgusError('not_actionable', `The ${title(element)} did not take the focus.`, 'Observe.');
  }

  async byKeys(range: number): Promise<void> {
    if (Math.abs(this.value - this.wanted) > range * FAR) await this.approach(['page-up', 'page-down']);
    await this.approach(['arrow-up', 'arrow-down']);
  }

  /** Steps as near as whole steps get. The size and direction of a step are learned from the first. */
  async approach(keys: [more: string, less: string]): Promise<void> {
    let size = 0;
    for (let round = 0; round < MAX_ROUNDS && !this.isSet; round++) {
      const before = this.value;
      const steps =
        size === 0 ? (this.wanted > before === (round === 0) ? 1 : -1) : Math.round((this.wanted - before) / size);
      if (steps === 0) return;
      const sent = Math.sign(steps) * Math.min(Math.abs(steps), MAX_STEPS);
      await this.step(keys[sent > 0 ? 0 : 1], Math.abs(sent));
      if (this.value === before && (size !== 0 || round > 0)) return;
      // A step that stopped at an end, or began between two stops, says too little.
      if (size === 0 || Math.abs(sent) > 1) size = (this.value - before) / sent;
    }
  }

  async step(key: string, count = 1): Promise<void> {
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

  private valueIn({ nodes }: DesktopSnapshot): number {
    const node = nodes.get(this.element.id);
    const value = node?.number ?? Number.parseFloat(node?.value ?? '');
    if (Number.isFinite(value)) return value;
    throw new ArgusError('not_actionable', `The ${title(this.element)} reports no value.`, 'Observe.');
  }
}

export async function setSlider(context: DesktopActionContext, element: UiElement, text: string): Promise<string> {
  const { minimum, maximum } = context.now.nodes.get(element.id) ?? {};
  const wanted = /^\s*[-+]?\d*\.?\d+\s*$/.test(text) ? Number(text) : Number.NaN;
  const hasRange = minimum !== undefined && maximum !== undefined && maximum > minimum;
  if (Number.isNaN(wanted) || (hasRange && (wanted < minimum || wanted > maximum))) {
    const cause = `The ${title(element)} takes a number${hasRange ? ` from ${minimum} to ${maximum}` : ''}.`;
    throw new ArgusError('invalid_argument', cause, 'Give such a number.');
  }
  const description = describe(context.now, element);
  const slider = new Slider(context, element, wanted, hasRange ? (maximum - minimum) / 2000 : 1e-9);
  if (context.now.quirks.stepsWithoutKeys) {
    await slider.approach(['increment', 'decrement']);
  } else if (!slider.isSet) {
    await slider.clickAt(hasRange ? (wanted - minimum) / (maximum - minimum) : 0.5);
    if (!slider.isSet && hasRange && (wanted === minimum || wanted === maximum))
      await slider.step(wanted === minimum ? 'home' : 'end');
    await slider.byKeys(hasRange ? maximum - minimum : 0);
    // A click may leave it between two stops, from where no whole step reaches one.
    if (!slider.isSet) await slider.step('home').then(() => slider.byKeys(hasRange ? maximum - minimum : 0));
  }
  const held = Number(slider.value.toPrecision(6));
  if (slider.isSet) return `Set ${description} to ${held}`;
  const cause = `The ${title(element)} does not stop at ${wanted}. It is now at ${held}.`;
  throw new ArgusError('not_actionable', cause, 'Give a value that its steps reach.');
}
