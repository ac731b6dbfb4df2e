// "Charts" does not mean "Chart" on a page that has both.
import { addTo, type Snapshot, type UiElement } from '../../tree/element.js';
import { words } from '../../tree/text.js';
import { contentOf } from './terms.js';

const spaced = (text: string): string =>
  ` ${words(text)
    .filter((word) => /[\p{L}\p{N}]/u.test(word))
    .join(' ')} `;

/** The snapshot without the elements whose name is another form of one that the description spells out. */
export function withoutOtherForms(snapshot: Snapshot, description: string): Snapshot {
  const [given, terms] = [spaced(description), contentOf(description)];
  const forms = new Map<string, UiElement[]>();
  for (const element of snapshot.elements) {
    const own = element.name.length <= description.length + 2 ? contentOf(element.name) : [];
    if (own.length > 0 && own.every((term) => terms.includes(term))) addTo(forms, own.join(' '), element);
  }
  const isSpelt = ({ name }: UiElement): boolean => given.includes(spaced(name));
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
