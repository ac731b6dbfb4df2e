// What each fact about an element costs. The costs were fitted to labelled descriptions of about 30 apps, and rounded.
const COSTS = {
  // Its label.
  wholeLabel: 1,
  partOfLabel: 2,
  /** Only its markup, column or picture has the words. */
  markup: 3,
  wordOfLabel: -1,
  uniqueLabel: -0.5,
  pictured: -1,
  reworded: 2,
  guess: 0.5,
  // With none of the words: what it has instead.
  noLabel: 2.5,
  otherCaption: 3.5,
  iconWithOtherLabel: 4,
  otherLabel: 5,
  notPlaced: 2.5,

  // What it is.
  kind: -0.5,
  looseKind: 1,
  intent: 1,
  unknownShape: 0.5,
  plainText: 3,
  textOfRow: 1.5,
  clickOnField: 2,
  takesValue: -1.5,
  onlyOfItsKind: -2,
  /** A choice in the wrong dropdown mostly fails, for lack of the option. */
  needsOption: -2,
  hasOption: -2,
  aloneHasOption: -5,

  // A text that the description names: after a word such as "in", or without one.
  statedText: 0,
  impliedText: 2,
  caption: -1.5,
  kindOfText: -1.5,
  wordOfText: 1.5,
  wordsOfText: 1,
  textIsCommand: 2,
  textIsOtherField: 1.5,
  laterTextOfRow: 1,
  itemNumber: 0,
  /** The text is on the page, and the element is not with it. */
  statesOtherText: 2,
  impliesOtherText: 2,

  // Where the element is, seen from that text.
  inside: -2,
  inContainer: 0,
  justAfter: -0.5,
  justBefore: 0,
  justUnder: -0.5,
  justAbove: 2,
  sameLine: 0,
  inColumn: 0,
  under: 1,
  apart: 3,
  titled: -1.5,
  sameItem: -0.5,
  sameBox: -1,
  otherLine: 1,
  /** For each doubling of the distance. */
  farther: 0.5,

  // Each other word.
  side: -0.5,
  place: 0,
  otherPlace: 3.5,
  wordOfTooltip: 0,
  wordOfCode: 0,
  wordOfValue: 1,
  wordAround: 1,

  interfaceWord: 1.5,
  verb: 2,
  unknownWord: 2,
  unknownPlace: 3,
};

export type Fact = keyof typeof COSTS;

export const MAX_COST = 3.5;
/** The next best element has to cost this much more. */
export const MIN_MARGIN = 1.5;

export const when = (isTrue: boolean, fact: Fact): Fact[] => (isTrue ? [fact] : []);

export const costOf = (facts: Fact[]): number => facts.reduce((sum, fact) => sum + COSTS[fact], 0);

export const cheapest = (options: Fact[][]): Fact[] | undefined => options.toSorted((a, b) => costOf(a) - costOf(b))[0];
