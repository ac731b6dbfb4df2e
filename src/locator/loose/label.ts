// Which words of a description are an element's own: those of its label, its picture, its column or its markup.
import type { UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { categoryOf, isControl } from '../../tree/roles.js';
import { withoutDecoration } from '../decoration.js';
import { hasDrasticWord, hasRiskyVerb } from '../destructive.js';
import { onlyMentionsPassword } from '../fields.js';
import { coversPicture, iconMatch } from './icons.js';
import { isFieldNoun, kindFit } from './kinds.js';
import { type LabelForm, labelFormsOf } from './label-forms.js';
import { isDirection } from './places.js';
import type { Reading } from './reading.js';
import { saysEnough } from './shortening.js';
import { codeTermsOf, contentOf, hasTerm, isSynonym, joinCompounds, PARTICLES, termsOf } from './terms.js';
import { acts, columnOf, hasLabel, isRisky, isSetting, isVerb } from './traits.js';

export interface LabelFit {
  /** The terms of the description that are the element's own. */
  terms: string[];
  /** `whole`: every word of a label is given. `part`: some are. `code`: only its markup, column or picture has them. */
  extent: 'whole' | 'part' | 'code';
  /** The same words in the same order. */
  isVerbatim?: boolean;
  /** With a synonym or a plural for one of its words. */
  isReworded?: boolean;
  hasSynonym?: boolean;
  /** The description names what an icon shows. */
  isPictured?: boolean;
  needsRow?: boolean;
  /** What is left out may change what a press does. */
  isGuess: boolean;
}

/** A whole label beats one more word of a longer one. */
const rankOf = ({ terms, extent, isGuess, isVerbatim }: LabelFit): number =>
  terms.length * 8 + Number(extent === 'whole') * 10 + Number(!isGuess) * 4 + Number(!!isVerbatim);

export function labelFit(element: UiElement, reading: Reading): LabelFit | undefined {
  const fits = labelFormsOf(element).flatMap((form) => textFit(element, form, reading) ?? []);
  const [best] = fits.sort((a, b) => rankOf(b) - rankOf(a));
  // A word for its kind is no reason to prefer it to others of that kind. But "value" tells a field from its key.
  const rest = reading.head.filter(
    (term) => !best?.terms.includes(term) && (term === 'arrow' || isFieldNoun(term) || !kindFit(element, term, true)),
  );
  // Code may add to a label, but not stand in for words that the label has.
  const isPartOfCaptioned = !best && element.keywords !== undefined && reading.phrases.length > 0;
  const mayUseCode = !hasLabel(element) || best?.extent === 'whole' || isPartOfCaptioned;
  const isPicture = (term: string): boolean => {
    const match = iconMatch(element, term);
    return (
      match === 'shape' ||
      (!!match && (mayUseCode || (!best && !isVerb(term) && /^\S+ (?:button|icon)$/.test(reading.head.join(' ')))))
    );
  };
  const isOwn = (term: string): boolean =>
    isPicture(term) || hasTerm(contentOf(columnOf(element)), term) || (mayUseCode && isInCode(element, term, reading));
  const terms = [...(best?.terms ?? []), ...rest.filter(isOwn)];
  if (terms.length === 0 || (terms.includes('password') && onlyMentionsPassword(element))) return undefined;
  const isPictured = terms.some((term) => iconMatch(element, term) === 'shape');
  const isPartOfPicture = !!element.isNamedByCode && !isSetting(element) && !coversPicture(element, terms);
  const isGuess =
    isPartOfPicture || ((best?.isGuess ?? (hasLabel(element) && isRisky(element))) && !pointsAt(element, terms));
  return { extent: 'code', ...best, terms, isPictured, isGuess };
}

/** Whoever names an icon's picture, or what that plainly stands for, need not give its whole tooltip. */
function pointsAt(element: UiElement, terms: string[]): boolean {
  const isRiskNamed = terms.some((term) => hasRiskyVerb(term) || /trash|bin/.test(term));
  const own = termsOf(element.name);
  const omitted = own.filter((term) => !hasRiskyVerb(term) && !terms.includes(term));
  if ((isRisky(element) && hasLabel(element) && !isRiskNamed) || hasDrasticWord(omitted.join(' '))) return false;
  const matches = terms.map((term) => iconMatch(element, term));
  return matches.includes('shape') || (matches.includes('purpose') && !own.includes('and'));
}

const wordsOf = (text: string): string[] => joinCompounds(text).match(/[\p{L}\p{N}]+/gu) ?? [];

function textFit(
  element: UiElement,
  { text: label, needsRow }: LabelForm,
  { head, text }: Reading,
): LabelFit | undefined {
  const all = contentOf(label);
  const shared = head.filter((term) => hasTerm(all, term));
  if (shared.length === 0) return undefined;
  const plain = withoutDecoration(label) || label;
  const own = contentOf(plain);
  // The label of a field runs on into it, as "Download to:" does.
  const omitted = own.filter(
    (word) => !head.some((term) => isSynonym(word, term)) && !(PARTICLES.has(word) && isSetting(element)),
  );
  const given = wordsOf(text);
  const spelt = wordsOf(label).flatMap((word) => (given.includes(word) ? termsOf(word) : []));
  const isReworded = shared.some((term) => /^\p{L}+$/u.test(term) && !spelt.includes(term));
  // "Add New" has two words for the one of "New".
  const terms = shared.filter(
    (term) => all.includes(term) || !all.some((word) => isSynonym(word, term) && head.includes(word)),
  );
  const isVerbatim = !isReworded && ` ${head.join(' ')} `.includes(` ${own.join(' ')} `);
  const hasSynonym = terms.some((term) => !all.includes(term));
  if (omitted.length === 0)
    return { terms, extent: 'whole', isVerbatim, isReworded, hasSynonym, needsRow, isGuess: false };
  // A sentence, a placeholder or a tooltip that mentions a word is not what that word names.
  const isIcon = !!element.markup?.isIcon;
  const isMention =
    (omitted.length > 2 && !isSetting(element) && !isIcon && !(element.href && rowOf(element)?.role === 'row')) ||
    (label !== element.name && hasLabel(element));
  const names = terms.filter((term) => !kindFit(element, term, acts(element)));
  if (needsRow || names.every(isDirection) || (terms.length === 1 && isMention)) return undefined;
  if (!isControl(element.role) && !isIcon && !(rowOf(element) && terms.length * 2 >= own.length)) return undefined;
  return {
    terms: names.length > 1 ? terms : terms.filter((term) => kindFit(element, term) !== 'exactly'),
    extent: 'part',
    // Among several words of a field's label, one ending matters little.
    isReworded: isReworded && !(categoryOf(element.role) === 'edit' && names.length > 1),
    hasSynonym,
    isGuess: !saysEnough(element, plain, terms, omitted.join(' ')),
  };
}

/** A field goes by its `name` and `id` too, in which words are joined and shortened, as in `icomment` and `addr`. */
function isInCode(element: UiElement, term: string, { head }: Reading): boolean {
  const code = isSetting(element) && /\p{L}/u.test(term) ? codeTermsOf(element.markup?.words ?? '') : [];
  // Two letters begin too many words to count alone.
  const minLength = head.some((other) => other !== term && code.includes(other)) ? 2 : 3;
  const isShortened = (word: string): boolean =>
    !hasLabel(element) &&
    term.length > 2 &&
    (word.endsWith(term) || (word.length >= minLength && term.startsWith(word)));
  const at = head.indexOf(term);
  const joined = [`${head[at - 1]}${term}`, `${term}${head[at + 1]}`];
  return code.some((word) => isSynonym(word, term) || isShortened(word) || joined.includes(word));
}
