// What element_exists and element_absent share.
import { quoted } from '../../actions/shared/fields.js';
import { resolve } from '../../locator/resolve.js';
import { Malformed } from '../../steps/parse.js';
import { type Fields, phrase, plainKey } from '../../steps/syntax.js';
import { choice } from '../../system/lenient.js';
import { type Snapshot, STATES, type UiElement } from '../../tree/element.js';
import { KINDS, type Role } from '../../tree/roles.js';
import { type AssertionContext, within } from './definition.js';
import type { Sought } from './presence.js';

// Windows' names for the kinds, where they differ.
const CONTROL_TYPES: Record<string, string> = {
  edit: 'field',
  hyperlink: 'link',
  tabitem: 'tab',
  treeitem: 'item',
  dataitem: 'item',
};

export const elementFields = {
  name: phrase,
  control_type: phrase.optional(),
  state: choice(STATES).optional(),
  within,
};
export type ElementAssertion = Fields<typeof elementFields> & { anchor?: string };

export const elementAssertion = {
  needs: 'elements',
  short: 'name',
  fromFields(fields: ElementAssertion): ElementAssertion {
    if (!fields.control_type || rolesOf(fields.control_type)) return fields;
    const advice = 'Give one such as button, checkbox, field, link, menu item or tab';
    throw new Malformed(`is no kind of element. ${advice}`, ['control_type']);
  },
  words: ({ name, state }: ElementAssertion): string => `${quoted(name)} ${state ?? ''}`,
} as const;

function rolesOf(controlType: string): readonly Role[] | undefined {
  const word = plainKey(controlType.replace(/^AX/, '')).replaceAll('_', '');
  return [...KINDS].find(([kind]) => kind.replaceAll(' ', '') === (CONTROL_TYPES[word] ?? word))?.[1];
}

export function matching(
  { name, control_type }: ElementAssertion,
  snapshot: Snapshot,
  includeBlocked = false,
): UiElement[] {
  const roles = control_type ? rolesOf(control_type) : undefined;
  return resolve(snapshot, name, {
    wholeLabel: true,
    includeBlocked,
    accept: ({ role }) => roles?.includes(role) ?? true,
  });
}

export const soughtElement = (
  assertion: ElementAssertion,
  { driver }: AssertionContext,
): Required<Omit<Sought, 'anchor'>> => ({
  ...assertion,
  text: assertion.name,
  finds: (snapshot) =>
    matching(assertion, snapshot).some(({ states }) => !assertion.state || states.has(assertion.state)),
  whyUnreachable: () =>
    driver.supports.menuPaths && assertion.name.includes(' > ')
      ? "A closed menu's items cannot be seen. Click the menu, and name the item alone."
      : undefined,
});
