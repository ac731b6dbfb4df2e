import { resolve } from 'node:path';
import { phrase } from '../steps/syntax.js';
import { listOf } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { named, quoted } from './shared/fields.js';

const UPLOAD_HELPER = `/** Clicks whatever asks for the files, which need not be the input itself. */
async function upload(control: Locator, paths: string[]): Promise<void> {
  const [chooser] = await Promise.all([control.page().waitForEvent('filechooser'), control.click()]);
  await chooser.setFiles(paths);
}
`;

export const upload = defineAction({
  about: 'Gives files to the control that asks for them.',
  effect: 'edit',
  fields: { into: phrase, files: listOf(phrase, 50) },
  fromFields: ({ into, files }) => ({ target: into, paths: files }),
  toFields: ({ target, paths }) => ({ into: target, files: paths }),
  withAbsolutePaths: ({ paths }) => ({ paths: paths.map((path) => resolve(path)) }),
  opensDialogs: true,
  words: ({ target, paths }) => `upload ${paths.map(quoted).join(', ')} with ${named(target)}`,
  playwright({ target, paths }, writer) {
    writer.use(UPLOAD_HELPER);
    return [`await upload(${writer.locator(target)}, ${JSON.stringify(paths)});`];
  },
});
