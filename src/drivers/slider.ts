// Moves a slider by steps whose size is not known.
import { title } from '../locator/describe.js';
import { ArgusError } from '../system/errors.js';
import type { UiElement } from '../tree/element.js';

const MAX_STEPS = 400;
const MAX_ROUNDS = 6;
// From this part of the range on, page keys save time.
const FAR = 0.1;

export interface Range {
  minimum?: number;
  maximum?: number;
}

export abstract class Slider {
  protected readonly wanted: number;
  /** 0 if it is not known. */
  protected readonly span: number;

  /** Throws unless the text is a number in the range. */
  constructor(
    protected readonly element: UiElement,
    protected readonly range: Range,
    text: string,
  ) {
    const { minimum = 0, maximum = minimum } = range;
    this.wanted = /^\s*[-+]?\d*\.?\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    this.span = Math.max(0, maximum - minimum);
    if (Number.isNaN(this.wanted) || (this.span > 0 && (this.wanted < minimum || this.wanted > maximum))) {
      const cause = `The ${title(element)} takes a number${this.span > 0 ? ` from ${minimum} to ${maximum}` : ''}.`;
      throw new ArgusError('invalid_argument', cause, 'Give such a number.');
    }
  }

  abstract get value(): number;

  /** Sends a key so many times, and waits for the value to follow. */
  protected abstract step(key: string, count: number): Promise<void>;

  get isSet(): boolean {
    return Math.abs(this.value - this.wanted) <= (this.span / 20_000 || 1e-9);
  }

  /** The value that it has been set to. Throws if that is not the one that was wanted. */
  confirm(): number {
    const held = Number(this.value.toPrecision(6));
    if (this.isSet) return held;
    const cause = `The ${title(this.element)} does not stop at ${this.wanted}. It is now at ${held}.`;
    throw new ArgusError('not_actionable', cause, 'Give a value that its steps reach.');
  }

  async byKeys(): Promise<void> {
    if (Math.abs(this.value - this.wanted) > this.span * FAR) await this.approach(['page-up', 'page-down']);
    await this.approach(['arrow-up', 'arrow-down']);
  }

  /** Steps as near as whole steps get. The size and direction of a step are learned from the first. */
  async approach(keys: [more: string, less: string]): Promise<void> {
    let size = 0;
    for (let round = 0; round < MAX_ROUNDS && !this.isSet; round++) {
      const before = this.value;
      // At an end the first step may do nothing, and then the other way is tried.
      const trial = this.wanted > before === (round === 0) ? 1 : -1;
      const steps = size === 0 ? trial : Math.round((this.wanted - before) / size);
      if (steps === 0) return;
      const sent = Math.sign(steps) * Math.min(Math.abs(steps), MAX_STEPS);
      await this.step(keys[sent > 0 ? 0 : 1], Math.abs(sent));
      if (this.value === before && (size !== 0 || round > 0)) return;
      // A step that stopped at an end, or began between two stops, says too little.
      if (size === 0 || Math.abs(sent) > 1) size = (this.value - before) / sent;
    }
  }
}
