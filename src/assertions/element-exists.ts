import { resolve } from '../locator/resolve.js';
import { line } from '../outline/outline.js';
import { quote } from '../tree/text.js';
import { defineAssertion } from './shared/definition.js';
import { elementAssertion, elementFields, soughtElement } from './shared/element.js';
import { expectPresent } from './shared/presence.js';

export const elementExists = defineAssertion({
  ...elementAssertion,
  about: 'An element has this whole label. `state` is a word of the outline, such as checked.',
  fields: elementFields,
  evaluate: (assertion, context) =>
    expectPresent(context, soughtElement(assertion, context), (snapshot) => {
      const { name, state } = assertion;
      const [similar] = resolve(snapshot, name);
      return `No element matches ${quote(name)}${state ? ` and is ${state}` : ''}.${similar ? ` There is: ${line(snapshot, similar)}` : ''}`;
    }),
});
