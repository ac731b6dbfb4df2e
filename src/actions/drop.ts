import { resolve } from 'node:path';
import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { named } from './shared/fields.js';

export const drop = defineAction({
  about: 'Drops a file on an element.',
  fields: { onto: phrase, file: phrase },
  fromFields: ({ onto, file }) => ({ target: onto, path: file }),
  toFields: ({ target, path }) => ({ onto: target, file: path }),
  withAbsolutePaths: ({ path }) => ({ path: resolve(path) }),
  opensDialogs: true,
  words: ({ target }) => `drop ${named(target)}`,
});
