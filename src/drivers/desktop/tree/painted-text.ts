// Text that an app draws itself, beside a tree that has the rest. It is read only where the tree hints at some.
import { looksLikePassword } from '../../../secrets/classifier.js';
import { createSnapshot, isInDocument, isReachable, type UiElement, windowOf } from '../../../tree/element.js';
import { area, bottom, centre, contains, type Rect, union } from '../../../tree/geometry.js';
import { categoryOf, type Role } from '../../../tree/roles.js';
import { normalize } from '../../../tree/text.js';
import type { Params, RawNode, Result } from '../protocol/methods.js';
import type { DesktopSnapshot } from './snapshot.js';

type Line = Result<'recognize'>['lines'][number];
type Word = Pick<Line, 'text' | 'frame'>;

/** Without a region, all of the app. */
export type Area = Pick<Params<'recognize'>, 'region' | 'is_label'>;

// Reading more than these one by one takes longer than reading the whole app.
const MAX_AREAS = 8;
const SAMPLES = 2;
const MIN_CONFIDENCE = 0.7;
const MIN_CANVAS_AREA = 200 * 100;
const MIN_LABEL_WIDTH = 120;
const LINE_HEIGHTS = { min: 12, max: 48 };
// These may draw a label of their own inside their frame.
const SELF_LABELLED: Role[] = ['spin button', 'dropdown', 'slider', 'text field'];
// An icon reads as one or two characters.
const IS_TEXT = /\p{L}{3}|\p{N}[.,:]?\p{N}/u;

const fitsLabel = (frame: Rect | undefined): boolean =>
  !!frame && frame.width >= MIN_LABEL_WIDTH && frame.height >= LINE_HEIGHTS.min && frame.height <= LINE_HEIGHTS.max;

const isLarge = ({ frame }: { frame?: Rect }): boolean =>
  !!frame && area(frame) >= MIN_CANVAS_AREA && frame.height > LINE_HEIGHTS.max;

const shownIn = ({ elements }: DesktopSnapshot): UiElement[] =>
  elements.filter((one) => isReachable(one) && !one.states.has('out of view') && !isInDocument(one));

const isUnlabelled = (node: RawNode | undefined): boolean => !!node && !node.label && fitsLabel(node.frame);

const unlabelled = (snapshot: DesktopSnapshot, role: Role): RawNode[] =>
  shownIn(snapshot)
    .flatMap((one) => (one.role === role && snapshot.nodes.get(one.id)) || [])
    .filter(isUnlabelled);

const spinButtonsOf = (snapshot: DesktopSnapshot): RawNode[] =>
  unlabelled(snapshot, 'spin button').filter(({ name }) => !name);

/** Of many spin buttons, the widest few. If those have no label in them, the whole app need not be read for the others. */
export function spinButtonSamples(snapshot: DesktopSnapshot): Area[] {
  const all = spinButtonsOf(snapshot).sort((a, b) => (b.frame?.width ?? 0) - (a.frame?.width ?? 0));
  return all.length > MAX_AREAS ? all.slice(0, SAMPLES).map(({ frame }) => ({ region: frame, is_label: true })) : [];
}

export const hasWord = (lines: Line[]): boolean => lines.some(({ text }) => /\p{L}{3}/u.test(text));

/** A canvas, an empty box in a list's row or where a status bar would be, or a wide spin button without a label. */
export function paintedAreas(snapshot: DesktopSnapshot, { withSpinButtons = true } = {}): Area[] {
  const { windows, nodes, lineage, quirks } = snapshot;
  const shown = shownIn(snapshot);
  const rows = new Set(shown.flatMap(({ id, role, name }) => (role === 'list item' && !name ? id : [])));
  const isStatusBar = ({ frame: bar }: RawNode): boolean =>
    windows.some(
      (one) => isReachable(one) && bar && bar.width === one.frame?.width && bottom(bar) === bottom(one.frame),
    );
  const empty = [...nodes.values()].filter(
    (node, at, all) => all[at + 1]?.parent !== at && !node.name && node.value === undefined,
  );
  const isShown = ({ handle }: RawNode): boolean =>
    windows.some((one) => isReachable(one) && lineage(handle).includes(one.id));
  const panes = quirks.paintsEmptyPanes ? empty.filter((node) => isLarge(node) && isShown(node)) : [];
  const boxes = empty.filter(
    (node) =>
      isUnlabelled(node) &&
      (isStatusBar(node) || (rows.size > 0 && lineage(node.handle).some((handle) => rows.has(handle)))),
  );
  const spinButtons = withSpinButtons ? spinButtonsOf(snapshot) : [];
  // An app that draws labels into its spin buttons may do so with its dropdowns.
  const labels = [...boxes, ...spinButtons, ...(spinButtons.length > 0 ? unlabelled(snapshot, 'dropdown') : [])];
  const canvases = [...shown.filter((one) => one.role === 'canvas' && isLarge(one)), ...panes];
  const areas = [
    ...labels.map(({ frame }) => ({ region: frame, is_label: true })),
    ...canvases.map(({ frame }) => ({ region: frame })),
  ];
  return areas.length > MAX_AREAS ? [{}] : areas;
}

/** Adds the words that no element accounts for. Inside a control they become one of its names. */
export function withPaintedText(snapshot: DesktopSnapshot, lines: Line[]): DesktopSnapshot {
  for (const line of lines.filter(({ confidence }) => confidence >= MIN_CONFIDENCE)) {
    const byHolder = new Map<UiElement, Word[]>();
    for (const word of line.words ?? [line]) {
      const holder = holderOf(snapshot, word);
      if (holder) byHolder.set(holder, [...(byHolder.get(holder) ?? []), word]);
    }
    for (const [holder, words] of byHolder) add(holder, words);
  }
  return { ...snapshot, ...createSnapshot(snapshot.windows, snapshot.gaps), busy: snapshot.busy };
}

/** The element that a word is painted on. Undefined if the tree has that word, or may have. */
function holderOf({ windows, elements }: DesktopSnapshot, word: Word): UiElement | undefined {
  const isUnder = ({ frame, states }: UiElement): boolean =>
    !!frame && !states.has('out of view') && contains(frame, centre(word.frame));
  const window = windows.find(isUnder);
  const under = elements.filter((element) => isUnder(element) && windowOf(element) === window);
  const holder = under.at(-1);
  // A misread secret would get past the redaction of the known ones.
  if (!holder || !isReachable(holder) || looksLikePassword(word.text)) return undefined;
  const drawsOwnText = ({ role, name, value }: UiElement): boolean => {
    if (SELF_LABELLED.includes(role)) return role === 'text field' && !!value;
    return (
      role === 'document' ||
      role === 'image' ||
      categoryOf(role) === 'edit' ||
      (categoryOf(role) !== 'container' && role !== 'canvas' && !!name)
    );
  };
  const text = normalize(word.text).replace(/[^\p{L}\p{N}]+$/u, '');
  const isKnown = ({ name, value = '' }: UiElement): boolean => normalize(`${name} ${value}`).includes(text);
  const isOwn = SELF_LABELLED.includes(holder.role) && normalize(holder.value ?? '').includes(text);
  return under.some(drawsOwnText) || isOwn || (holder.role === 'group' && isKnown(holder)) ? undefined : holder;
}

function add(holder: UiElement, words: Word[]): void {
  // A bullet or an icon before the text reads as a symbol.
  const name = words
    .map(({ text }) => text)
    .join(' ')
    .replace(/^[^\p{L}\p{N}\p{Sc}(+-] /u, '');
  if (!IS_TEXT.test(name)) return;
  if (SELF_LABELLED.includes(holder.role)) {
    const letters = /\p{L}[\p{L} ]+\p{L}/u.exec(name)?.[0] ?? '';
    if (normalize(`${holder.name} ${holder.value}`).includes(normalize(letters))) return;
    holder.aliases.push(name);
    holder.remark = `labelled ${JSON.stringify(name)} in pixels`;
    return;
  }
  const frame = words.map((word) => word.frame).reduce(union);
  const id = `pixels:${Math.round(frame.x)},${Math.round(frame.y)}`;
  const text: UiElement = {
    id,
    role: 'text',
    name,
    aliases: [],
    states: new Set(['read from pixels']),
    frame,
    words,
    children: [],
  };
  // In a row it stands where it is read: after the checkbox, and before a date or a count.
  const next = holder.children.findIndex(
    (child) => child.frame && child.frame.x > frame.x && child.frame.y + child.frame.height > frame.y,
  );
  holder.children.splice(next < 0 ? holder.children.length : next, 0, text);
}
