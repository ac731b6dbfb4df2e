import { resolve } from 'node:path';
import { lookup } from 'mrmime';
import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { named, quoted } from './shared/fields.js';

const DROP_HELPER = `async function dropFile(zone: Locator, path: string, type: string): Promise<void> {
  const file = { name: path.replace(/.*[\\\\/]/, ''), type, base64: readFileSync(path, 'base64') };
  await zone.scrollIntoViewIfNeeded();
  const isAccepted = await zone.evaluate((element, { name, type, base64 }) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const [clientX, clientY, dataTransfer] = [x + width / 2, y + height / 2, new DataTransfer()];
    const hit = document.elementFromPoint(clientX, clientY);
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
    const fire = (kind: string): boolean => (hit && element.contains(hit) ? hit : element).dispatchEvent(
      new DragEvent(kind, { dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true }));
    fire('dragenter');
    const accepts = !fire('dragover');
    fire(accepts ? 'drop' : 'dragleave');
    return accepts;
  }, file);
  expect(isAccepted, 'It does not accept a dropped file.').toBe(true);
}
`;

export const drop = defineAction({
  about: 'Drops a file on an element.',
  effect: 'edit',
  fields: { onto: phrase, file: phrase },
  fromFields: ({ onto, file }) => ({ target: onto, path: file }),
  toFields: ({ target, path }) => ({ onto: target, file: path }),
  withAbsolutePaths: ({ path }) => ({ path: resolve(path) }),
  opensDialogs: true,
  words: ({ target, path }) => `drop ${quoted(path)} on ${named(target)}`,
  playwright({ target, path }, writer) {
    writer.use(DROP_HELPER);
    const [file, type] = [path, lookup(path) ?? ''].map((text) => JSON.stringify(text));
    return [`await dropFile(${writer.locator(target)}, ${file}, ${type});`];
  },
});
