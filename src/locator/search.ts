import { descendants, isBlankCell, isInside, isReachable, type Snapshot, type UiElement } from '../tree/element.js';
import { mayBelongTo, nearest, nextAlong, rowOf } from '../tree/neighbours.js';
import { headingOf, inRegionOf, keptToSection } from '../tree/regions.js';
import { categoryOf, isControl, KINDS, type Role } from '../tree/roles.js';
import { words } from '../tree/text.js';
import {
  holdsText,
  isReworded,
  isUnlabelled,
  mentionsSearch,
  onlyMentionsPassword,
  withoutMentions,
} from './fields.js';
import type { Query } from './grammar.js';
import { ofKind } from './kinds.js';
import { isSafeGuess, Labels } from './labels.js';
import { isCommand } from './partial.js';
import { pick, preferControls, withSelectingBox } from './pick.js';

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

/** How loosely one pass matches the target's label, and the labels of its context. */
export interface Pass {
  /** `otherKind`: the whole label, on a control of a different kind than the one named. */
  target: 'exact' | 'otherKind' | 'partial';
  context: 'exact' | 'partial';
}

export const EXACT: Pass = { target: 'exact', context: 'exact' };
// A sentence that merely mentions the label is not what "click Save" means.
const MIN_CONTENT_COVERAGE = 0.5;
const MAX_MENTION_COVERAGE = 0.3;

const TICKED: Role[] = ['checkbox', 'radio', 'switch', 'toggle button', 'menu item', 'option'];

// What people call a part of the interface that has no role of its own.
const REGION_KINDS = new Set(['row', 'item', 'card', 'tile', 'section', 'column', 'panel', 'drawer', 'form']);

export class Search {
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
        .filter(({ element }) => words(label).at(-1) !== 'password' || !onlyMentionsPassword(element))
        .map(({ element }) => element);
    const { label, kind } = query;

    if (label === undefined) {
      const all = usable(ofKind(this.snapshot.elements, kind));
      // "Search box" is no name for whichever field there is.
      const found = kind?.startsWith('search ') ? all.filter(mentionsSearch) : withSelectingBox(all, query);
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
    const isInRegion = (element: UiElement): boolean => regions.some((region) => isInside(element, region));
    for (const pool of pools) {
      const found = usable(ofKind(pool.some(isInRegion) ? pool.filter(isInRegion) : pool, kind));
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
      // "First issue" counts issues, and a lone link "New issue" is none of them.
      const isCounted = isPartial && query.isOrdinalWord && !kind;
      if (isCounted && found.length === 1 && !beginsWith(found[0], label)) continue;
      // Nor are "Run Name" and "Pin run" two runs.
      if (isCounted && found.some(({ role }) => role !== found[0]?.role)) continue;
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
    // The link beside a checkbox may have the same name, and does something else.
    const isTicked = KINDS.get(kind)?.every((role) => TICKED.includes(role));
    const isLikeKind = ({ role }: UiElement): boolean =>
      isTicked ? TICKED.includes(role) : !!categories?.includes(categoryOf(role));
    const otherKinds = usable([
      ...(exact.find((pool) => pool.length > 0) ?? []).filter(isLikeKind),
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

  private inContext({ label, near, within, side, isUnderHeading }: Query, elements: UiElement[]): UiElement[] {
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
    // "Checkbox for news" is the checkbox "Send news", and not the one beside it.
    const namesOneOfThem = near && label === undefined && this.pass.context === 'partial';
    if (namesOneOfThem && this.context(near).some((anchor) => elements.includes(anchor))) return [];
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
    const beside = found.length > 0 ? found : around(texts, nearest);
    return beside.length > 0 ? beside : this.inSubmenu(within, elements);
  }

  /** The links in the list under an item of a navigation. */
  private inSubmenu({ label, kind }: Query, elements: UiElement[]): UiElement[] {
    const titles = label && (!kind || kind === 'menu') ? this.reachable(this.labels.named(label)) : [];
    const items = titles.map(rowOf).filter((item): item is UiElement => item?.role === 'list item');
    return elements.filter(
      (link) => !!link.href && !isCommand(link) && items.some((item) => rowOf(link) !== item && isInside(link, item)),
    );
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

const beginsWith = (element: UiElement | undefined, label: string): boolean =>
  words(element?.name ?? '')[0] === words(label)[0];

/** OCR may have missed the item "Copy", so that word must not match "Copy with Headers". */
const isOcrMenuItem = ({ states, parent }: UiElement): boolean =>
  states.has('read from pixels') && parent?.role === 'popup menu';
