import { resolve } from 'node:path';
import { phrase } from '../steps/syntax.js';
import { listOf } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { named, quoted } from './shared/fields.js';

export const upload = defineAction({
  about: 'Gives files to the control that asks for them.',
  effect: 'edit',
  fields: { into: phrase, files: listOf(phrase, 50) },
  fromFields: ({ into, files }) => ({ target: into, paths: files }),
  toFields: ({ target, paths }) => ({ into: target, files: paths }),
  withAbsolutePaths: ({ paths }) => ({ paths: paths.map((path) => resolve(path)) }),
  opensDialogs: true,
  words: ({ target, paths }) => `upload ${paths.map(quoted).join(', ')} with ${named(target)}`,
});
