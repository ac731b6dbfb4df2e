import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { named } from './shared/fields.js';

export const drag = defineAction({
  name: 'drag',
  about: 'Drags one element onto another.',
  fields: { from: phrase, to: phrase },
  fromFields: ({ from, to }) => ({ target: from, onto: to }),
  toFields: ({ target, onto }) => ({ from: target, to: onto }),
  opensDialogs: true,
  words: ({ target, onto }) => `drag ${named(target)} onto ${named(onto)}`,
});
