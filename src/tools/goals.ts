import { coverageOf, isUnfinished } from '../session/coverage.js';
import type { Session } from '../session/session.js';
import { clip, quote } from '../tree/text.js';
import type { Answer } from './tool.js';

const MAX_GOAL_LENGTH = 60;

/** Adds the unfinished goals to an observation, so that an agent that has lost its context still has them. */
export function withGoals(view: Answer, { run }: Session): Answer {
  const { goals } = coverageOf(run);
  if (goals.length === 0) return view;
  const open = goals.filter(isUnfinished).map(({ goal, status }) => ({ goal: clip(goal, MAX_GOAL_LENGTH), status }));
  const named = open.map(({ goal, status }) => quote(goal) + (status === 'in_progress' ? ' (in progress)' : ''));
  const line = `Goals: ${open.length} of ${goals.length} unfinished${open.length > 0 ? `: ${named.join(', ')}` : '.'}`;
  return { ...view, listing: [...(view.listing ?? []), line], data: { ...view.data, unfinished_goals: open } };
}
