// Compares what an action did with what the agent said it would do.
import { descendants, type Snapshot } from '../tree/element.js';
import { fold, quote } from '../tree/text.js';
import { occurrences, phrasePattern, visibleLines } from '../tree/visible-text.js';

export interface Comparison {
  key: string;
  verdict: 'MATCH' | 'SURPRISE' | 'UNCHECKED';
  detail: string;
}

type Judgement = [holds: boolean | undefined, detail: string];
type Judge = (expected: unknown, before: Snapshot, after: Snapshot) => Judgement[];

const NUMBER = '(-?\\d[\\d,]*(?:\\.\\d+)?)';

const times = (snapshot: Snapshot, text: string): number => occurrences(visibleLines(snapshot), text);

function eachText(judge: (text: string, before: Snapshot, after: Snapshot) => Judgement): Judge {
  return (expected, before, after) =>
    [expected].flat().map((text) => {
      if ((typeof text !== 'string' && typeof text !== 'number') || !fold(String(text)))
        return [undefined, 'It takes text, or a list of texts.'];
      const [holds, detail] = judge(String(text), before, after);
      return [holds, `${quote(String(text))} ${detail}.`];
    });
}

/** What is missing from a part of the interface may be in the rest. */
const ifWhole = ({ gaps }: Snapshot, judgement: Judgement): Judgement =>
  gaps.length > 0 ? [undefined, 'was not seen, but not everything could be read'] : judgement;

const appeared = eachText((text, before, after) => {
  if (times(before, text) > 0) return [false, 'was there before the action'];
  return times(after, text) > 0 ? [true, 'appeared'] : ifWhole(after, [false, 'did not appear']);
});

function feedbackIn({ elements }: Snapshot): string[] {
  const holders = elements.filter(({ role }) => role === 'alert' || role === 'status bar');
  return holders.map((holder) =>
    [holder, ...descendants(holder)].map(({ name, value = '' }) => `${name} ${value}`).join(' '),
  );
}

/** The numbers that go with a label: "3 items left", or failing that "Items: 3" and "Items (3)". */
function countsOf(snapshot: Snapshot, label: string): number[] {
  // "1 item left" and "2 items left" are one counter.
  const words = phrasePattern(label).source.replace(/(\p{L}{2,}?)s?(?= |\(\?!)/gu, '$1s?');
  const lines = visibleLines(snapshot).map(fold);
  const patterns = [`(?<![\\p{L}\\d.])${NUMBER} ?${words}`, `${words} ?[:(]? ?[$€£]?${NUMBER}`].map(
    (source) => new RegExp(source, 'gu'),
  );
  // A number and its label may be blocks of their own, one above the other.
  for (const texts of [lines, [lines.join(' ')]]) {
    const found = patterns.flatMap((pattern) =>
      texts.flatMap((text) => [...text.matchAll(pattern)].map(([, number = '']) => Number(number.replaceAll(',', '')))),
    );
    if (found.length > 0) return [...new Set(found)];
  }
  return [];
}

const count: Judge = (expected, before, after) => {
  const { label, delta, value } = (expected ?? {}) as Record<string, unknown>;
  const wanted = Number(delta ?? value ?? Number.NaN);
  if (typeof label !== 'string' || !fold(label) || Number.isNaN(wanted))
    return [[undefined, 'It takes a label, and a delta or a value.']];
  const isDelta = delta !== undefined && delta !== null;
  const [earlier, later] = [isDelta ? countsOf(before, label) : [0], countsOf(after, label)];
  if (earlier.length !== 1 || later.length !== 1)
    return [
      [
        undefined,
        `There is no single number beside ${quote(label)} ${later.length === 1 ? 'before' : 'after'} the action.`,
      ],
    ];
  const [from = 0, to = 0] = [earlier[0], later[0]];
  return [
    [
      Math.abs(to - from - wanted) < 1e-9,
      isDelta ? `${quote(label)} went from ${from} to ${to}.` : `${quote(label)} is ${to}.`,
    ],
  ];
};

const JUDGES = new Map<string, Judge>(
  Object.entries({
    count,
    gains: appeared,
    text_present: appeared,
    removes: eachText((text, before, after) => {
      if (times(before, text) === 0) return ifWhole(before, [false, 'was not there before the action']);
      return times(after, text) > 0 ? [false, 'is still there'] : ifWhole(after, [true, 'is gone']);
    }),
    text_absent: eachText((text, _, after) =>
      times(after, text) > 0 ? [false, 'shows'] : ifWhole(after, [true, 'does not show']),
    ),
    toast: eachText((text, before, after) => {
      if (occurrences(feedbackIn(after), text) > occurrences(feedbackIn(before), text))
        return [true, 'came as a message'];
      return times(after, text) > times(before, text)
        ? [undefined, 'appeared, but not in anything marked as a message']
        : [false, 'came in no new message'];
    }),
    url_changed: (expected, before, after) => {
      if (!after.url) return [[undefined, 'A desktop app has no URL.']];
      const hasChanged = before.url !== after.url;
      return [
        [
          hasChanged === /^(?:true|1|yes|y)$/i.test(String(expected).trim()),
          `The URL ${hasChanged ? 'changed' : 'stayed the same'}.`,
        ],
      ];
    },
  } satisfies Record<string, Judge>),
);

export function compareExpectations(expect: Record<string, unknown>, before: Snapshot, after: Snapshot): Comparison[] {
  return Object.entries(expect).flatMap(([key, expected]) => {
    const judgements: Judgement[] = JUDGES.get(key)?.(expected, before, after) ?? [
      [undefined, `The keys are ${[...JUDGES.keys()].join(', ')}.`],
    ];
    return judgements.map(
      ([holds, detail]): Comparison => ({
        key,
        verdict: holds === undefined ? 'UNCHECKED' : holds ? 'MATCH' : 'SURPRISE',
        detail,
      }),
    );
  });
}
