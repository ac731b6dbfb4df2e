import type { Ledger } from '../ledger/ledger.js';
import type { RunRecord } from '../ledger/records.js';
import { allRuns, type Run } from '../ledger/run.js';
import { ArgusError } from '../system/errors.js';
import { quote } from '../tree/text.js';

export const LAST_RUN = 'last';

/** The run to go on with. Its contract stands: a call may repeat it or leave it out, but not change it. */
export function runToResume(ledger: Ledger, id: string, asked: RunRecord): Run {
  const runs = allRuns(ledger);
  const isOfTarget = ({ contract }: Run): boolean =>
    contract.surface === asked.surface && contract.app.id === asked.app.id;
  const unfinished = runs.filter((run) => isOfTarget(run) && !run.all('owner')[0]?.ended_at && !run.isOpenElsewhere);
  const run = id === LAST_RUN ? unfinished.at(-1) : runs.find((candidate) => candidate.id === id);
  if (!run) {
    const cause =
      id === LAST_RUN
        ? `No run on ${quote(asked.app.name)} was left unfinished in ${ledger.folder}.`
        : `There is no run ${quote(id)} in ${ledger.folder}.`;
    throw new ArgusError(
      'no_match',
      cause,
      unfinished.length > 0
        ? `These are unfinished: ${unfinished
            .slice(-5)
            .map((other) => other.id)
            .join(', ')}.`
        : 'Start without `resume`.',
    );
  }
  if (run.isOpenElsewhere)
    throw new ArgusError(
      'not_actionable',
      `The run ${run.id} is open in another server (pid ${run.all('owner')[0]?.pid}).`,
      'End it there first.',
    );
  const { contract } = run;
  const isGiven = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : !!value);
  const differs = (name: keyof RunRecord): boolean => JSON.stringify(asked[name]) !== JSON.stringify(contract[name]);
  const changed = [
    ...(isOfTarget(run) ? [] : ['target']),
    ...(['goals', 'constraints', 'time_budget_minutes', 'build', 'max_actions'] as const).filter(
      (name) => isGiven(asked[name]) && differs(name),
    ),
    ...(contract.allowed_origins && differs('allowed_origins') ? ['ARGUS_ALLOWED_ORIGINS'] : []),
  ];
  if (changed.length === 0) return run;
  throw new ArgusError(
    'invalid_argument',
    `The run ${run.id}, on ${quote(contract.app.name)}, was started with another ${changed.join(', ')}. A run's contract cannot change.`,
    'Leave that out, or start a new run.',
  );
}
