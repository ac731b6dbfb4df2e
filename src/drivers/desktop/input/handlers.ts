import { clickVerb, DRAG_HOLD_MS } from '../../../actions/shared/fields.js';
import { formatPoint, type Point } from '../../../tree/geometry.js';
import type { Handlers } from '../../action-context.js';
import type { KeyedSecret } from '../../keyed-secret.js';
import type { Params } from '../protocol/methods.js';
import { click } from './click.js';
import type { DesktopActionContext } from './context.js';
import { pressKeys, typeAt, typeAtFocus } from './keys.js';
import type { OwnTexts } from './overwriting.js';
import { dragOnto, hover } from './pointer.js';
import { resize } from './resize.js';
import { scroll } from './scroll.js';
import { select } from './select.js';
import { typeInto } from './type.js';

export const HANDLERS: Handlers<DesktopActionContext, { ownTexts: OwnTexts; keyed: KeyedSecret }> = {
  click,
  type: (context, action, { ownTexts, keyed }) =>
    action.target ? typeInto(context, action, ownTexts, keyed) : typeAtFocus(context, action.text, keyed),
  select,
  hover,
  drag_onto: dragOnto,
  resize,
  keys: (context, action, { keyed }) => pressKeys(context, action, keyed),
  scroll,
  type_at: typeAt,
  click_at: (context, { at, button, count, modifiers, holdMs }) =>
    atPoint(
      context,
      'click',
      { at, button, count, modifiers, hold_ms: holdMs },
      `${clickVerb({ button, count, modifiers })} at ${formatPoint(at)}`,
    ),
  hover_at: (context, { at }) => atPoint(context, 'move', { at }, `Moved the pointer to ${formatPoint(at)}`),
  drag: (context, { from, to, durationMs, holdMs = DRAG_HOLD_MS }) =>
    atPoint(
      context,
      'drag',
      { at: from, to, duration_ms: durationMs, hold_ms: holdMs },
      `Dragged from ${formatPoint(from)} to ${formatPoint(to)}`,
    ),
};

async function atPoint<Method extends 'click' | 'move' | 'drag'>(
  context: DesktopActionContext,
  method: Method,
  params: Omit<Params<Method>, 'app'> & { at: Point },
  summary: string,
): Promise<string> {
  context.pointAt(params.at);
  context.observer.aimed({ x: params.at.x - 8, y: params.at.y - 8, width: 16, height: 16 });
  await context.send(method, params, summary.toLowerCase());
  await context.settle();
  return summary;
}
