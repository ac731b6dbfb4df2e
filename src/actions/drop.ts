import { resolve } from 'node:path';
import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { named, quoted } from './shared/fields.js';

export const drop = defineAction({
  about: 'Drops a file on an element.',
  effect: 'edit',
  fields: { onto: phrase, file: phrase },
  fromFields: ({ onto, file }) => ({ target: onto, path: file }),
  toFields: ({ target, path }) => ({ onto: target, file: path }),
  withAbsolutePaths: ({ path }) => ({ path: resolve(path) }),
  opensDialogs: true,
  words: ({ target, path }) => `drop ${quoted(path)} on ${named(target)}`,
});
