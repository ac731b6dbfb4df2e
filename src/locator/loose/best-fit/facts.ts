// Lists what speaks for and against an element, in one reading of a description.
import { isReachable, type Snapshot, type UiElement } from '../../../tree/element.js';
import { rowOf } from '../../../tree/neighbours.js';
import { categoryOf, isControl } from '../../../tree/roles.js';
import { Labels } from '../../labels.js';
import { type LabelFit, labelFit } from '../label.js';
import { isDirection, popupOf } from '../places.js';
import type { Reading } from '../reading.js';
import { hasLabel, isIcon, isSetting } from '../traits.js';
import { costOf, type Fact, when } from './costs.js';
import { headOf } from './head.js';
import { isAllowed, type Match } from './limits.js';
import { Words } from './words.js';

// Beyond this, the description is too vague to be worth the time.
const MAX_CANDIDATES = 200;

type Start = Omit<Match, 'beside' | 'stated' | 'facts'>;

export interface Fit {
  element: UiElement;
  /** The words of the description that are in its label. */
  terms: string[];
  facts: Fact[];
  cost: number;
  isRuledOut: boolean;
  ordinal?: number;
  directions: string[];
}

export interface Request {
  description: string;
  isClick: boolean;
  /** The dropdowns that have the option that is to be chosen. */
  offering?: UiElement[];
}

export class Facts {
  private readonly words: Words;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly request: Request,
  ) {
    this.words = new Words(snapshot, request.description);
  }

  among(elements: UiElement[], reading: Reading): Fit[] {
    const starts = elements.flatMap((element) => {
      const label = labelFit(element, reading);
      // Words of a field's markup may be those of its caption too.
      const labels = label?.extent === 'code' && isSetting(element) ? [label, undefined] : [label];
      return labels.flatMap((one) => this.startOf(element, reading, one) ?? []);
    });
    return starts.length > MAX_CANDIDATES ? [] : starts.flatMap((start) => this.fitOf(start) ?? []);
  }

  /** Undefined unless the head's words name it by its label or kind, or the action can only mean such an element. */
  private startOf(element: UiElement, reading: Reading, label: LabelFit | undefined): Start | undefined {
    const { isClick, offering = [] } = this.request;
    const isSought = isControl(element.role) || isIcon(element);
    const lacksOption = !!element.isNativeSelect && offering.length > 0 && !offering.includes(element);
    const head = label || (isSought && !lacksOption) ? headOf(element, reading, label) : undefined;
    return head && (label || head.facts.length > 0 || !isClick) ? { element, reading, label, head } : undefined;
  }

  private fitOf(start: Start): Fit | undefined {
    const { element, reading, label, head } = start;
    const beside = this.words.factsOf(element, { terms: head.rest, relation: 'in', isBesideLabel: true });
    const stated = beside && reading.phrases.map((phrase) => this.words.factsOf(element, phrase));
    if (!beside || !stated?.every((facts) => !!facts)) return undefined;
    const around = [...head.facts, ...beside, ...stated.flat()];
    const facts = [
      ...around,
      ...this.labelFacts(element, label, around),
      ...this.roleFacts(element, head.facts.length > 0),
    ];
    return {
      element,
      terms: label?.terms ?? [],
      facts,
      cost: costOf(facts),
      isRuledOut: !isAllowed({ ...start, beside, stated, facts }),
      ordinal: head.ordinal,
      directions: [head.rest, ...reading.phrases.map(({ terms }) => terms)].flat().filter(isDirection),
    };
  }

  private labelFacts(element: UiElement, label: LabelFit | undefined, around: Fact[]): Fact[] {
    if (!label) {
      const isDeclared = element.keywords === undefined;
      const other = isIcon(element) ? 'iconWithOtherLabel' : isDeclared ? 'otherLabel' : 'otherCaption';
      const isPlaced = around.some((fact) => ['statedText', 'impliedText', 'itemNumber'].includes(fact));
      return [hasLabel(element) ? other : 'noLabel', ...when(!isPlaced, 'notPlaced')];
    }
    const isUnique = Labels.of(this.snapshot).named(element.name).length === 1;
    return [
      label.extent === 'whole' ? 'wholeLabel' : label.extent === 'part' ? 'partOfLabel' : 'markup',
      ...label.terms.map((): Fact => 'wordOfLabel'),
      ...when(label.isGuess, 'guess'),
      ...when(!!label.isPictured, 'pictured'),
      ...when(!!label.isReworded, 'reworded'),
      ...when(label.extent === 'whole' && isUnique, 'uniqueLabel'),
    ];
  }

  private roleFacts(element: UiElement, hasKind: boolean): Fact[] {
    const { isClick, offering = [] } = this.request;
    const isBare = isSetting(element) && !hasLabel(element) && element.role !== 'password field';
    return [
      ...when(categoryOf(element.role) === 'content' && !isIcon(element), rowOf(element) ? 'textOfRow' : 'plainText'),
      ...when(isClick && !hasKind && isSetting(element), 'clickOnField'),
      ...when(!isClick && isSetting(element), 'takesValue'),
      ...when(!!this.request.offering, 'needsOption'),
      ...when((hasKind || !isClick) && isBare && this.isOnlyOfItsRole(element), 'onlyOfItsKind'),
      ...when(offering.includes(element), offering.length === 1 ? 'aloneHasOption' : 'hasOption'),
    ];
  }

  private isOnlyOfItsRole(element: UiElement): boolean {
    const isRival = (other: UiElement): boolean =>
      other !== element && other.role === element.role && isReachable(other) && popupOf(other) === popupOf(element);
    return !this.snapshot.elements.some(isRival);
  }
}
