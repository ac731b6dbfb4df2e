// How a Playwright locator names the row or card of an element.
import type { Locator, RowText } from '../../../actions/shared/recorded-input.js';
import type { RecordedText } from '../../../locator/recorded-syntax.js';
import { patternFor } from '../../../locator/volatile.js';
import { normalize, tidy } from '../../../tree/text.js';
import { isText } from './dom.js';
import { hasWords } from './node-text.js';

const MAX_TEXT_LENGTH = 200;
const MAX_TEXTS = 3;

type OwnText = RowText & { holder: HTMLElement };

function textsIn(row: Element, except?: Element): OwnText[] {
  return [row, ...row.querySelectorAll('*')].flatMap((holder) => {
    if (except?.contains(holder) || holder.matches('script, style, option, textarea')) return [];
    const isNode = holder.childElementCount > 0;
    const texts = isNode ? [...holder.childNodes].filter(isText).map(({ data }) => data) : [holder.textContent ?? ''];
    return texts
      .map(tidy)
      .filter((text) => hasWords(text) && text.length <= MAX_TEXT_LENGTH)
      .map((text) => ({ text, holder: holder as HTMLElement, ...(isNode && { isNode }) }));
  });
}

const holds = (row: Element, { text, pattern }: RowText): boolean =>
  pattern
    ? [row, ...row.querySelectorAll('*')].some((part) => new RegExp(pattern).test(part.textContent ?? ''))
    : tidy(row.textContent ?? '').includes(text) && textsIn(row).some((own) => own.text === text);

/**
 * The texts by which `ancestor` differs from the other `rows`, beginning with those that the step was recorded with.
 * `isUnique` is false if some row has them all too.
 */
function textsFor(element: HTMLElement, ancestor: HTMLElement, rows: Element[], near: RecordedText[]) {
  const hintFor = ({ text }: RowText): RecordedText | undefined =>
    near.find((hint) => normalize(hint.text).includes(normalize(text)));
  const all = textsIn(ancestor, element).filter((own) => hintFor(own) || !own.holder.closest('button'));
  const tolerant = (own: OwnText): OwnText => ({
    ...own,
    pattern: patternFor(own.text, hintFor(own)?.tolerance, !own.isNode),
  });
  // A time alone fits every row.
  const worded = all.filter((own) => hintFor(own) && /\p{L}/u.test(own.text));
  // The cell "Beta" is no part of the name "beta.example.org", where another cell has all of that.
  const isWhole = (own: OwnText): boolean => normalize(hintFor(own)?.text ?? '') === normalize(own.text);
  const isPart = (own: OwnText): boolean =>
    !isWhole(own) && worded.some((other) => isWhole(other) && hintFor(other) === hintFor(own));
  const wanted = worded.filter((own) => !isPart(own)).slice(0, MAX_TEXTS);
  const chosen = (wanted.length > 0 ? wanted : all.filter(hintFor).slice(0, 1)).map(tolerant);
  let others = rows.filter((row) => row !== ancestor && chosen.every((text) => holds(row, text)));
  const rest = all.toSorted((a, b) => Number(/\p{L}/u.test(b.text)) - Number(/\p{L}/u.test(a.text)));
  if (chosen.length === 0 && others.length === 0) chosen.push(...rest.filter(({ isNode }) => !isNode).slice(0, 1));
  for (const text of rest) {
    if (others.length === 0) break;
    const left = others.filter((row) => holds(row, text));
    if (left.length === others.length) continue;
    chosen.push(text);
    others = left;
  }
  return { chosen, isUnique: others.length === 0 };
}

/** `selector` fits `ancestor`. Undefined if no texts tell it from the other rows. */
export function rowAround(
  element: HTMLElement,
  ancestor: HTMLElement,
  selector: string,
  near: RecordedText[],
): Locator['row'] {
  const all = [...(ancestor.getRootNode() as ParentNode).querySelectorAll(selector)];
  const isNested = all.some((row) => row !== ancestor && row.contains(ancestor));
  const { chosen, isUnique } = textsFor(
    element,
    ancestor,
    all.filter((row) => row === ancestor || !row.contains(ancestor)),
    near,
  );
  const [first, ...more] = chosen;
  if (!first || !isUnique) return undefined;
  const plain = ({ holder: _, ...text }: OwnText): RowText => text;
  let levels = 0;
  for (let part: HTMLElement | null = first.holder; part && part !== ancestor; part = part.parentElement) levels++;
  return {
    selector,
    ...plain(first),
    ...(more.length > 0 && { more: more.map(plain) }),
    // What holds all the rows has their texts too.
    ...(isNested && { xpath: `ancestor-or-self::*[${levels + 1}]` }),
  };
}
