// `save_as`: the steps that passed, as a scenario file.
import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Check } from '../../ledger/receipts.js';
import { typedInRun } from '../../ledger/typed.js';
import type { Session } from '../../session/session.js';
import { ArgusError } from '../../system/errors.js';
import { makePrivateFolder, withStorageErrors, writeOrRemove } from '../../system/files.js';
import { plural } from '../../tree/text.js';
import type { Context } from '../tool.js';

export const bareName = z
  .string()
  .trim()
  .regex(
    /^(?!.*\.\.)[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .-]{0,59}$/u,
    'must be a name of up to 60 letters, digits, spaces, dots and dashes, and no path',
  )
  .transform((name) => name.replace(/(?:\.test)?\.ya?ml$/i, ''));

/** Throws if the name is taken, so that no step runs for a file that cannot be written. */
export function freePath({ run }: Session, name: string): string {
  const path = join(run.folder, 'scenarios', `${name}.test.yaml`);
  const isTaken = withStorageErrors('The scenario cannot be written', () => {
    makePrivateFolder(dirname(path));
    return lstatSync(path, { throwIfNoEntry: false });
  });
  if (isTaken)
    throw new ArgusError('invalid_argument', `${path} exists, so no step was run.`, 'Choose another save_as.');
  return path;
}

/** Returns the lines for the reply. `own` of the journey's steps are the caller's. */
export async function save(
  { session: { driver, run }, workspace }: Context<'session'>,
  [name, path]: [name: string, path: string],
  journey: Check,
  own: number,
): Promise<string[]> {
  const { journeyFile } = await import('../../export/finding-scenario.js');
  const { source, inputs } = journeyFile(name, journey, driver.supports, {
    hidden: workspace.settings.hideTypedValues ? typedInRun(run, journey) : undefined,
  });
  withStorageErrors('The scenario cannot be written', () => writeOrRemove(path, source, 'wx'));
  const earlier = journey.steps.length - own;
  return [
    `Saved ${plural(own, 'step')} for \`argus run\`: ${path}`,
    earlier > 0 && `It begins with ${plural(earlier, 'earlier step')} of this session, which they depend on.`,
    inputs.length > 0 && `It reads its secrets from ${inputs.join(', ')}.`,
    journey.setup.length > 0 && `It lacks what ${journey.setup.join(' and ')} prepared, as no step can do that.`,
  ].filter((line) => typeof line === 'string');
}
