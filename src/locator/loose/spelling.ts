// How the page spells the words of a description.
import { addTo, type Snapshot, type UiElement } from '../../tree/element.js';
import { words } from '../../tree/text.js';
import { wordsOf } from '../fields.js';
import { contentOf, termsOf } from './terms.js';

const MAX_LABEL_LENGTH = 60;

const spaced = (parts: string[]): string => ` ${parts.join(' ')} `;

/** "Time zone" as "timezone", where the page has only that. */
export function withJoinedWords({ elements }: Snapshot, description: string): string {
  const names = elements.flatMap(({ name }) => (name && name.length <= MAX_LABEL_LENGTH ? spaced(termsOf(name)) : []));
  const isOnPage = (text: string): boolean => {
    const wanted = spaced(termsOf(text));
    return names.some((name) => name.includes(wanted));
  };
  return description.replace(/(?<!\S)(\p{L}{2,}) (?=(\p{L}{3,})(?!\S))/gu, (whole, first: string, second: string) =>
    isOnPage(first + second) && !isOnPage(`${first} ${second}`) ? first : whole,
  );
}

/** "Charts" does not mean "Chart" on a page that has both. This leaves out the elements that have the other form. */
export function withoutOtherForms(snapshot: Snapshot, description: string): Snapshot {
  const [given, terms] = [spaced(wordsOf(description)), contentOf(description)];
  const forms = new Map<string, UiElement[]>();
  for (const element of snapshot.elements) {
    const own = element.name.length <= description.length + 2 ? contentOf(element.name) : [];
    if (own.length > 0 && own.every((term) => terms.includes(term))) addTo(forms, own.join(' '), element);
  }
  const isSpelt = ({ name }: UiElement): boolean => given.includes(spaced(wordsOf(name)));
  const isOtherNumber = (one: UiElement, spelt: UiElement): boolean =>
    !isSpelt(one) && words(one.name).length === words(spelt.name).length;
  const others = new Set(
    [...forms.values()].flatMap((group) => {
      const spelt = group.find(isSpelt);
      return spelt ? group.filter((one) => isOtherNumber(one, spelt)) : [];
    }),
  );
  return others.size === 0 ? snapshot : { ...snapshot, elements: snapshot.elements.filter((one) => !others.has(one)) };
}
