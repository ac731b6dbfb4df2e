// A finding's `replay_steps` in the JSON report.
import { reportedAction } from '../compat/report-action.js';
import { type ActionStep, type Check, isActionStep } from '../ledger/receipts.js';
import type { Finding, RunRecord, Step } from '../ledger/records.js';
import { needsInput } from '../secrets/inputs.js';
import { isDescribedByCheck } from './finding-view.js';

type Action = ActionStep['action'];

/** The tools that do an action, on the web and on the desktop. One without a tool goes by its kind. */
const TOOLS: Partial<Record<Action['kind'], [web: string | undefined, desktop?: string]>> = {
  back: ['go_back'],
  click: ['click_what', 'screen_click_what'],
  click_at: ['click_at', 'screen_click_at'],
  close_tab: ['tabs_close'],
  device: ['emulate_device'],
  drag: ['drag_at', 'screen_drag'],
  drag_onto: ['drag_what'],
  drop: ['drop_file'],
  form: ['test_form'],
  hover: ['hover_what'],
  hover_at: ['hover_at', 'screen_hover_at'],
  keys: ['press_key', 'screen_press_key'],
  media: ['emulate_media'],
  paste: ['paste_into'],
  relaunch: [undefined, 'screen_launch'],
  scroll: [undefined, 'screen_scroll'],
  select: ['select_into'],
  switch_tab: ['tabs_switch'],
  type: ['type_into', 'screen_type_into'],
  type_at: ['type_at', 'screen_type_at'],
  upload: ['upload_file'],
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
    const tool = TOOLS[action.kind]?.[run.surface === 'web' ? 0 : 1] ?? action.kind;
    const given = action.kind === 'relaunch' ? { ...action.command } : { ...action };
    return { ...replayStep({ tool, action, arguments: given }, run), action: reportedAction(action, run) };
  });
}
