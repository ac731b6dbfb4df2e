// Other ways in which people name a field, once no label has matched.
import { mentionsSecret } from '../secrets/classifier.js';
import { ancestors, type UiElement } from '../tree/element.js';
import { categoryOf } from '../tree/roles.js';
import { normalize, words } from '../tree/text.js';

const LINKING_WORDS = ['by', 'of', 'the'];
const MIN_STEM_LENGTH = 5;
const MIN_MENTION_RATIO = 4;

export const wordsOf = (text: string): string[] => words(text).filter((word) => /[\p{L}\p{N}]/u.test(word));

const isSame = (word: string, other = ''): boolean =>
  word === other ||
  (Math.min(word.length, other.length) >= MIN_STEM_LENGTH && (word.startsWith(other) || other.startsWith(word)));

/** Of fields that match in part, the one whose label begins with the words beats those that mention them in a long text. */
export function withoutMentions(fields: UiElement[], label: string): UiElement[] {
  const given = wordsOf(label);
  const begins = ({ name }: UiElement): boolean => given.every((word, at) => wordsOf(name)[at] === word);
  const isMention = (field: UiElement): boolean =>
    !begins(field) && wordsOf(field.name).length > given.length * MIN_MENTION_RATIO;
  const isAllFields = given.length > 1 && fields.every(({ role }) => categoryOf(role) === 'edit');
  return isAllFields && fields.some(begins) ? fields.filter((field) => !isMention(field)) : fields;
}

/** Such as "Password hint" or "Email for password reset", which would show a password that is typed into it. */
export function onlyMentionsPassword({ role, name }: UiElement): boolean {
  const own = wordsOf(name.replace(/\(.*\)/, ''));
  const isOne = own.at(-1) === 'password' && !own.some((word) => ['and', 'or', 'for'].includes(word));
  return categoryOf(role) === 'edit' && role !== 'password field' && wordsOf(name).includes('password') && !isOne;
}

/** As "password field for Mail" and "field for the password" do, and "field near Reset password" does not. */
export const asksForPassword = (description: string): boolean =>
  /^(?:the )?password\b|\bfor (?:the |my |your )?password$/i.test(description.trim());

/** The description asks for a secret's field, and this is an ordinary one that would show it. */
export const showsSecret = ({ role, name, aliases }: UiElement, description: string): boolean =>
  categoryOf(role) === 'edit' &&
  role !== 'password field' &&
  mentionsSecret(description) &&
  ![name, ...aliases].some(mentionsSecret);

export const mentionsSearch = ({ name, aliases, isSearch }: UiElement): boolean =>
  !!isSearch || [name, ...aliases].flatMap(words).some((word) => ['search', 'find', 'filter'].includes(word));

/** By what is in it. */
export const holdsText = ({ role, value }: UiElement, label: string): boolean =>
  categoryOf(role) === 'edit' && !!value && normalize(value) === normalize(label);

/** "Confirm password" for the field "Password confirmation": the same words in another order, or with longer endings. */
export function isReworded({ role, name }: UiElement, label: string): boolean {
  if (categoryOf(role) !== 'edit' && role !== 'dropdown') return false;
  const [own = [], given = []] = [name, label].map((text) =>
    wordsOf(text)
      .filter((word) => !LINKING_WORDS.includes(word))
      .sort(),
  );
  return own.length > 1 && own.length === given.length && own.every((word, at) => isSame(word, given[at]));
}

/** A field without a label, by words of its markup and its group. With `hasKind`, one that has no name goes by its group's. */
export function isUnlabelled(field: UiElement, label: string, hasKind: boolean): boolean {
  const { role, name, keywords, states } = field;
  if (keywords === undefined || (categoryOf(role) !== 'edit' && role !== 'dropdown')) return false;
  const group = ancestors(field).find((one) => one.name && one.parent)?.name ?? '';
  const hasOwnName = !wordsOf(name).every((word) => !/\p{L}/u.test(word) || wordsOf(keywords).includes(word));
  if (hasKind && !hasOwnName && !states.has('disabled') && normalize(group) === normalize(label)) return true;
  const [own, given] = [wordsOf(`${name} ${keywords}`), wordsOf(label)];
  const isIn = (all: string[]) => (word: string) => all.some((other) => isSame(word, other));
  // Code says `op` and `val`. Such a short word counts only beside the group's name.
  const isOwn = (word: string): boolean =>
    isIn(own)(word) ||
    (given.some(isIn(wordsOf(group))) && own.some((short) => short.length > 1 && word.startsWith(short)));
  return given.length > 1 && given.some(isOwn) && given.every((word) => isOwn(word) || isIn(wordsOf(group))(word));
}
