// Pixels are the second source: what the tree has must be drawn, and what it lacks is looked for in the screenshot.
import { isReachable, type Snapshot, type UiElement } from '../../../tree/element.js';
import { centre, contains, intersection, type Rect } from '../../../tree/geometry.js';
import { clip, fold, quote } from '../../../tree/text.js';
import { phrasePattern } from '../../../tree/visible-text.js';
import { type Contained, elementsIn } from '../container.js';
import { type AssertionContext, type Result, waitUntil } from '../definition.js';
import { scopeOf, withoutElements, withText } from './corrected.js';
import { type Drawing, drawingOf, textOf } from './drawn.js';
import { findPainted, MIN_WORD_STROKES } from './painted.js';
import type { Pixels } from './screen.js';
import { Explanations } from './unexplained.js';

const MAX_READ_ELEMENTS = 6;
const MAX_SEEN_ELEMENTS = 40;
const SETTLE_MS = 500;
// A second attempt reuses the readings of the first, so that may take a good share of the time.
const [PICTURES_TIMEOUT_MS, PICTURES_TIME_SHARE] = [20_000, 0.5];
// The tree gets this long before the slower pixels are asked.
const FIRST_LOOK_S = 1;

export interface Subject extends Contained {
  text: string;
  finds(snapshot: Snapshot): boolean;
  /** What to look for in the pixels, if that is not just `text`. */
  texts?: string[];
  /** Those of `texts` that have to be an element's whole label. */
  labels?: string[];
  /** The elements that make `finds` hold. By default those that have the texts. */
  holders?(snapshot: Snapshot): UiElement[];
  /** The outcome depends on every holder, even where `finds` does not hold. */
  needsAll?: boolean;
  /** It shows, though perhaps in the wrong state. */
  isThere?(snapshot: Snapshot): boolean;
}

export interface Seen {
  /** As the driver read it. */
  given: Snapshot;
  seenPictures: Set<string>;
  /** As the pixels correct it. */
  snapshot: Snapshot;
  isFound: boolean;
  /** It was not found, and may still be there. Continues "It was not seen, but". */
  doubt?: string;
  /** Which source was believed and why, if they disagreed. */
  note?: string;
}

interface LookOptions {
  /** Only signs that need no recognition lead to any. */
  isRough?: boolean;
  /** Shared by the looks of one search, so that each picture is read once. */
  seenPictures?: Set<string>;
  /** Only this part has changed since the last look. */
  moved?: Rect;
}

const short = (text: string): string => quote(clip(text, 100));
const treeOf = ({ lines }: Snapshot): string => (lines ? "the page's text" : 'the accessibility tree');

/** The elements that hold an occurrence, or a part of one. */
function holdersOf(snapshot: Snapshot, subject: Subject): UiElement[] {
  const elements = elementsIn(snapshot, subject).filter((one) => isReachable(one) && textOf(one));
  const texts = elements.map((element) => fold(textOf(element)));
  const all = texts.join(' ');
  const matches = (subject.texts ?? [subject.text]).flatMap((text) => [...all.matchAll(phrasePattern(text))]);
  let end = -1;
  return elements.filter((_, index) => {
    const start = end + 1;
    end = start + (texts[index] as string).length;
    return matches.some((match) => match.index < end && start < match.index + match[0].length);
  });
}

async function drawingIn(pixels: Pixels | undefined, element: UiElement, mayRead: boolean): Promise<Drawing> {
  const screen = textOf(element) ? await pixels?.screenWith(element) : undefined;
  const placed = screen?.snapshot.elements.find(({ id }) => id === element.id);
  return screen && placed ? drawingOf(screen, placed, mayRead) : { kind: 'believed' };
}

const isRefuted = ({ kind }: Drawing): boolean => kind !== 'believed' && kind !== 'unread';

/** Looks at the holders until enough of them are drawn. */
async function judgeHolders(
  { driver, deadline }: AssertionContext,
  pixels: Pixels,
  snapshot: Snapshot,
  subject: Subject,
  maxRead: number,
): Promise<Map<UiElement, Drawing>> {
  const holders = subject.holders?.(snapshot) ?? holdersOf(snapshot, subject);
  const drawings = new Map<UiElement, Drawing>();
  let later: Promise<[Snapshot, Pixels | undefined]> | undefined;
  // The screenshot is not of the tree's moment: a message may have gone since, or not have been drawn yet.
  const lookAgain = async (): Promise<[Snapshot, Pixels | undefined]> => {
    await driver.waitForIdle(deadline, SETTLE_MS);
    const now = await driver.snapshot(deadline, { thorough: true });
    return [now, driver.pixels?.(now, deadline)];
  };
  for (const [index, element] of holders.slice(0, MAX_SEEN_ELEMENTS).entries()) {
    // An element's name need not be what it draws, but a cell's is, and a number in a label may go stale.
    const isDrawnName = element.role === 'cell' || (element.role === 'text' && /\d/.test(element.name));
    const mayRead = index < maxRead && (!subject.holders || isDrawnName);
    let drawing = await drawingIn(pixels, element, mayRead);
    if (isRefuted(drawing)) {
      later ??= lookAgain();
      const [now, again] = await later;
      const same = now.elements.find((one) => one.id === element.id && textOf(one) === textOf(element));
      drawing = same ? await drawingIn(again, same, mayRead) : { kind: 'believed' };
    }
    drawings.set(element, drawing);
    const unproved = holders.filter((one) => !drawings.has(one) || isRefuted(drawings.get(one) as Drawing));
    if (!subject.needsAll && !isRefuted(drawing) && subject.finds(withoutElements(snapshot, unproved))) break;
  }
  return drawings;
}

function noteOn(element: UiElement, drawing: Drawing, snapshot: Snapshot): string | undefined {
  const has = `${short(textOf(element))} is in ${treeOf(snapshot)}`;
  if (drawing.kind === 'blank') return `${has}, but nothing is drawn in its place, so the screenshot was believed.`;
  if (drawing.kind === 'other')
    return `${has}, but its place clearly reads ${short(drawing.reading)}, so the screenshot was believed.`;
  if (drawing.kind !== 'unread') return undefined;
  return `${has}. Text recognition did not read it in its place, but read no other text with confidence, so the tree was believed.`;
}

/**
 * What a snapshot and the pixels say together. Call it while the app still stands as in the snapshot.
 */
export async function look(
  context: AssertionContext,
  given: Snapshot,
  subject: Subject,
  { isRough, moved, seenPictures = new Set() }: LookOptions = {},
): Promise<Seen> {
  const pixels = context.driver.pixels?.(given, context.deadline);
  const isInTree = subject.finds(given);
  if (!pixels) return { given, seenPictures, snapshot: given, isFound: isInTree };
  const drawings =
    isInTree || subject.needsAll
      ? [...(await judgeHolders(context, pixels, given, subject, isRough ? 0 : MAX_READ_ELEMENTS))]
      : [];
  const refuted = drawings.filter(([, drawing]) => isRefuted(drawing));
  let snapshot = withoutElements(
    given,
    refuted.map(([element]) => element),
  );
  if (subject.finds(snapshot)) {
    const [element, drawing] = drawings.at(-1) ?? [];
    const [decisive, how] = (subject.needsAll && refuted[0]) || [element, drawing];
    const note = decisive && how && noteOn(decisive, how, given);
    return kept(context, { given, seenPictures, snapshot, isFound: true, note });
  }

  const notes = refuted.flatMap(([element, drawing]) => noteOn(element, drawing, given) ?? []).slice(0, 1);
  const changed = refuted.find(([, { kind }]) => kind === 'changed')?.[0];
  let doubt =
    changed && `the tree has ${short(textOf(changed))} in a place that has been redrawn since, and could not be read`;
  const doubted = new Set(refuted.map(([{ id }]) => id));
  const settled = refuted.flatMap(([{ frame }, { kind }]) => (kind === 'other' && frame) || []);
  const end = performance.now() + Math.min(PICTURES_TIMEOUT_MS, context.deadline.remainingMs * PICTURES_TIME_SHARE);
  const read = new Set<string>();
  const texts = subject.texts ?? [subject.text];
  for await (const screen of texts.length > 0 ? pixels.screens(scopeOf(given, subject), seenPictures) : []) {
    if (performance.now() > end) {
      doubt ??= 'the page has too many pictures to read. Name the part that matters with `in`';
      break;
    }
    const own = scopeOf(screen.snapshot, subject);
    const scope = moved ? intersection(moved, own ?? moved) : own;
    if (moved && !scope) continue;
    for (const text of texts) {
      const painted = await findPainted(screen, text, { doubted, settled, scope, onlyUnexplained: isRough || !!moved });
      if (painted.places.length === 0) doubt ??= painted.doubt;
      for (const { frame, isWholeLine } of painted.places) {
        read.add(text);
        if (isWholeLine || !subject.labels?.includes(text))
          snapshot = withText(snapshot, text, frame, screen.snapshot, subject);
      }
    }
    if (subject.finds(snapshot)) break;
  }
  const isFound = subject.finds(snapshot);
  const [first] = read;
  if (first !== undefined)
    notes.unshift(`${short(first)} is not in ${treeOf(given)}, but was read in the screenshot, so that was believed.`);
  const label = subject.labels?.find((text) => read.has(text));
  if (label && !subject.isThere?.(snapshot))
    doubt ??= `the screenshot shows ${short(label)}, and the tree does not say what that is`;
  const note = isFound ? notes[0] : doubt ? undefined : notes.at(-1);
  return kept(context, { given, seenPictures, snapshot, isFound, doubt: isFound ? undefined : doubt, note });
}

/** Remembers for the result what the deciding look said. */
function kept({ sources }: AssertionContext, seen: Seen): Seen {
  if (sources && (seen.isFound || seen.note))
    Object.assign(sources, { note: seen.note, corrected: seen.snapshot === seen.given ? undefined : seen.snapshot });
  return seen;
}

/** Waits until both sources say that it is there, or is not, and returns the last look. */
export async function waitToSee(
  context: AssertionContext,
  subject: Subject,
  seconds: number,
  wanted: boolean,
): Promise<Seen> {
  let end = performance.now() + seconds * 1000;
  const left = (): number => Math.max(0, end - performance.now()) / 1000;
  for (let slice = context.driver.pixels ? FIRST_LOOK_S : seconds; ; slice = left()) {
    const snapshot = await waitUntil(context, Math.min(slice, left()), (seen) => subject.finds(seen) === wanted);
    if (
      subject.finds(snapshot) !== wanted &&
      left() > 0 &&
      (await context.driver.isQuiet?.(context.deadline, left() * 1000))
    ) {
      end = 0;
      continue;
    }
    // While the pixels are read, a short message may come and go. So until the end it takes a sign of painted text.
    const isRough = !subject.finds(snapshot) && (left() > 0 || !wanted);
    const isPlainPage = isRough && !!snapshot.lines && !snapshot.elements.some(({ role }) => role === 'canvas');
    const seen = await look(context, snapshot, isPlainPage ? { ...subject, texts: [] } : subject, { isRough });
    if (seen.isFound === wanted || !context.driver.pixels || (left() === 0 && !(isRough && wanted))) return seen;
    if (subject.finds(snapshot) === wanted) await context.deadline.sleep(Math.min(left(), FIRST_LOOK_S) * 1000);
  }
}

/** Whether the view, or its part `in`, draws words that no element accounts for. Pictures on a page do not count. */
export async function hasUnexposedText(
  { driver, deadline }: AssertionContext,
  snapshot: Snapshot,
  assertion: Contained,
): Promise<boolean> {
  if (snapshot.lines) return false;
  const scope = scopeOf(snapshot, assertion);
  for await (const screen of driver.pixels?.(snapshot, deadline).screens() ?? []) {
    const runs = await new Explanations(screen).runs();
    if (runs.some(({ frame, strokes }) => strokes >= MIN_WORD_STROKES && (!scope || contains(scope, centre(frame)))))
      return true;
  }
  return false;
}

/** Adds to an assertion's result which source was believed, if they disagreed. */
export const withSources =
  <Data extends object>(evaluate: (assertion: Data, context: AssertionContext) => Promise<Result>) =>
  async (assertion: Data, context: AssertionContext): Promise<Result> => {
    const sources: NonNullable<AssertionContext['sources']> = {};
    const result = await evaluate(assertion, { ...context, sources });
    const { note, corrected } = sources;
    if (corrected) context.state.corrections = new Map(context.state.corrections).set(assertion, corrected);
    else context.state.corrections?.delete(assertion);
    if (!note || result.outcome === 'inconclusive') return result;
    return { ...result, message: [result.message, note].filter(Boolean).join(' '), sources: note };
  };
