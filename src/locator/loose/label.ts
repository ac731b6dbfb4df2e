// Which words of a description are an element's label, and whether they say enough to press it.
import { ancestors, type UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { categoryOf, isControl } from '../../tree/roles.js';
import { withoutDecoration } from '../decoration.js';
import { hasDrasticWord, hasNegation, hasRiskyVerb, isDestructiveLabel, isDestructiveLink } from '../destructive.js';
import { isHarmlessShortening, isObject } from '../harmless.js';
import { isCommand, wholeLabelsOf } from '../partial.js';
import { iconMatch } from './icons.js';
import { kindFit } from './kinds.js';
import { isDirection } from './places.js';
import type { Reading } from './reading.js';
import {
  codeTermsOf,
  contentOf,
  FILLERS,
  hasTerm,
  isSynonym,
  joinCompounds,
  PARTICLES,
  setOf,
  termsOf,
} from './terms.js';

const MAX_COMMAND_TERMS = 8;
// A label may begin with these, and do no more than show what its other words name.
const SHOWING_VERBS = setOf('toggle show open view edit switch go manage choose select browse display');
// A label says no less without these.
const VAGUE_WORDS = setOf('list file page item view selected current new now');
const VERBS = setOf(
  'add create new edit change save del rename close open copy move start stop pause resume submit apply update search login logout confirm next previous back upload download import export undo redo reply approve reject enable hide expand collapse selectall',
);
// A placeholder says no more with these.
const PROMPTS = /^(?:add|enter|type|select|choose|pick|please)(?: (?:an?|the|your))? (?=\p{L})/iu;
const LEADING_COUNT = /^\d{1,3} (?=\p{L})/u;
// A menu item's last part.
const SHORTCUT = /^(?:del|delete|enter|esc|(?:ctrl|alt|shift|cmd)\b.*)$/i;
// After these, the rest of a label only says what there is on the page.
const QUANTIFIERS = setOf('all selected');

export interface LabelFit {
  /** The terms of the description that the label has. */
  terms: string[];
  /** `whole`: every word of a label is given. `part`: some are. `code`: only its markup, column or picture has them. */
  extent: 'whole' | 'part' | 'code';
  /** The same words in the same order. */
  isVerbatim: boolean;
  /** With a synonym or a plural for one of its words. */
  isReworded: boolean;
  /** The description names what an icon shows. */
  isPictured?: boolean;
  /** What is left out may change what a press does. */
  isGuess: boolean;
}

/** A press may destroy, spend or send, or lose what was entered. */
export const isRisky = ({ name, aliases, role, markup, href }: UiElement): boolean =>
  categoryOf(role) === 'press' &&
  // A link of many words is a record's title.
  !(href && !markup?.isIcon && termsOf(name).length > MAX_COMMAND_TERMS) &&
  [name, ...(markup?.isIcon ? [...aliases, ...codeTermsOf(markup.words)] : [])].some(
    (label) => hasRiskyVerb(label) || hasDrasticWord(label) || /^(?:del|trash)$/i.test(label),
  );

export const isVerb = (term: string): boolean => VERBS.has(term);

/** Its label says that it does something, whatever it is made of. */
export const acts = (element: UiElement): boolean =>
  categoryOf(element.role) === 'press' &&
  !isSetting(element) &&
  element.role !== 'tab' &&
  (isVerb(contentOf(element.name)[0] ?? '') ||
    isRisky(element) ||
    (presses(element) && (!!element.markup?.isIcon || element.role === 'button')));

export const presses = (element: UiElement): boolean => isCommand(element) || element.role === 'image';

/** Its name was written for people. */
export const hasLabel = ({ name, isNamedByCode }: UiElement): boolean => !isNamedByCode && /[\p{L}\p{N}]/u.test(name);

export const isSetting = ({ role }: UiElement): boolean =>
  categoryOf(role) === 'edit' || ['dropdown', 'checkbox', 'switch', 'radio', 'slider'].includes(role);

/** The best of the element's labels for these terms. */
export function labelFit(element: UiElement, reading: Reading): LabelFit | undefined {
  const { head } = reading;
  const fits = labelsOf(element).flatMap((label) => textFit(element, label, reading) ?? []);
  const rank = (fit: LabelFit): number =>
    fit.terms.length * 8 + Number(!fit.isGuess) * 4 + Number(fit.extent === 'whole') * 10 + Number(fit.isVerbatim);
  const [best] = fits.sort((a, b) => rank(b) - rank(a));
  const rest = head.filter((term) => !best?.terms.includes(term));
  // Code may add to a label, but not stand in for words that the label has.
  const mayUseCode = !hasLabel(element) || best?.extent === 'whole';
  const isOwn = (term: string): boolean =>
    iconMatch(element, term) === 'shape' ||
    isInColumn(element, term) ||
    (mayUseCode && (!!iconMatch(element, term) || isInCode(element, term)));
  // A word for its kind is no reason to prefer it to others of that kind.
  const isName = (term: string): boolean => kindFit(element, term) !== 'exactly';
  const terms = [...(best?.terms ?? []), ...rest.filter((term) => isName(term) && isOwn(term))];
  if (terms.length === 0) return undefined;
  const isPointedAt = pointsAt(element, terms);
  const isPictured = terms.some((term) => iconMatch(element, term) === 'shape');
  if (best) return { ...best, terms, isPictured, isGuess: best.isGuess && !isPointedAt };
  // Two letters of code begin too many words.
  if (
    terms.length === 1 &&
    isSetting(element) &&
    !isInColumn(element, terms[0] ?? '') &&
    !isInCode(element, terms[0] ?? '', 3)
  )
    return undefined;
  const isGuess = !isPointedAt && hasLabel(element) && isRisky(element);
  return { terms, extent: 'code', isVerbatim: false, isReworded: false, isPictured, isGuess };
}

/** Whoever names an icon's picture, or what that plainly stands for, need not give its whole tooltip. */
function pointsAt(element: UiElement, terms: string[]): boolean {
  const matches = terms.map((term) => iconMatch(element, term));
  if (isRisky(element) && hasLabel(element) && !terms.some((term) => hasRiskyVerb(term) || /trash|bin/.test(term)))
    return false;
  if (
    hasDrasticWord(
      termsOf(element.name)
        .filter((term) => !hasRiskyVerb(term) && !terms.includes(term))
        .join(' '),
    )
  )
    return false;
  return matches.includes('shape') || (matches.includes('purpose') && !termsOf(element.name).includes('and'));
}

const labelCache = new WeakMap<UiElement, string[]>();

function labelsOf(element: UiElement): string[] {
  const known = labelCache.get(element);
  if (known) return known;
  const { role, name, value, markup } = element;
  const code = codeTermsOf(markup?.words ?? '');
  const isCode = (label: string): boolean =>
    label === name
      ? !!element.isNamedByCode && isSetting(element)
      : (isSetting(element) || element.role === 'button') &&
        /\p{L}/u.test(label) &&
        codeTermsOf(label).every((word) => code.includes(word));
  const own = wholeLabelsOf(element).filter(
    (label) => !isCode(label) && (label === name || label !== columnOf(element)),
  );
  const labels = [
    ...own,
    // A unit or a hint.
    ...(isSetting(element) ? own.map((label) => label.replace(/\s*\([^()]*\)(?=:?$)/, '')) : []),
    ...(role === 'link' || role === 'tab' ? [name.replace(LEADING_COUNT, '')] : []),
    ...(categoryOf(role) === 'edit' ? own.map((label) => label.replace(PROMPTS, '')) : []),
    ...element.aliases.filter((alias) => name.startsWith(`${alias} `) && SHORTCUT.test(name.slice(alias.length + 1))),
    ...(value && (role === 'dropdown' || role === 'cell') ? [value] : []),
    ...(markup?.isFileInput ? ['choose file', 'browse', 'upload file'] : []),
  ];
  const distinct = [...new Set(labels)].filter(Boolean);
  labelCache.set(element, distinct);
  return distinct;
}

function textFit(element: UiElement, label: string, { head, text }: Reading): LabelFit | undefined {
  const all = contentOf(label);
  const shared = head.filter((term) => hasTerm(all, term));
  if (shared.length === 0) return undefined;
  const plain = withoutDecoration(label) || label;
  const own = contentOf(plain);
  const given = wordsOf(text);
  const isGiven = (word: string): boolean => head.some((term) => isSynonym(word, term));
  // The label of a field runs on into it, as "Download to:" does.
  const omitted = own.filter((word) => !isGiven(word) && !(PARTICLES.has(word) && isSetting(element)));
  const spelt = wordsOf(label)
    .filter((word) => given.includes(word))
    .flatMap(termsOf);
  const isReworded = shared.some((term) => /^\p{L}+$/u.test(term) && !spelt.includes(term));
  // "Add New" has two words for the one of "New".
  const terms = shared.filter(
    (term) => all.includes(term) || !all.some((word) => word !== term && isSynonym(word, term) && head.includes(word)),
  );
  const isVerbatim = !isReworded && ` ${head.join(' ')} `.includes(` ${own.join(' ')} `);
  if (omitted.length === 0) return { terms, extent: 'whole', isVerbatim, isReworded, isGuess: false };
  // A sentence, a placeholder or a tooltip that mentions a word is not what that word names.
  const isOwn = label === element.name || !hasLabel(element) || !!element.markup?.isIcon;
  const isLong = omitted.length > 2 && !isSetting(element) && !element.markup?.isIcon;
  const names = terms.filter((term) => !kindFit(element, term, acts(element)));
  if (names.every(isDirection) || (terms.length === 1 && (isLong || !isOwn))) return undefined;
  if (!isControl(element.role) && !(rowOf(element) && terms.length * 2 >= own.length)) return undefined;
  const isGuess = !isEnough(element, plain, terms, omitted.join(' '));
  return { terms: terms.length > 2 ? terms : names, extent: 'part', isVerbatim: false, isReworded, isGuess };
}

const wordsOf = (text: string): string[] => joinCompounds(text).match(/[\p{L}\p{N}]+/gu) ?? [];

function isEnough(element: UiElement, label: string, given: string[], omitted: string): boolean {
  if (!given.some((term) => /\p{L}/u.test(term))) return false;
  if (categoryOf(element.role) === 'edit' || element.role === 'dropdown' || element.markup?.isFileInput) return true;
  if (hasNegation(label) && !hasNegation(given.join(' '))) return false;
  if (!presses(element)) return !isDestructiveLink(omitted) && (given.length > 1 || !hasDrasticWord(omitted));
  return isHarmlessShortening(label, given.join(' ')) || (!isDestructiveLabel(omitted) && isShortFor(label, given));
}

/** Whether a command's other words only introduce the given ones, pad them, or name their object. */
function isShortFor(label: string, given: string[]): boolean {
  const all = termsOf(label);
  const isGiven = (word: string): boolean => hasTerm(given, word);
  const [start, end] = [all.findIndex(isGiven), all.findLastIndex(isGiven) + 1];
  const isPadding = (word: string): boolean => isGiven(word) || FILLERS.has(word) || VAGUE_WORDS.has(word);
  const [before, after] = [all.slice(0, start), all.slice(end)];
  if (start < 0 || !before.every((word) => FILLERS.has(word) || SHOWING_VERBS.has(word))) return false;
  if (!all.slice(start, end).every(isPadding) || after.includes('and') || after.includes('or')) return false;
  // A lone verb leaves open what it acts on.
  if (given.length === 1 && (before.length === 0 || hasRiskyVerb(label))) return false;
  const isIntroduced = FILLERS.has(after[0] ?? '') || QUANTIFIERS.has(all[end - 1] ?? '');
  return isObject(after.join(' '), []) && (isIntroduced || after.every(isPadding));
}

const columnOf = (element: UiElement): string =>
  (isControl(element.role) && [element, ...ancestors(element)].find((cell) => cell.column)?.column) || '';

const isInColumn = (element: UiElement, term: string): boolean => hasTerm(contentOf(columnOf(element)), term);

/** A field goes by its `name` and `id` too, in which words are joined and shortened, as in `icomment` and `addr`. */
function isInCode(element: UiElement, term: string, minLength = 2): boolean {
  const code = isSetting(element) && /\p{L}/u.test(term) ? codeTermsOf(element.markup?.words ?? '') : [];
  const isShortened = (word: string): boolean =>
    !hasLabel(element) &&
    term.length > 2 &&
    (word.endsWith(term) || (word.length >= minLength && term.startsWith(word)));
  return code.some((word) => isSynonym(word, term) || isShortened(word));
}
