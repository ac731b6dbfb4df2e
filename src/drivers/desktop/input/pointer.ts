import type { ActionOf } from '../../../actions/index.js';
import { DRAG_HOLD_MS } from '../../../actions/shared/fields.js';
import { describe, title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import { clip, quote, tidy } from '../../../tree/text.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import { aim, visiblePart } from './aim.js';
import type { DesktopActionContext } from './context.js';
import { locate } from './locate.js';

const TOOLTIP_TIMEOUT_MS = 1200;
const MAX_TOOLTIP_LENGTH = 300;
const DRAG_DURATION_MS = 400;

export async function hover(context: DesktopActionContext, { target }: ActionOf<'hover'>): Promise<string> {
  const element = await locate(context, target, { allowDisabled: true });
  const description = describe(context.now, element);
  const { at } = await aim(context, element);
  context.pointerOn = element.id;
  await context.send('move', { at }, `pointed at the ${title(element)}`);
  const hasTooltip = ({ screenWindows }: DesktopSnapshot): boolean =>
    screenWindows.some(({ kind }) => kind === 'tooltip');
  if (hasTooltip(await context.settle(hasTooltip, TOOLTIP_TIMEOUT_MS))) {
    const node = context.now.nodes.get(element.id);
    const text = tidy(node?.description || node?.help || '');
    context.notes.push(`A tooltip shows${text ? `: ${quote(clip(text, MAX_TOOLTIP_LENGTH))}` : ''}.`);
  }
  return `Moved the pointer to ${description}`;
}

export async function dragOnto(context: DesktopActionContext, action: ActionOf<'drag_onto'>): Promise<string> {
  const { target, onto, holdMs = DRAG_HOLD_MS } = action;
  const wanted = await locate(context, onto, { allowDisabled: true });
  const source = await locate(context, target);
  const goal = context.now.elements.find(({ id, name }) => id === wanted.id && name === wanted.name);
  if (!goal || !visiblePart(context.now, goal)) {
    const cause = `The ${title(source)} and the ${title(wanted)} are not in view together.`;
    throw new ArgusError('not_actionable', cause, 'Make the window larger with a resize step, or drag in stages.');
  }
  if (goal === source)
    throw new ArgusError('invalid_argument', `Both ends are the ${title(source)}.`, 'Describe two elements.');
  const summary = `Dragged ${describe(context.now, source)} onto ${describe(context.now, goal)}`;
  const { at: to } = await aim(context, goal);
  const { at } = await aim(context, source);
  context.pointerOn = goal.id;
  await context.send(
    'drag',
    { at, to, duration_ms: DRAG_DURATION_MS, hold_ms: holdMs },
    `dragged the ${title(source)}`,
  );
  await context.settle();
  return summary;
}
