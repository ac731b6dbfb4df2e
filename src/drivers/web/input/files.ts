import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { lookup } from 'mrmime';
import type { ActionOf } from '../../../actions/index.js';
import { describe, title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import { approvedFile } from '../../../system/file-roots.js';
import type { UiElement } from '../../../tree/element.js';
import { plural, quote } from '../../../tree/text.js';
import { rejectedAs } from '../failures.js';
import type { WebActionContext } from './context.js';
import { reach } from './locate.js';
import { press } from './pointer.js';

const CHOOSER_TIMEOUT_MS = 2000;
const MAX_DROP_BYTES = 20_000_000;

const mayAskForFile = ({ role }: UiElement): boolean => ['button', 'toggle button', 'clickable'].includes(role);

/** Clicks whatever asks for a file, be it the input itself or a button that stands in for a hidden one. */
export async function upload(context: WebActionContext, { target, paths }: ActionOf<'upload'>): Promise<string> {
  const files = paths.map((path) => approvedFile(path, context.browsing.settings));
  const { tab } = context;
  tab.chooser = undefined;
  const description = await press(context, target, { likely: mayAskForFile });
  const chooser = await context.deadline.poll(CHOOSER_TIMEOUT_MS, 10, async () => tab.chooser);
  if (!chooser)
    throw new ArgusError(
      'not_actionable',
      `${description} did not ask for a file.`,
      'Name the control that does. For a drop zone, the advanced profile has drop_file.',
    );
  await context
    .send('file chooser', 'chose the files', () => chooser.setFiles(files))
    .catch(rejectedAs('Give one file at a time.'));
  await context.settle();
  return `Gave ${plural(files.length, 'file')} to ${description}`;
}

export async function drop(context: WebActionContext, { target, path }: ActionOf<'drop'>): Promise<string> {
  const file = approvedFile(path, context.browsing.settings);
  if (statSync(file).size > MAX_DROP_BYTES)
    throw new ArgusError(
      'invalid_argument',
      `A dropped file may have ${MAX_DROP_BYTES / 1e6} MB.`,
      'Use upload_file for a larger one.',
    );
  const { element, id, host, locator } = await reach(context, target, { guesses: 'mild' });
  context.observer.recorded?.({ verb: 'aim', locator });
  const description = describe(context.now, element);
  const content = { name: basename(path), type: lookup(path) ?? '', base64: readFileSync(file).toString('base64') };
  if (!(await context.ask(host, 'drop', id, content)))
    throw new ArgusError(
      'not_actionable',
      `The ${title(element)} does not accept a dropped file.`,
      'Name the drop zone, or use upload_file.',
    );
  context.methods.add('drop event');
  context.done.push('dropped the file');
  await context.settle();
  return `Dropped ${quote(content.name)} on ${description}`;
}
