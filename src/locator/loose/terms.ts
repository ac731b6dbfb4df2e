// Splits descriptions and labels into terms that can be compared in any order. The word lists are English.
import { normalize, setOf } from '../../tree/text.js';

// Spelt in several ways, or a kind of element in two words.
const COMPOUNDS: [RegExp, string][] = [
  [/\b(?:log|sign)[ -]?(?:in|on)\b/g, 'login'],
  [/\b(?:log|sign)[ -]?(?:out|off)\b/g, 'logout'],
  [/\bsign[ -]up\b/g, 'signup'],
  [/\b(e|re|un|pre|strike)-(?=\p{L})/gu, '$1'],
  [/\bemail address\b/g, 'email'],
  [/\bzip code\b/g, 'zip'],
  [/\bdrop (?:zone|area)\b/g, 'dropzone'],
  [/\b(?:account|user|profile) (?=menu|dropdown)/g, 'usermenu '],
  [/\b(user|file|first|last|nick|host)[ -]name\b/g, '$1name'],
  [/\b(text|check|combo|list)[ -]box\b/g, '$1box'],
  [/\btick[ -]?box\b/g, 'checkbox'],
  [/\bon[/ -]off (?=switch|toggle)/g, ''],
  [/\b(next|previous|prev) (?:page|month)\b/g, '$1'],
  [/\btext[ -]area\b/g, 'textarea'],
  [/\b(drop|pull)[ -]down\b/g, 'dropdown'],
  [/\bpop-up\b/g, 'popup'],
  [/\b(tool|side|menu|status|nav|tab)[ -]bar\b/g, '$1bar'],
  [/\b(?:context|right[ -]click) menu\b/g, 'contextmenu'],
  [/\bmenu (?:item|entry|option)\b/g, 'menuitem'],
  [/\bin the (?:table head(?:er|ing)|header row)\b/g, 'in the headerrow'],
  [/\b(?:column|table) head(?:er|ing)\b/g, 'columnheader'],
  [/^(?:the )?from (?=date|time)/g, 'start '],
  [/^(?:the )?to (?=date|time)/g, 'end '],
  [/\b(left|right|up|down)[ -](?:arrow|chevron)\b/g, '$1arrow'],
  [/\bday (?=\d{1,2}\b)/g, ''],
  [/\bdate ?picker\b/g, 'calendar'],
  [/\bchain[ -]link\b/g, 'chain'],
  [/\b(?:select|check|toggle)(?:(?: all)? ?\/ ?(?:un|de)\w+)?[ -]all\b/g, 'selectall'],
  [/\breset (?=(?:the )?(?:search|filter))/g, 'clear '],
  [/\(\+\)/g, ' + '],
  [/\b(left|right)(?:[ -]hand)? (?:menu|nav|navigation)\b/g, '$1 sidebar'],
  [/\bonce (?:again|more)\b/g, 'again'],
  [/\btable of contents\b/g, 'toc'],
  [/\bmagnifying glass\b/g, 'magnifier'],
  [/\b(?:question mark)\b/g, '?'],
  [/\b(?:three|3)[ -](?:vertical |horizontal )?dots?\b|\.\.\./g, ' dots '],
  [/\b(?:three|3)[ -](?:horizontal )?(?:lines|bars)\b/g, 'hamburger'],
  [/\b(?:trash|garbage) ?(?:can|bin)\b/g, 'trash'],
  [/\b(?:next|closest|adjacent) to\b/g, 'near'],
  [/\b(left|right|top|bottom)(?:most|[ -]hand)\b/g, '$1'],
];

// An address or a file name is one term. A symbol counts only where it stands alone.
const TERM =
  /[\p{L}\p{M}\p{N}]+(?:[.@:'][\p{L}\p{M}\p{N}]+)*|(?<!\S)[^\p{L}\p{N}\s'(),.:;|&*·•\-/]{1,2}(?!\S)|\p{Sc}/gu;

/** They carry no meaning of their own, in a description or in a label. */
export const FILLERS = setOf(
  'the a an this that these my your our its of for in on at to from with by into as is are be and or please here click',
);

const SYNONYMS = [
  'add create new',
  'delete del remove',
  'setting preference pref option configuration config',
  'previous prev',
  'search find',
  'confirm confirmation again repeat retype reenter verify',
  'maximum max',
  'minimum min',
  'number num',
  'information info',
  'refresh reload',
  'if when',
  'breadcrumb crumb',
  'back return',
  'lastname surname',
  'admin administration',
  'navigation nav',
].map((group) => group.split(' '));
const CANONICAL = new Map(SYNONYMS.flatMap((group) => group.map((word) => [word, group[0]] as const)));

const singular = (word: string): string =>
  /^[a-z]{4,}$/.test(word)
    ? word
        .replace(/ies$/, 'y')
        .replace(/(?<=ss|x|ch|sh|[it]us|ias)es$/, '')
        .replace(/(?<!s|u|i|ia|new)s$/, '')
    : word;

// As in "loginShell", and not in "iPhone" or "GitHub".
const CAMEL_CASE = /(?<=\b[a-z]{3,})(?=[A-Z][a-z])/g;

export const joinCompounds = (text: string): string =>
  COMPOUNDS.reduce(
    (result, [pattern, term]) => result.replace(pattern, term),
    /\p{L}/u.test(text) ? normalize(text.replace(CAMEL_CASE, ' ')) : text,
  );

export const termsOf = (text: string): string[] =>
  (joinCompounds(text).replace(/'s\b/g, '').match(TERM) ?? []).map(singular);

/** At the end of a label they change its meaning, as in "Save as" and "Open with". */
export const PARTICLES = setOf('as with to in on from by');

export const contentOf = (text: string): string[] =>
  termsOf(text).filter(
    (term, at, all) =>
      !FILLERS.has(term) || ((at > 0 || term === 'on') && at === all.length - 1 && PARTICLES.has(term)),
  );

/** Without a unit, a hint or a state in brackets. */
export const withoutRemark = (label: string): string => label.replace(/\s*\([^()]*\)(?=:?$)/, '');

/** The words in ids, classes and addresses. */
export const codeTermsOf = (code: string): string[] =>
  (code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').match(/[a-z]+/gi) ?? []).map((word) => singular(word.toLowerCase()));

/** "Sorting" for "sort", "logging" for "log". */
const isIngForm = (form: string, verb: string): boolean =>
  verb.length > 2 &&
  !CANONICAL.has(form) &&
  form.endsWith('ing') &&
  [verb, verb + verb.at(-1), verb.replace(/e$/, '')].includes(form.slice(0, -3));

export const isSynonym = (a: string, b: string): boolean =>
  (CANONICAL.get(a) ?? a) === (CANONICAL.get(b) ?? b) || isIngForm(a, b) || isIngForm(b, a);

/** Also as a part of an address or a file name. */
export const hasTerm = (terms: readonly string[], term: string): boolean =>
  terms.some((own) => isSynonym(own, term) || (own.includes(term) && own.split(/[.@:]/).includes(term)));
