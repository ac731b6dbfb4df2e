import { z } from 'zod';
import type { Snapshot } from '../tree/element.js';
import { fold, quote } from '../tree/text.js';
import { phrasePattern, visibleLines } from '../tree/visible-text.js';
import { changeIn, defineAssertion, failed, inconclusive, passed } from './shared/definition.js';

const NUMBER = '(-?\\d[\\d,]*(?:\\.\\d+)?)';

export const counter = defineAssertion({
  about: 'The number beside a label is this, or changed by this with the last action.',
  isInternal: true,
  fields: { label: z.string(), number: z.number(), isDelta: z.boolean() },
  evaluate({ label, number, isDelta }, context) {
    const { before, after } = changeIn(context);
    const [from, to] = [isDelta ? numberBeside(before, label) : 0, numberBeside(after, label)];
    if (from === undefined || to === undefined)
      return inconclusive(
        `There is no single number beside ${quote(label)} ${to === undefined ? 'after' : 'before'} the action.`,
      );
    const message = `${quote(label)} ${isDelta ? `went from ${from} to` : 'is'} ${to}.`;
    return Math.abs(to - from - number) < 1e-9 ? passed(message) : failed(message);
  },
});

/** As in "3 items left", "Items: 3" or "Items (3)". Undefined if there is none, or several that differ. */
function numberBeside(snapshot: Snapshot, label: string): number | undefined {
  // "1 item left" and "2 items left" are one counter.
  const words = phrasePattern(label).source.replace(/(\p{L}{2,}?)s?(?= |\(\?!)/gu, '$1s?');
  const lines = visibleLines(snapshot).map(fold);
  const sources = [`(?<![\\p{L}\\d.])${NUMBER} ?${words}`, `${words} ?[:(]? ?[$€£]?${NUMBER}`];
  // A number and its label may be blocks of their own, one above the other.
  for (const texts of [lines, [lines.join(' ')]]) {
    const matches = sources.flatMap((source) => texts.flatMap((text) => [...text.matchAll(new RegExp(source, 'gu'))]));
    const [number, other] = new Set(matches.map(([, digits = '']) => Number(digits.replaceAll(',', ''))));
    if (number !== undefined) return other === undefined ? number : undefined;
  }
  return undefined;
}
