// A finding's `replay_steps` in the JSON report.

import { reportedAction } from '../compat/report-action.js';
import { ACTION_TOOLS } from '../ledger/action-tools.js';
import { type ActionStep, type Check, isActionStep } from '../ledger/receipts.js';
import type { Finding, RunRecord, Step } from '../ledger/records.js';
import { needsInput } from '../secrets/inputs.js';
import { isDescribedByCheck } from './finding-view.js';

type Action = ActionStep['action'];

/** Names only a tool that takes the step as it is. An action without one goes by its kind. */
const TOOLS: typeof ACTION_TOOLS = {
  ...ACTION_TOOLS,
  relaunch: { screen: 'screen_launch' },
  scroll: { screen: 'screen_scroll' },
  wait: {},
};

function replayStep(
  { tool, action: stored, arguments: given }: Pick<Step, 'tool' | 'action' | 'arguments'>,
  run: RunRecord,
): object {
  const action = reportedAction(stored, run);
  const description = given.description ?? given.target ?? null;
  if (action && needsInput(action)) return { tool, description, value: null, requires_input: true };
  const input =
    action && 'text' in action ? action.text : action?.kind === 'press' ? action.key : (given.value ?? given.url);
  return { tool, description, value: input ?? null };
}

function actionsOf({ start, steps }: Check): Action[] {
  const first: Action | undefined =
    start && ('url' in start ? { kind: 'navigate', url: start.url } : { kind: 'relaunch', command: start });
  return [...(first ? [first] : []), ...steps.filter(isActionStep).map(({ action }) => action)];
}

export function replaySteps(finding: Finding, trail: Step[], run: RunRecord): object[] {
  if (!finding.check || !isDescribedByCheck(finding))
    return finding.trail.flatMap((number) => trail[number - 1] ?? []).map((step) => replayStep(step, run));
  return actionsOf(finding.check).map((action) => {
    const tool = TOOLS[action.kind][run.surface === 'web' ? 'web' : 'screen'] ?? action.kind;
    const given = action.kind === 'relaunch' ? { ...action.command } : { ...action };
    return { ...replayStep({ tool, action, arguments: given }, run), action: reportedAction(action, run) };
  });
}
