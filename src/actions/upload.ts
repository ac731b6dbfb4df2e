import { resolve } from 'node:path';
import { phrase } from '../steps/syntax.js';
import { listOf } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { named } from './shared/fields.js';

export const upload = defineAction({
  about: 'Gives files to the control that asks for them.',
  fields: { into: phrase, files: listOf(phrase, 50) },
  fromFields: ({ into, files }) => ({ target: into, paths: files }),
  toFields: ({ target, paths }) => ({ into: target, files: paths }),
  withAbsolutePaths: ({ paths }) => ({ paths: paths.map((path) => resolve(path)) }),
  opensDialogs: true,
  words: ({ target }) => `upload ${named(target)}`,
});
