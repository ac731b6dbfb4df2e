// Finds the keys and tokens that an app shows as ordinary text, by the words before them.
import { isSecretLabel, looksGenerated, mentionsSecret } from '../secrets/classifier.js';
import type { UiElement } from './element.js';
import { rowOf } from './neighbours.js';
import { categoryOf, isControl } from './roles.js';

// A button to copy the key may stand between it and its label.
const MAX_ELEMENTS_BACK = 4;
const MAX_LABEL_LENGTH = 300;
// A word with a mask or a cut in it is not the key, and neither is a part of an address.
const LONG_WORD = /(?<=^|[\s"'“(])[\w+][\w+/=:.-]{15,500}?(?=["'”).,;]{0,3}(?:\s|$))/g;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
// "Copy your token now. You won't see it again."
const SHOWN_ONCE =
  /\b(?:copy|save|store|keep)\b.*\b(?:now|safe(?:ly)?|secure(?:ly)?)\b|\b(?:shown|see|displayed)\b.*\b(?:again|once)\b/i;

const isText = ({ role, href }: UiElement): boolean => categoryOf(role) !== 'edit' && role !== 'window' && !href;
const isKey = (word: string): boolean => !word.includes('://') && (looksGenerated(word) || UUID.test(word));
const hasWord = (text: string): boolean => /\p{L}{2}/u.test(text);

const announcesSecret = (text: string): boolean =>
  isSecretLabel(text.split(/[.!?] /).at(-1) ?? '') || (mentionsSecret(text) && SHOWN_ONCE.test(text));

/** Its column's name, or else the text before it. */
function labelOf(elements: UiElement[], at: number): string {
  const element = elements[at] as UiElement;
  const column = element.column ?? element.parent?.column;
  if (column) return column;
  const isLabel = (other: UiElement): boolean =>
    !isControl(other.role) && hasWord(other.name) && other.name !== element.name;
  const label = elements.slice(Math.max(0, at - MAX_ELEMENTS_BACK), at).findLast(isLabel);
  return label && rowOf(label) === rowOf(element) ? label.name : '';
}

export const shownSecrets = (elements: UiElement[]): string[] =>
  elements.flatMap((element, at) => {
    if (!/\d/.test(element.name) || !isText(element)) return [];
    return [...element.name.matchAll(LONG_WORD)].flatMap(({ 0: word, index }) => {
      if (!isKey(word)) return [];
      const before = element.name.slice(Math.max(0, index - MAX_LABEL_LENGTH), index);
      return announcesSecret(hasWord(before) ? before : labelOf(elements, at).slice(-MAX_LABEL_LENGTH)) ? word : [];
    });
  });
