import { diff, diffLines } from '../outline/diff.js';
import type { ArgusError } from '../system/errors.js';
import type { Snapshot } from '../tree/element.js';

const CHANGES_BUDGET = 3000;

interface Underway {
  done: string[];
  before: Snapshot;
  settle(): Promise<Snapshot>;
}

/** Adds to a failure the input that had gone out. Where its outcome is unknown, what changed is the only witness. */
export async function afterFailure(error: ArgusError, action: Underway): Promise<ArgusError> {
  const story = action.done.join(', then ');
  const told = story ? error.adding(`Before that, Argus had ${story}.`, { delivered: story }) : error;
  const after = error.code === 'outcome_unknown' && (await action.settle().catch(() => undefined));
  if (!after) return told;
  const { lines } = diffLines(after, diff(action.before, after), CHANGES_BUDGET);
  return told.adding(lines.length > 0 ? ['Changes since then:', ...lines].join('\n') : 'Nothing has changed so far.', {
    changes: lines,
  });
}
