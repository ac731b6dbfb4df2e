import { z } from 'zod';
import { quoted } from '../actions/shared/fields.js';
import { title } from '../locator/describe.js';
import { resolve } from '../locator/resolve.js';
import { findTarget } from '../locator/target.js';
import { Malformed } from '../steps/parse.js';
import { phrase } from '../steps/syntax.js';
import { asText } from '../system/lenient.js';
import type { Snapshot, UiElement } from '../tree/element.js';
import { categoryOf } from '../tree/roles.js';
import { clip, quote } from '../tree/text.js';
import { defineAssertion, failed, inconclusive, PASSED, waitUntil, within } from './shared/definition.js';

const OPTIONS = { wholeLabel: true, allowDisabled: true };

const comparable = (text: string): string => text.normalize('NFC').replace(/\r\n?/g, '\n').replace(/\n$/, '');
const heldBy = ({ value, role }: UiElement): string | undefined =>
  value ?? (categoryOf(role) === 'edit' ? '' : undefined);

export const value = defineAssertion({
  about: 'A field, dropdown or cell holds exactly this, or contains it.',
  needs: 'elements',
  fields: { of: phrase, is: asText(z.string()).optional(), contains: asText(z.string().min(1)).optional(), within },
  fromFields(fields) {
    if ((fields.is === undefined) !== (fields.contains === undefined)) return fields;
    throw new Malformed('takes either is or contains. For an empty field write is: ""');
  },
  words: ({ of, is, contains }) => `of ${quoted(of)} ${contains ? 'contains' : 'is'} ${quoted(contains ?? is ?? '')}`,
  async evaluate({ of, is = '', contains, within }, context) {
    const matches = (snapshot: Snapshot): boolean => {
      const [element, other] = resolve(snapshot, of, OPTIONS);
      const held = element && !other && element.role !== 'password field' ? heldBy(element) : undefined;
      if (held === undefined) return false;
      return contains
        ? comparable(held).includes(comparable(contains))
        : !element?.valueCut && comparable(held) === comparable(is);
    };
    const snapshot = await waitUntil(context, within, matches);
    if (matches(snapshot)) return PASSED;
    if (snapshot.gaps[0] && resolve(snapshot, of, OPTIONS).length === 0)
      return inconclusive(`${quote(of)} was not seen, but not all could be read.`);
    const element = findTarget(snapshot, of, OPTIONS);
    if (element.role === 'password field') return inconclusive('A password field is never read.');
    if (element.valueCut) return inconclusive(`The ${title(element)} holds too much to read whole.`);
    const held = heldBy(element);
    if (held !== undefined) return failed(`The ${title(element)} holds ${quote(clip(held, 300))}.`);
    return failed(
      `The ${title(element)} has no value. Check a text with text_visible, and a state with element_exists.`,
    );
  },
});
