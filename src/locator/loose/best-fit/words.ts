// Accounts for the words of a description that are neither an element's label nor its kind.
import { ancestors, type Snapshot, type UiElement } from '../../../tree/element.js';
import { onSameLine } from '../../../tree/geometry.js';

import { categoryOf } from '../../../tree/roles.js';
import { setOf } from '../../../tree/text.js';
import { hasNegation, hasRiskyVerb } from '../../destructive.js';
import { ordinalOf } from '../../grammar.js';
import { Contexts } from '../context.js';
import { isInItemNumber, isInOtherRow, isItem, namesItsRow } from '../items.js';
import { isKindWord, kindFit } from '../kinds.js';
import { isButton, type Mention, type Mentions } from '../mentions.js';
import { ANY_PLACE, frameOf, isDirection, isInPlace, isOnSide, isPlace } from '../places.js';
import { codeTermsOf, contentOf, hasTerm, PARTICLES, termsOf } from '../terms.js';
import type { Relation } from '../titles.js';
import { acts, hasLabel, isCheckable, isIcon, isSetting, isVerb, presses } from '../traits.js';
import { cheapest, type Fact, when } from './costs.js';
import { Layout } from './layout.js';

/** They name parts of any interface, and no record. */
const INTERFACE_WORDS = setOf(
  [
    'action arrow badge banner block breadcrumb button calendar card category cell chip control detail editor element',
    'entry field filter form group header home icon input item label link list logo menu message mode name navigation',
    'node notice notification number option page pager pagination palette panel picker preview record result row search',
    'selector setting shortcut sort switch symbol tab tag text tile title toast toggle tool tooltip tree type value view',
    'widget current existing inline inner outer single whole only empty blank visible shown showing which',
  ].join(' '),
);
// "Old password" is another field than "Password".
const OTHER_FIELDS = ['confirm', 'old', 'current', 'new', 'other'];
const VALUE_FORMS = new Map([
  ['time', /^\d{1,2}:\d\d/],
  ['date', /\d[/.-]\w+[/.-]\d|\p{L}{3}\.? \d.*\d{4}|\d \p{L}{3}.* \d{4}/u],
]);
const POPUPS = setOf('dialog modal popup popover overlay contextmenu dropdown submenu');

/** Words that belong together: those after an "in" or "near", or those beside the label. */
export interface Group {
  terms: string[];
  relation: Relation;
  isBesideLabel?: boolean;
}

const isName = (term: string): boolean => !isDirection(term) && !isPlace(term) && !ANY_PLACE.has(term);

export class Words {
  private readonly mentions: Mentions;
  private readonly contexts: Contexts;
  private readonly layout: Layout;
  /** Written as names are: with a capital, a digit or a sign, in quotes, or as an owner. */
  private readonly names: Set<string>;

  constructor(
    private readonly snapshot: Snapshot,
    description: string,
  ) {
    this.contexts = new Contexts(snapshot);
    this.mentions = this.contexts.mentions;
    this.layout = new Layout(snapshot, this.contexts.titles);
    const written = description.match(/"[^"]*"|\S*[\p{Lu}\p{N}_@=]\S*|\S+(?:'s|\.\w+)/gu) ?? [];
    this.names = new Set(written.flatMap(termsOf));
  }

  /** Undefined if they cannot be true of the element. */
  factsOf(element: UiElement, group: Group): Fact[] | undefined {
    const { terms, relation } = group;
    if (terms.length === 0) return [];
    const names = terms.filter(isName);
    const mentions = this.mentions
      .all(terms, names.length > 0 || relation === 'in' ? names : terms)
      .filter(({ title }) => title !== element);
    const anchored = mentions.flatMap((mention) => {
      const facts = this.byText(element, group, mention);
      return facts ? [facts] : [];
    });
    const [numbered, plain] = [this.byNumber(element, group), this.withoutText(element, group, mentions)];
    return cheapest([...anchored, ...(numbered ? [numbered] : []), ...(plain ? [plain] : [])]);
  }

  private byText(element: UiElement, group: Group, { title, terms, isWhole }: Mention): Fact[] | undefined {
    if (isIcon(title) && group.relation !== 'near') return undefined;
    // One control is not the caption of the next, unless it is drawn as a label.
    const isControlBefore = presses(title) && onSameLine(frameOf(title), frameOf(element)) && !isCheckable(element);
    if (group.isBesideLabel && isSetting(element) && (isControlBefore || title.role === 'dropdown')) return undefined;
    // In "delete Ada", the verb is no neighbour of the link "Ada".
    if (group.isBesideLabel && !isSetting(element) && acts(title)) return undefined;
    const where = this.layout.between(title, element, group.relation);
    if (group.isBesideLabel && !isSetting(element) && isSetting(title) && !where?.includes('inside')) return undefined;
    const others = group.terms.filter((term) => !terms.includes(term));
    // As the "box" of "in the search box" is.
    const isKindOfText = (term: string): boolean => !group.isBesideLabel && isKindWord(term) && !!kindFit(title, term);
    const rest = this.each(
      element,
      group,
      others.filter((term) => !isKindOfText(term)),
    );
    if (!where || !rest) return undefined;
    const isNext =
      where.includes('justAfter') ||
      where.includes(isCheckable(element) ? 'justBefore' : 'justUnder') ||
      (where.includes('justUnder') && where.includes('sameBox'));
    const isCaption = !!group.isBesideLabel && isNext && isWhole && (!isButton(title) || isSetting(element));
    return [
      group.isBesideLabel ? 'impliedText' : 'statedText',
      ...where,
      ...rest,
      ...when(isCaption, 'caption'),
      ...when(!isWhole, terms.length > 1 ? 'wordsOfText' : 'wordOfText'),
      ...when(others.some(isKindOfText), 'kindOfText'),
      ...when(
        group.relation !== 'near' && !isCaption && (isButton(title) || this.mentions.isInEachRow(title)),
        'textIsCommand',
      ),
      ...when(!!group.isBesideLabel && isSetting(title), 'textIsOtherField'),
      ...when(!namesItsRow(title), 'laterTextOfRow'),
    ];
  }

  private byNumber(element: UiElement, group: Group): Fact[] | undefined {
    // "Row 2" is the second row.
    const isNumbered = group.terms[0] === 'row' && /^\d{1,3}$/.test(group.terms[1] ?? '');
    const [first = '', ...nouns] = isNumbered ? [`${group.terms[1]}th`, 'row'] : group.terms;
    const ordinal = ordinalOf(first);
    // "Last login" is a label.
    if (!ordinal || nouns.length === 0 || nouns[0] === 'login' || group.isBesideLabel) return undefined;
    if (!isInItemNumber(element, ordinal)) return undefined;
    const rest = this.each(element, group, nouns.slice(0, -1));
    return rest && ['itemNumber', ...rest];
  }

  private withoutText(element: UiElement, group: Group, mentions: Mention[]): Fact[] | undefined {
    const names = group.terms.filter(isName);
    const full = mentions.filter(({ count }) => count > 0 && count >= names.length);
    const isInOtherItem = ({ title }: Mention): boolean =>
      isInOtherRow(title, element) ||
      ancestors(element).some(
        (own) => isItem(own) && ancestors(title).some((box) => box !== own && box.parent === own.parent && isItem(box)),
      );
    const facts = this.each(element, group, group.terms);
    const isVague = facts?.every((fact) => fact === 'interfaceWord' || fact === 'wordOfTooltip' || fact === 'place');
    if (!facts || isVague) return facts;
    if (full.some(isInOtherItem) || (names.length > 0 && group.relation !== 'in')) return undefined;
    const isElsewhere = full.some(({ isWhole }) => isWhole);
    return [...facts, ...when(isElsewhere, group.isBesideLabel ? 'impliesOtherText' : 'statesOtherText')];
  }

  private each(element: UiElement, group: Group, terms: string[]): Fact[] | undefined {
    const facts = terms.map((term) => this.factOf(element, group, term));
    return facts.every((fact) => !!fact) ? (facts as Fact[]) : undefined;
  }

  private factOf(element: UiElement, { isBesideLabel }: Group, term: string): Fact | undefined {
    const { name, aliases, value = '', href = '', markup, remark = '' } = element;
    if (isDirection(term)) return isOnSide(this.snapshot, element, term) ? 'side' : undefined;
    if (isPlace(term) && isInPlace(element, term)) return 'place';
    if (POPUPS.has(term) && !isBesideLabel) return undefined;
    // A field's name in code may count its rows from 0.
    const labels = isSetting(element) && /^\d+$/.test(term) ? [name] : [name, ...aliases];
    if (hasTerm(labels.flatMap(contentOf), term)) return 'wordOfTooltip';
    if (hasTerm(contentOf(categoryOf(element.role) === 'edit' ? value : `${value} ${remark}`), term))
      return 'wordOfValue';
    // A date and its time often have one label.
    const form = isBesideLabel && isSetting(element) && hasLabel(element) ? VALUE_FORMS.get(term) : undefined;
    // An empty field that opens a picker is taken for the date.
    const isEmptyPicker = term === 'date' && !value && element.states.has('collapsed');
    if (form) return form.test(value) || isEmptyPicker ? 'wordOfValue' : undefined;
    if (hasNegation(term) || PARTICLES.has(term) || ordinalOf(term)) return undefined;
    if (hasTerm(codeTermsOf(`${markup?.words} ${href}`), term)) return 'wordOfCode';
    if (isSetting(element) && hasTerm(OTHER_FIELDS, term)) return undefined;
    if (hasRiskyVerb(term) && hasLabel(element)) return undefined;
    if ((isVerb(term) || hasRiskyVerb(term)) && isBesideLabel)
      return acts(element) && hasLabel(element) ? undefined : 'verb';
    if (this.contexts.isAround(element, term)) return 'wordAround';

    if (isPlace(term)) return 'otherPlace';
    if (ANY_PLACE.has(term) || INTERFACE_WORDS.has(term)) return 'interfaceWord';
    if (this.names.has(term)) return undefined;
    return isBesideLabel ? 'unknownWord' : 'unknownPlace';
  }
}
