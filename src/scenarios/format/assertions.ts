// The steps that decide whether a scenario passes.
import { z } from 'zod';
import { kindsOf, Malformed, phrase, type StepKind } from '../../steps/syntax.js';
import { asText, choice, decimal, whole, yesOrNo } from '../../system/lenient.js';
import { STATES, type State } from '../../tree/element.js';
import { KINDS, type Role } from '../../tree/roles.js';
import { fold } from '../../tree/text.js';
import { ANYWHERE, WITH_ELEMENTS } from '../../verify/steps.js';
import { plainKey } from './yaml-file.js';

export type Assertion = { withinS: number } & (
  | { kind: 'text_visible' | 'text_absent'; text: string; anchor?: string; inFields?: boolean }
  | { kind: 'element_exists' | 'element_absent'; name: string; roles?: readonly Role[]; state?: State; anchor?: string }
  | { kind: 'value'; of: string; wanted: string; isWhole: boolean }
  | { kind: 'screenshot'; name: string; tolerance: number }
  | { kind: 'exit_code'; code: number }
  | { kind: 'still_running' }
);
export type AssertionOf<Kind extends Assertion['kind']> = Assertion & { kind: Kind };

// Windows' names for the kinds, where they differ.
const CONTROL_TYPES: Record<string, string> = {
  edit: 'field',
  hyperlink: 'link',
  'tab item': 'tab',
  'tree item': 'item',
  'data item': 'item',
};

const assertion = kindsOf<Assertion>();
const within = decimal(0, 600).default(5);
const seen = phrase.refine((text) => fold(text) !== '', 'must hold something that shows');
const anchor = seen.optional();

function rolesOf(controlType: string): readonly Role[] {
  const words = plainKey(controlType.replace(/^AX/, '')).replaceAll('_', ' ');
  const [, roles] =
    [...KINDS].find(([kind]) => kind.replace(/ /g, '') === (CONTROL_TYPES[words] ?? words).replace(/ /g, '')) ?? [];
  if (roles) return roles;
  throw new Malformed('is no kind of element. Give one such as button, checkbox, field, link, menu item or tab', [
    'control_type',
  ]);
}

const textual = { on: ANYWHERE, short: 'text' };
const text = { text: seen, in_fields: yesOrNo.optional(), within };
const elemental = { on: WITH_ELEMENTS, short: 'name' };
const element = { name: phrase, control_type: phrase.optional(), state: choice(STATES).optional(), within };

export const ASSERTIONS: Record<string, StepKind<Assertion>> = {
  text_visible: assertion({
    ...textual,
    about: 'The text shows, as whole words.',
    fields: text,
    make: ({ text, in_fields, within }) => ({ kind: 'text_visible', text, inFields: in_fields, withinS: within }),
  }),
  text_absent: assertion({
    ...textual,
    about: 'The text does not show. An anchor is a text that proves this to be the right view.',
    fields: { ...text, anchor },
    make: ({ in_fields, within, ...texts }) => ({
      kind: 'text_absent',
      ...texts,
      inFields: in_fields,
      withinS: within,
    }),
  }),
  element_exists: assertion({
    ...elemental,
    about: 'An element has this whole label.',
    fields: element,
    make: ({ control_type, within, ...rest }) => ({
      kind: 'element_exists',
      ...rest,
      roles: control_type ? rolesOf(control_type) : undefined,
      withinS: within,
    }),
  }),
  element_absent: assertion({
    ...elemental,
    about: 'No element has this whole label.',
    fields: { ...element, anchor },
    make: ({ control_type, within, ...rest }) => ({
      kind: 'element_absent',
      ...rest,
      roles: control_type ? rolesOf(control_type) : undefined,
      withinS: within,
    }),
  }),
  value: assertion({
    about: 'A field, dropdown or cell holds exactly this, or contains it.',
    on: WITH_ELEMENTS,
    fields: { of: phrase, is: asText(z.string()).optional(), contains: asText(z.string().min(1)).optional(), within },
    make({ of, is, contains, within }) {
      if ((is === undefined) === (contains === undefined))
        throw new Malformed('takes either is or contains. For an empty field write is: ""');
      return { kind: 'value', of, wanted: is ?? contains ?? '', isWhole: is !== undefined, withinS: within };
    },
  }),
  screenshot: assertion({
    about: 'The app looks like the baseline of this name. The tolerance is in percent of its pixels.',
    on: ANYWHERE,
    short: 'name',
    fields: {
      name: z
        .string()
        .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_ .-]{0,79}$/u, 'must be a name of letters, digits, spaces, dots and dashes'),
      tolerance: decimal(0, 100).default(0),
      within,
    },
    make: ({ name, tolerance, within }) => ({
      kind: 'screenshot',
      name: name.replace(/\.png$/i, ''),
      tolerance,
      withinS: within,
    }),
  }),
  exit_code: assertion({
    about: 'The program ends with this code.',
    on: ['terminal'],
    short: 'code',
    fields: { code: whole(0, 255), within },
    make: ({ code, within }) => ({ kind: 'exit_code', code, withinS: within }),
  }),
  still_running: assertion({
    about: 'The app neither ends nor hangs for some seconds.',
    on: ANYWHERE,
    fields: { seconds: decimal(0, 600).default(3) },
    make: ({ seconds }) => ({ kind: 'still_running', withinS: seconds }),
  }),
};
