import { z } from 'zod';
import { quoted } from '../actions/shared/fields.js';
import { inReadingOrder, intoLines, type Snapshot, type UiElement } from '../tree/element.js';
import { onSameLine, overlapInX } from '../tree/geometry.js';
import { categoryOf } from '../tree/roles.js';
import { clip, fold, quote } from '../tree/text.js';
import { phrasePattern, visibleLines } from '../tree/visible-text.js';
import { type Contained, container, elementsIn, inWords, narrowed } from './shared/container.js';
import { defineAssertion, failed, inconclusive, PASSED, within } from './shared/definition.js';
import { waitToSee, withSources } from './shared/pixels/index.js';
import { EVENTUALLY_HELPER, pattern, symptom, unless } from './shared/playwright.js';
import { probeText, TEXT_HELPERS } from './shared/playwright-text.js';
import { expectPresent, visibleText } from './shared/presence.js';
import { elementsWith } from './shared/text.js';

const MAX_TEXTS = 50;

type Order = Contained & { texts: string[] };

const ORDER_HELPER = `/** Whether the texts show in this order. Others may stand between them. */
async function inOrder(scope: Page | Locator, texts: [string, RegExp][]): Promise<boolean> {
  const sequence = async (order: 'listed' | 'drawn'): Promise<string[]> => {
    const content = folded(await textIn(scope, 'none', order));
    const found = texts
      .flatMap(([text, { source }]) => [...content.matchAll(new RegExp(source, 'gu'))].map((match) => ({ text, from: match.index, to: match.index + match[0].length })))
      .sort((a, b) => a.from - b.from || b.to - a.to);
    return found.filter((one, index) => found.slice(0, index).every(({ to }) => to <= one.from)).map(({ text }) => text);
  };
  const [listed, drawn] = [await sequence('listed'), await sequence('drawn')];
  const reached = (drawn.length === listed.length ? drawn : listed).reduce((next, text) => next + Number(text === texts[next]?.[0]), 0);
  return reached === texts.length;
}
`;

export const order = defineAssertion({
  about: 'These texts show in this reading order: top to bottom, then along the line. Others may stand between them.',
  short: 'texts',
  fields: { texts: z.array(visibleText).min(2, 'must list two texts or more').max(MAX_TEXTS), in: container, within },
  words: (assertion) => assertion.texts.map(quoted).join(', ') + inWords(assertion),
  sentence: (assertion) => `The order${inWords(assertion)} is ${assertion.texts.map(quoted).join(', ')}`,
  subjects: ({ texts }) => texts,
  read(assertion, { snapshot }) {
    const { asDrawn, elements } = sequencesIn(snapshot, assertion);
    return { holds: follows(asDrawn, assertion), count: asDrawn.length, value: asDrawn, elements };
  },
  evaluate: withSources(async (assertion, context) => {
    const { texts, within } = assertion;
    const missingIn = (snapshot: Snapshot): string | undefined => {
      const { asDrawn } = sequencesIn(snapshot, assertion);
      return texts.find((text) => !asDrawn.includes(text));
    };
    const isOrdered = (snapshot: Snapshot): boolean => follows(sequencesIn(snapshot, assertion).asDrawn, assertion);
    // A list that is still being sorted may pass through the right order.
    const pending = await context.driver.waitForIdle(context.deadline, Math.max(within, 1) * 1000);
    const subject = { ...assertion, text: texts.join(', '), finds: isOrdered, needsAll: true };
    const { snapshot, isFound } = await waitToSee(context, subject, within, true);
    if (isFound) return PASSED;
    const text = missingIn(snapshot);
    if (text !== undefined) {
      const finds = (seen: Snapshot): boolean => sequencesIn(seen, assertion).asDrawn.includes(text);
      const whyMissing = (): string => `${quote(clip(text, 200))} does not show${inWords(assertion)}.`;
      const result = await expectPresent(context, { ...assertion, text, texts: [text], finds, within: 0 }, whyMissing);
      return result.outcome === 'passed' ? inconclusive('The texts never show at the same time.') : result;
    }
    const { asDrawn, asListed, elements } = sequencesIn(snapshot, assertion);
    const seen = `The order is ${asDrawn.slice(0, MAX_TEXTS).map(quoted).join(', ')}`;
    if (pending) return inconclusive(`${seen}, but ${pending}.`);
    return follows(asListed, assertion) && !isOneLineOrColumn(elements)
      ? inconclusive(`${seen} across, but right if it is read column by column.`)
      : failed(`${seen}.`);
  }),
  async readsAlike(assertion, { snapshot }, located) {
    const read = await probeText(located, 'none');
    const [listed, drawn] = [read.listed, read.drawn].map((texts) => occurring(texts.join(' '), assertion.texts));
    const sequence = (drawn?.length === listed?.length ? drawn : listed) ?? [];
    return follows(sequence, assertion) === follows(sequencesIn(snapshot, assertion).asDrawn, assertion);
  },
  playwright({ texts, within }, writer) {
    const lines = [
      'const texts: [string, RegExp][] = [',
      ...texts.map((text) => `  [${JSON.stringify(text)}, ${pattern(text)}],`),
      '];',
      `const isOrdered = await eventually(${within}, () => inOrder(${writer.container() ?? 'page'}, texts));`,
      ...unless('isOrdered', writer.guard({ isFailing: true })),
      `expect(isOrdered, ${symptom(`the order is not ${texts.map((text) => `“${text}”`).join(', ')}`)}).toBe(true);`,
    ];
    return { lines, helpers: [...TEXT_HELPERS, ORDER_HELPER, EVENTUALLY_HELPER] };
  },
});

function follows(sequence: string[], { texts }: Order): boolean {
  let next = 0;
  for (const text of sequence) if (text === texts[next]) next++;
  return next >= texts.length;
}

/** Each occurrence, in order. Where "Ann" and "Ann Lee" are both asked for, the longer one has its words. */
function occurring(content: string, texts: string[]): string[] {
  const folded = fold(content);
  const found = [...new Set(texts)]
    .flatMap((text) =>
      [...folded.matchAll(phrasePattern(text))].map((match) => ({
        text,
        from: match.index,
        to: match.index + match[0].length,
      })),
    )
    .sort((a, b) => a.from - b.from || b.to - a.to);
  return found.filter((one, index) => found.slice(0, index).every(({ to }) => to <= one.from)).map(({ text }) => text);
}

/** Styles can draw elements in another order than the tree lists them. */
function sequencesIn(
  snapshot: Snapshot,
  assertion: Order,
): { asDrawn: string[]; asListed: string[]; elements: UiElement[] } {
  const { texts } = assertion;
  const asListed = occurring(visibleLines(narrowed(snapshot, assertion)).join(' '), texts);
  const drawn = elementsIn(snapshot, assertion).filter(
    ({ role }) => role !== 'image' && !['container', 'edit'].includes(categoryOf(role)),
  );
  const holders = new Set(texts.flatMap((text) => elementsWith(drawn, phrasePattern(text))));
  const ordered = inReadingOrder(drawn.filter((element) => holders.has(element)));
  const elements = intoLines(ordered).flatMap((line) => (line.every((one) => one.rightToLeft) ? line.reverse() : line));
  const asDrawn = elements.flatMap(({ name, value = '' }) => occurring(`${name} ${value}`, texts));
  // A text may span elements, and a label may repeat one without showing.
  return { asDrawn: asDrawn.length === asListed.length ? asDrawn : asListed, asListed, elements };
}

function isOneLineOrColumn(elements: UiElement[]): boolean {
  const [first, ...rest] = elements.flatMap(({ frame }) => frame ?? []);
  return !first || rest.every((frame) => onSameLine(first, frame)) || rest.every((frame) => overlapInX(first, frame));
}
