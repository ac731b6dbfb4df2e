import { partsOf } from '../tree/date-parts.js';
import {
  ancestors,
  descendants,
  inReadingOrder,
  intoLines,
  isBlankCell,
  isInside,
  isReachable,
  type Snapshot,
  type UiElement,
} from '../tree/element.js';
import { mayBelongTo, nearest, nextAlong, rowOf } from '../tree/neighbours.js';
import { headingOf, inRegionOf, keptToSection } from '../tree/regions.js';
import { categoryOf, ITEM_NOUNS, isControl, KINDS } from '../tree/roles.js';
import { words } from '../tree/text.js';
import { hasDrasticWord, hasNegation, isDestructiveLink } from './destructive.js';
import { holdsText, isReworded, isUnlabelled, withoutMentions } from './fields.js';
import { parseDescription, type Query, wholeLabelsOnly } from './grammar.js';
import { isSafeGuess, Labels, printedName } from './labels.js';
import { isCommand, isGuess } from './partial.js';
import { findRecorded } from './recorded-match.js';
import { parseRecorded } from './recorded-syntax.js';
import { closedTwins, withoutInnerTwins } from './twins.js';

export interface ResolveOptions {
  /** Which elements the caller can use at all, such as fields for typing. */
  accept?: (element: UiElement) => boolean;
  /** Match whole labels only. */
  exactOnly?: boolean;
  /** The target's label must match in full, but the labels of its context need not. */
  wholeLabel?: boolean;
  /** Accept a disabled element, as for hovering. */
  allowDisabled?: boolean;
  /** For a click: of several links to one address, the first will do. */
  mayFollowAny?: boolean;
  /** Also match behind modal dialogs, to explain an error. */
  includeBlocked?: boolean;
  /**
   * Part of a command's label may stand for the whole: `mild` unless the rest is known to be destructive, which is for
   * scenario files and for what presses nothing, and `any` to explain a refusal.
   */
  guesses?: 'mild' | 'any';
}

export interface Match {
  elements: UiElement[];
  /** There is one element, and only part of its label was given. It takes `guesses` to get it. */
  isGuess: boolean;
}

/** How loosely one pass matches the target's label, and the labels of its context. */
interface Pass {
  /** `otherKind`: the whole label, on a control of a different kind than the one named. */
  target: 'exact' | 'otherKind' | 'partial';
  context: 'exact' | 'partial';
}

const EXACT: Pass = { target: 'exact', context: 'exact' };
const PASSES: Pass[] = [
  EXACT,
  { target: 'exact', context: 'partial' },
  { target: 'otherKind', context: 'exact' },
  { target: 'otherKind', context: 'partial' },
  { target: 'partial', context: 'exact' },
  { target: 'partial', context: 'partial' },
];
// A sentence that merely mentions the label is not what "click Save" means.
const MIN_CONTENT_COVERAGE = 0.5;
const MAX_MENTION_COVERAGE = 0.3;

// What people call a part of the interface that has no role of its own.
const REGION_KINDS = new Set(['row', 'item', 'card', 'tile', 'section', 'column', 'panel', 'drawer', 'form']);

/** The elements that match a description equally well: none, one, or several in reading order. */
export function resolve(snapshot: Snapshot, description: string, options: ResolveOptions = {}): UiElement[] {
  const { elements, isGuess } = match(snapshot, description, options);
  return isGuess && !options.guesses ? [] : elements;
}

/** A guess ends the search, so that refusing it never makes another element win. */
export function match(snapshot: Snapshot, description: string, given: ResolveOptions = {}): Match {
  const recorded = parseRecorded(description);
  if (recorded) return { elements: findRecorded(snapshot, recorded, given), isGuess: false };
  const options = wholeLabelsOnly(description) ? { ...given, exactOnly: true } : given;
  for (const [pass, queries] of roundsFor(snapshot, parseDescription(description), options)) {
    const search = new Search(snapshot, pass, options);
    for (const query of queries) {
      const found = search.targets(query);
      if (!found) continue;
      const [only, other] = found;
      // An assertion that asks for whole labels presses nothing.
      const isOpen = !!only && !other && query.label !== undefined && !options.wholeLabel;
      return { elements: found, isGuess: isOpen && isGuess(query.label ?? '', only) };
    }
  }
  return { elements: [], isGuess: false };
}

/** From the most literal reading to the loosest. They are made one by one, as an outline's lines need only the first. */
function* roundsFor(snapshot: Snapshot, parses: Query[], options: ResolveOptions): Generator<[Pass, Query[]]> {
  const namesItem = ({ kind = '' }: Query): boolean => ITEM_NOUNS.includes(kind);
  const plain = parses.filter((query) => !namesItem(query));
  for (const pass of options.exactOnly ? [EXACT] : PASSES)
    if (!options.wholeLabel || pass.target !== 'partial') yield [pass, plain];
  if (options.exactOnly) return;
  yield [EXACT, parses.filter(namesItem)];
  yield [EXACT, plain.flatMap(withAmpersand)];
  if (options.wholeLabel) return;
  yield [EXACT, plain.flatMap((query) => compounds(snapshot, query))];
  yield [{ target: 'exact', context: 'partial' }, plain.flatMap(withObject)];
}

/** People say "and" where a label has "&". */
const withAmpersand = (query: Query): Query[] =>
  query.label?.includes(' and ') ? [{ ...query, label: query.label.replaceAll(' and ', ' & ') }] : [];

/** "Lamp Buy button" as "Buy button near Lamp", where there are several "Buy" to choose from. */
function compounds(snapshot: Snapshot, query: Query): Query[] {
  const { label = '', kind, quoted, near, within } = query;
  const parts = quoted || near || within || hasNegation(label) ? [] : label.split(' ');
  const labels = Labels.of(snapshot);
  // "note field" is the one field in the row "note".
  const isRowName =
    kind && KINDS.get(kind)?.every((role) => categoryOf(role) === 'edit') && labels.named(label).some(rowOf);
  const inRow: Query[] =
    isRowName && parts.length > 0 ? [{ ...query, label: undefined, within: { label, kind: 'row', cost: 0 } }] : [];
  return inRow.concat(
    parts.slice(1).flatMap((_, at) => {
      const [context, own] = [parts.slice(0, at + 1).join(' '), parts.slice(at + 1).join(' ')];
      const twins = ofKind([...labels.named(own), ...labels.aliased(own)], kind).filter(
        ({ role }) => kind || isControl(role),
      );
      // Without a kind, only for what presses nothing.
      const isRepeated =
        twins.length > 1 && (kind || twins.every(({ role }) => categoryOf(role) === 'edit' || role === 'dropdown'));
      return isRepeated ? [{ ...query, label: own, near: { label: context, cost: 0 } }] : [];
    }),
  );
}

/** "Rescan Photos" as the button "Rescan" under the heading "Photos". What a risky verb acts on is never assumed. */
function withObject({ label = '', kind, quoted, near, within, ordinal }: Query): Query[] {
  const [verb = '', ...object] = label.split(' ');
  const isPlain = !quoted && !near && !within && !ordinal && (!kind || kind === 'button');
  if (!isPlain || isDestructiveLink(label) || hasDrasticWord(label) || hasNegation(label)) return [];
  const name = object.filter((word, at) => at < object.length - 1 || !ITEM_NOUNS.includes(word)).join(' ');
  return name ? [{ label: verb, kind: 'button', within: { label: name, cost: 0 }, isUnderHeading: true, cost: 0 }] : [];
}

/** What a description means after "in", where a row is also known by its text. Only whole labels count, but for a text. */
export function resolveContext(snapshot: Snapshot, description: string): UiElement[] {
  const search = new Search(snapshot, EXACT, {});
  for (const query of parseDescription(description)) {
    const found = search.context(query);
    if (found.length > 0) return found;
    const titles = search.titles(query);
    if (titles.length > 0) return titles;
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

  /** Undefined if this parse matches nothing. Empty if it matches, but its ordinal is out of range. */
  targets(query: Query): UiElement[] | undefined {
    const usable = (elements: UiElement[]): UiElement[] =>
      this.inContext(query, this.reachable(elements).filter(this.options.accept ?? (() => true)));
    const partial = (label: string): UiElement[] =>
      this.labels
        .containing(label)
        .filter(
          ({ element, coverage }) =>
            isControl(element.role) || element.words || query.kind || coverage >= MIN_CONTENT_COVERAGE,
        )
        .map(({ element }) => element);
    const { label, kind } = query;

    if (label === undefined) {
      const all = usable(ofKind(this.snapshot.elements, kind));
      // "Search box" is no name for whichever field there is.
      const found = kind?.startsWith('search ') ? all.filter(mentionsSearch) : all;
      if (found.length === 0) return undefined;
      // "Select" names a kind, but may also mean the button "Select all".
      const isLoneWord = query.cost === 1 && kind !== undefined && !this.options.wholeLabel;
      const partialMatches = isLoneWord ? usable(partial(kind)).filter(({ role }) => isControl(role)) : [];
      return pick([...new Set([...found, ...partialMatches])], query);
    }
    const regions =
      this.pass.target === 'exact' && kind
        ? usable(this.labels.regionsCalled(label).filter(({ region }) => region?.kind === kind))
        : [];
    // A card is clicked on its title, as its middle may be a button.
    if (regions.length > 0 && kind === 'column') return pick(regions, query);
    const exact = [this.labels.named(label), this.labels.aliased(label)];
    const { target } = this.pass;
    // If other rows have a "Delete", it must not match "Delete all" in a row that has none.
    const isExactElsewhere = (): boolean =>
      !!(query.near || query.within) && ofKind(exact.flat(), kind).some(({ role }) => isControl(role));
    const isAllowed = (element: UiElement): boolean =>
      this.options.guesses === 'any' || (isSafeGuess(label, element) && !isOcrMenuItem(element));
    const isPartial = target === 'partial' && !isExactElsewhere();
    const pools = target === 'exact' ? exact : isPartial ? [partial(label), this.controlsCalled(label)] : [];
    for (const pool of pools) {
      const found = usable(ofKind(pool, kind));
      // A sentence may mention the label of a link that has it as its tooltip, or with a shortcut.
      const controls = !kind && target === 'exact' && this.mayYield(found) ? usable(this.controlsCalled(label)) : [];
      if (controls.length > 0) return pick(controls, query);
      // Words that are set off inside a sentence must not win over a control whose label has them.
      const isMention = !kind && pool === exact[1] && this.areMentions(found, label);
      if (isMention && usable(partial(label)).some(({ role }) => isControl(role))) continue;
      const picked = pick(
        withoutMentions(kind ? found : preferControls(found), target === 'partial' ? label : ''),
        query,
      );
      // A match that may not be guessed still makes the others ambiguous, or the guard itself would choose among them.
      if (target === 'exact' ? found.length > 0 : picked.some(isAllowed)) return picked;
    }
    if (target !== 'otherKind') return undefined;
    const isMeant = (field: UiElement): boolean =>
      (!!kind && holdsText(field, label)) || isReworded(field, label) || isUnlabelled(field, label, !!kind);
    const fields = this.options.wholeLabel ? [] : usable(ofKind(this.snapshot.elements, kind).filter(isMeant));
    if (fields.length > 0) return pick(fields, query);
    // These are verbs too, as in "select customers".
    if (!kind || kind === 'select' || kind === 'toggle') return undefined;
    // People say "button" for a link. This needs the whole label, and never wins over the kind named.
    const categories = KINDS.get(kind)?.filter(isControl).map(categoryOf);
    const otherKinds = usable([
      ...(exact.find((pool) => pool.length > 0) ?? []).filter(({ role }) => categories?.includes(categoryOf(role))),
      ...(categories?.length ? exact.flat().filter(isBlankCell) : []),
    ]);
    return otherKinds.length > 0 ? pick([...otherKinds, ...usable(ofKind(partial(label), kind))], query) : undefined;
  }

  private mayYield(found: UiElement[]): boolean {
    const isProse = (element: UiElement): boolean => ['text', 'heading'].includes(element.role) && !rowOf(element);
    return !this.options.wholeLabel && !this.options.exactOnly && found.length > 0 && found.every(isProse);
  }

  private areMentions(found: UiElement[], label: string): boolean {
    const isSentence = ({ role, name }: UiElement): boolean =>
      ['text', 'list item'].includes(role) && words(label).length < words(name).length * MAX_MENTION_COVERAGE;
    return !this.options.wholeLabel && !this.options.exactOnly && found.length > 0 && found.every(isSentence);
  }

  private controlsCalled(label: string): UiElement[] {
    return [...new Set(this.labels.decorated(label))].filter(
      (element) => isControl(element.role) && (isCommand(element) || element.role === 'link'),
    );
  }

  private reachable(elements: UiElement[]): UiElement[] {
    return this.options.includeBlocked ? elements : elements.filter(isReachable);
  }

  private inContext({ near, within, side, isUnderHeading }: Query, elements: UiElement[]): UiElement[] {
    if (elements.length === 0) return elements;
    const around = (anchors: UiElement[], ...strategies: (typeof nearest)[]): UiElement[] => {
      for (const strategy of strategies) {
        const found = new Set(
          anchors.flatMap((anchor) => strategy(anchor, elements).filter((other) => mayBelongTo(anchor, other))),
        );
        if (found.size > 0) return elements.filter((element) => found.has(element));
      }
      return [];
    };
    if (near && side) return around(this.context(near), (anchor, all) => nextAlong(anchor, all, side));
    if (near)
      return around(this.context(near), (anchor, all) => keptToSection(anchor, nearest(anchor, all), all), inRegionOf);
    if (!within) return elements;
    if (isUnderHeading) return around(this.titles(within).filter(headingOf), inRegionOf);
    const containers = this.context(within);
    const inside = elements.filter((element) => containers.some((container) => isInside(element, container)));
    if (inside.length > 0 || containers.some(({ role }) => categoryOf(role) === 'container')) return inside;
    const titles = this.titles(within);
    const texts = titles.filter((title) => !headingOf(title));
    const found = around(titles, inRegionOf);
    return found.length > 0 ? found : around(texts, nearest);
  }

  /** The texts that may identify a row, card or section. */
  titles(query: Query): UiElement[] {
    const { label, kind } = query;
    if (label === undefined || (kind && !REGION_KINDS.has(kind))) return [];
    const isTitle = (element: UiElement): boolean =>
      categoryOf(element.role) === 'content' ||
      !!headingOf(element) ||
      (['link', 'clickable'].includes(element.role) && !!(kind ?? rowOf(element) ?? headingOf(element)));
    const named = this.matching({ label, cost: 0 }).filter(isTitle);
    return pick(this.inContext(query, this.reachable(named)), query);
  }

  context(query: Query): UiElement[] {
    const known = this.contexts.get(query) ?? pick(this.inContext(query, this.reachable(this.matching(query))), query);
    this.contexts.set(query, known);
    return known;
  }

  private byContextLabel(label: string): UiElement[] {
    if (this.pass.context === 'partial') {
      // A row of a form is known by what was typed into it.
      const holders = this.snapshot.elements.filter((field) => holdsText(field, label) && rowOf(field));
      return holders.length > 0 ? holders : this.labels.containing(label).map(({ element }) => element);
    }
    const named = this.labels.named(label);
    // A text that consists of several elements also matches each of them.
    return named.length > 0 ? named : this.labels.aliased(label).filter(({ role }) => categoryOf(role) === 'content');
  }

  private matching({ label, kind }: Query): UiElement[] {
    if (label === undefined) return ofKind(this.snapshot.elements, kind);
    const labelled = this.byContextLabel(label);
    const found = ofKind(labelled, kind);
    const regions = this.labels.regionsCalled(label).filter(({ region }) => kind && region?.kind === kind);
    if (regions.length > 0) return regions;
    // A menu is called by the control that has opened it.
    const openers = kind === 'menu' ? labelled.filter(({ states }) => states.has('expanded')) : [];
    const popups = openers.flatMap(({ parent }) => ofKind(parent?.children ?? [], 'popup menu'));
    if (popups.length > 0) return [...found, ...popups];
    if (found.length > 0 || !kind) return found;
    // A row is identified by its text, and an untitled dialog by its message.
    const texts = new Set(
      labelled.filter(
        ({ role }) => ['content', 'edit'].includes(categoryOf(role)) || role === 'link' || role === 'clickable',
      ),
    );
    return ofKind(this.snapshot.elements, kind).filter(
      (container) =>
        ['row', 'list item', 'dialog', 'alert', 'heading'].includes(container.role) &&
        descendants(container).some((element) => texts.has(element)),
    );
  }
}

const mentionsSearch = ({ name, aliases, isSearch }: UiElement): boolean =>
  !!isSearch || [name, ...aliases].flatMap(words).some((word) => ['search', 'find', 'filter'].includes(word));

/** OCR may have missed the item "Copy", so that word must not match "Copy with Headers". */
const isOcrMenuItem = ({ states, parent }: UiElement): boolean =>
  states.has('read from pixels') && parent?.role === 'popup menu';

const isAtTop = (element: UiElement): boolean =>
  !!element.frame &&
  element.frame.width > element.frame.height * 4 &&
  [element, ...ancestors(element)].every((part) => !part.parent || part.parent.children.slice(0, 2).includes(part));

function ofKind(elements: UiElement[], kind: string | undefined): UiElement[] {
  const roles = kind === undefined ? undefined : KINDS.get(kind);
  if (!roles) return elements;
  const opens = ({ states }: UiElement): boolean => states.has('collapsed') || states.has('expanded');
  const looksLikeOne = (element: UiElement): boolean =>
    (element.role === 'text field' && roles.includes('dropdown') && opens(element)) ||
    (element.role === 'toggle button' && roles.includes('expander') && opens(element)) ||
    (roles.includes('spin button') && roles.includes('text field') && partsOf(element).length > 0) ||
    (!!element.drawnAs && roles.includes(element.drawnAs)) ||
    (kind === 'list' && !!element.isNativeSelect) ||
    (element.role === 'checkbox' && kind === 'cell' && element.column !== undefined);
  const isBar = roles.some((role) => ['header', 'toolbar', 'menu bar'].includes(role));
  const landmark = roles.includes('sidebar') ? 'sidebar' : isBar ? 'top bar' : undefined;
  const isIt = (element: UiElement): boolean =>
    roles.includes(element.role) || looksLikeOne(element) || (!!landmark && element.region?.kind === landmark);
  // A page may have several bars, and its footer one too.
  return elements.filter(
    (element) => isIt(element) && (!roles.includes('toolbar') || !roles.includes('header') || isAtTop(element)),
  );
}

/** Prefers a button "Save" to a heading "Save", and that to a dialog "Save". */
function preferControls(elements: UiElement[]): UiElement[] {
  const controls = elements.filter(({ role }) => isControl(role));
  if (controls.some(({ role }) => role === 'checkbox')) return controls.filter((one) => !one.hasNameOfCheckbox);
  if (controls.length > 0) return controls;
  const content = elements.filter(({ role }) => categoryOf(role) === 'content');
  return content.length > 0 ? content : elements;
}

/** Reverses each line of right-to-left text. */
const withDirection = (ordered: UiElement[]): UiElement[] =>
  ordered.every(({ rightToLeft }) => rightToLeft) ? intoLines(ordered).flatMap((line) => line.reverse()) : ordered;

function pick(elements: UiElement[], { label, quoted, ordinal }: Query): UiElement[] {
  // A quoted label prefers the exact case, to distinguish a calculator's "e" from its "E".
  const verbatim = quoted || label?.endsWith(':') ? elements.filter((element) => printedName(element) === label) : [];
  const all = verbatim.length > 0 ? verbatim : elements;
  const pool = all.length > 1 && label !== undefined ? withoutInnerTwins(all) : all;
  const closed = pool.length > 1 ? closedTwins(pool) : [];
  const shown = pool.filter((element) => !closed.includes(element));
  const ordered = shown.length > 1 ? withDirection(inReadingOrder(shown)) : shown;
  if (ordinal === undefined) return ordered;
  const chosen = ordinal > 0 ? [...ordered, ...closed][ordinal - 1] : ordered.at(ordinal);
  return chosen ? [chosen] : [];
}
