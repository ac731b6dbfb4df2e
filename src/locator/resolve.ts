import { rightToLeft } from '../tree/direction.js';
import {
  descendants,
  inReadingOrder,
  isBlankCell,
  isInside,
  isReachable,
  type Snapshot,
  type UiElement,
} from '../tree/element.js';
import { onSameLine } from '../tree/geometry.js';
import { mayBelongTo, nearest, rowOf } from '../tree/neighbours.js';
import { headingOf, inRegionOf } from '../tree/regions.js';
import { ITEM_NOUNS, isControl, KINDS, natureOf } from '../tree/roles.js';
import { parseDescription, type Query } from './grammar.js';
import { isSafeGuess, Labels, printedName } from './labels.js';

export interface ResolveOptions {
  /** Which elements the caller can use at all, such as fields for typing. */
  accept?: (element: UiElement) => boolean;
  /** Only whole labels count. */
  exactOnly?: boolean;
  /** The target's own label has to be whole, but that of its context need not. */
  wholeLabel?: boolean;
  /** A disabled element will do, as for hovering. */
  allowDisabled?: boolean;
  /** Look behind modal dialogs too. For explaining a refusal. */
  includeBlocked?: boolean;
}

/** How loosely one pass matches the target's label, and the labels of its context. */
interface Pass {
  /** `lookalike`: the whole label, on a control of another kind than the one named. */
  target: 'exact' | 'lookalike' | 'partial';
  context: 'exact' | 'partial';
}

const EXACT: Pass = { target: 'exact', context: 'exact' };
const PASSES: Pass[] = [
  EXACT,
  { target: 'exact', context: 'partial' },
  { target: 'lookalike', context: 'exact' },
  { target: 'lookalike', context: 'partial' },
  { target: 'partial', context: 'exact' },
  { target: 'partial', context: 'partial' },
];
// A sentence that merely mentions the label is not what "click Save" means.
const MIN_SHARE_OF_CONTENT = 0.5;

// What people call a part of the interface that has no role of its own.
const REGION_KINDS = new Set(['row', 'item', 'card', 'tile', 'section', 'column', 'panel', 'drawer', 'form']);

/** The elements that a description fits equally well: none, one, or several in reading order. */
export function resolve(snapshot: Snapshot, description: string, options: ResolveOptions = {}): UiElement[] {
  const readings = parseDescription(description);
  const namesItem = ({ kind = '' }: Query): boolean => ITEM_NOUNS.includes(kind);
  const plain = readings.filter((query) => !namesItem(query));
  const rounds: [Pass, Query[]][] = options.exactOnly
    ? [[EXACT, plain]]
    : [
        ...PASSES.filter(({ target }) => !options.wholeLabel || target !== 'partial').map((pass): [Pass, Query[]] => [
          pass,
          plain,
        ]),
        [EXACT, readings.filter(namesItem)],
      ];
  for (const [pass, queries] of rounds) {
    const search = new Search(snapshot, pass, options);
    for (const query of queries) {
      const found = search.targets(query);
      if (found) return found;
    }
  }
  return [];
}

class Search {
  private readonly labels: Labels;
  private readonly contexts = new Map<Query, UiElement[]>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly pass: Pass,
    private readonly options: ResolveOptions,
  ) {
    this.labels = Labels.of(snapshot);
  }

  /** Undefined if this reading fits nothing. Empty if it fits, but its ordinal counts past the end. */
  targets(query: Query): UiElement[] | undefined {
    const usable = (elements: UiElement[]): UiElement[] =>
      this.inContext(query, this.reachable(elements).filter(this.options.accept ?? (() => true)));
    const partial = (label: string): UiElement[] =>
      this.labels
        .containing(label)
        .filter(
          ({ element, share }) =>
            isControl(element.role) || element.words || query.kind || share >= MIN_SHARE_OF_CONTENT,
        )
        .map(({ element }) => element);
    const { label, kind } = query;

    if (label === undefined) {
      const found = usable(ofKind(this.snapshot.elements, kind));
      if (found.length === 0) return undefined;
      // "Select" names a kind, but may as well mean the button "Select all".
      const isLoneWord = query.cost === 1 && kind !== undefined;
      const rivals = isLoneWord ? usable(partial(kind)).filter(({ role }) => isControl(role)) : [];
      return pick([...new Set([...found, ...rivals])], query);
    }
    const exact = [this.labels.named(label), this.labels.alsoKnownAs(label)];
    const { target } = this.pass;
    // Where other rows have a "Delete", a row without one does not mean its "Delete all".
    const isWholeElsewhere =
      (query.near || query.within) && ofKind(exact.flat(), kind).some(({ role }) => isControl(role));
    const loose = (): UiElement[] =>
      isWholeElsewhere
        ? []
        : partial(label).filter((element) => isSafeGuess(label, element) && !isRecognizedItem(element));
    for (const pool of target === 'exact' ? exact : target === 'partial' ? [loose()] : []) {
      const found = usable(ofKind(pool, kind));
      if (found.length > 0) return pick(kind ? found : mostActionable(found), query);
    }
    if (!kind || target !== 'lookalike') return undefined;
    // People say "button" for a link. That holds for a whole label only, and never beats the kind named.
    const natures = KINDS.get(kind)?.filter(isControl).map(natureOf);
    const lookalikes = usable([
      ...(exact.find((pool) => pool.length > 0) ?? []).filter(({ role }) => natures?.includes(natureOf(role))),
      ...(natures?.length ? exact.flat().filter(isBlankCell) : []),
    ]);
    return lookalikes.length > 0 ? pick([...lookalikes, ...usable(ofKind(partial(label), kind))], query) : undefined;
  }

  private reachable(elements: UiElement[]): UiElement[] {
    return this.options.includeBlocked ? elements : elements.filter(isReachable);
  }

  private inContext({ near, within }: Query, elements: UiElement[]): UiElement[] {
    if (elements.length === 0) return elements;
    const around = (anchors: UiElement[], ...ways: (typeof nearest)[]): UiElement[] => {
      for (const way of ways) {
        const found = new Set(
          anchors.flatMap((anchor) => way(anchor, elements).filter((other) => mayBelongTo(anchor, other))),
        );
        if (found.size > 0) return elements.filter((element) => found.has(element));
      }
      return [];
    };
    if (near) return around(this.context(near), nearest, inRegionOf);
    if (!within) return elements;
    const containers = this.context(within);
    const inside = elements.filter((element) => containers.some((container) => isInside(element, container)));
    if (inside.length > 0 || containers.some(({ role }) => natureOf(role) === 'container')) return inside;
    const titles = this.titles(within);
    const texts = titles.filter((title) => !headingOf(title));
    const found = around(titles, inRegionOf);
    return found.length > 0 ? found : around(texts, nearest);
  }

  /** The texts that a row, card or section may be known by. */
  private titles(query: Query): UiElement[] {
    const { label, kind } = query;
    if (label === undefined || (kind && !REGION_KINDS.has(kind))) return [];
    const isTitle = (element: UiElement): boolean =>
      natureOf(element.role) === 'content' ||
      (['link', 'clickable'].includes(element.role) && !!(kind ?? rowOf(element) ?? headingOf(element)));
    const named = this.fitting({ label, cost: 0 }).filter(isTitle);
    return pick(this.inContext(query, this.reachable(named)), query);
  }

  private context(query: Query): UiElement[] {
    const known = this.contexts.get(query) ?? pick(this.inContext(query, this.reachable(this.fitting(query))), query);
    this.contexts.set(query, known);
    return known;
  }

  /** A text that is made of several elements is also known by each of them. */
  private whole(label: string): UiElement[] {
    const named = this.labels.named(label);
    return named.length > 0 ? named : this.labels.alsoKnownAs(label).filter(({ role }) => natureOf(role) === 'content');
  }

  private fitting({ label, kind }: Query): UiElement[] {
    if (label === undefined) return ofKind(this.snapshot.elements, kind);
    const labelled =
      this.pass.context === 'exact' ? this.whole(label) : this.labels.containing(label).map(({ element }) => element);
    const found = ofKind(labelled, kind);
    if (found.length > 0 || !kind) return found;
    // A row is known by its text, and an untitled dialog by its message.
    const texts = new Set(
      labelled.filter(({ role }) => natureOf(role) === 'content' || role === 'link' || role === 'clickable'),
    );
    return ofKind(this.snapshot.elements, kind).filter(
      (container) =>
        ['row', 'list item', 'dialog', 'alert'].includes(container.role) &&
        descendants(container).some((element) => texts.has(element)),
    );
  }
}

/** Recognition may have missed the item "Copy", so that word must not stand for "Copy with Headers". */
const isRecognizedItem = ({ states, parent }: UiElement): boolean =>
  states.has('read from pixels') && parent?.role === 'popup menu';

function ofKind(elements: UiElement[], kind: string | undefined): UiElement[] {
  const roles = kind === undefined ? undefined : KINDS.get(kind);
  if (!roles) return elements;
  // A field that opens a list is a dropdown to look at.
  const opens = ({ role, states }: UiElement): boolean =>
    role === 'text field' && (states.has('collapsed') || states.has('expanded'));
  return elements.filter((element) => roles.includes(element.role) || (roles.includes('dropdown') && opens(element)));
}

/** A button "Save" is meant before a heading "Save", and that before a dialog "Save". */
function mostActionable(elements: UiElement[]): UiElement[] {
  const controls = elements.filter(({ role }) => isControl(role));
  if (controls.length > 0) return controls;
  const content = elements.filter(({ role }) => natureOf(role) === 'content');
  return content.length > 0 ? content : elements;
}

/** Turns each line around where the text runs from the right. */
function withDirection(ordered: UiElement[]): UiElement[] {
  if (!ordered.every((element) => rightToLeft.has(element))) return ordered;
  const lines: UiElement[][] = [];
  for (const element of ordered) {
    const line = lines.at(-1);
    if (line?.[0]?.frame && element.frame && onSameLine(line[0].frame, element.frame)) line.push(element);
    else lines.push([element]);
  }
  return lines.flatMap((line) => line.reverse());
}

function pick(elements: UiElement[], { label, quoted, ordinal }: Query): UiElement[] {
  // In quotes, spelling tells a calculator's "e" from its "E".
  const verbatim = quoted ? elements.filter((element) => printedName(element) === label) : [];
  const pool = verbatim.length > 0 ? verbatim : elements;
  const ordered = pool.length > 1 ? withDirection(inReadingOrder(pool)) : pool;
  if (ordinal === undefined) return ordered;
  const chosen = ordered.at(ordinal > 0 ? ordinal - 1 : ordinal);
  return chosen ? [chosen] : [];
}
