import type { ActionOf } from '../../../actions/index.js';
import { clickVerb } from '../../../actions/shared/fields.js';
import { type Point, formatPoint as place } from '../../../tree/geometry.js';
import type { KeyedSecret } from '../../keyed-secret.js';
import { click } from './click.js';
import type { DesktopActionContext } from './context.js';
import { pressKeys, typeAt } from './keys.js';
import { scroll } from './scroll.js';
import { type OwnTexts, typeInto } from './type.js';

export const DESKTOP_ACTIONS = ['click', 'type', 'keys', 'scroll', 'type_at', 'click_at', 'hover_at', 'drag'] as const;
export type DesktopAction = ActionOf<(typeof DESKTOP_ACTIONS)[number]>;

export interface TypingHistory {
  ownTexts: OwnTexts;
  keyed: KeyedSecret;
}

/** Carries out one action and waits for the app to settle. Returns what was done, in words. */
export async function act(
  context: DesktopActionContext,
  action: DesktopAction,
  { ownTexts, keyed }: TypingHistory,
): Promise<string> {
  const atPoint = async (at: Point, summary: string, send: (words: string) => Promise<void>): Promise<string> => {
    context.observer.aimed({ x: at.x - 8, y: at.y - 8, width: 16, height: 16 });
    await send(summary.toLowerCase());
    await context.settle();
    return summary;
  };
  switch (action.kind) {
    case 'click':
      return click(context, action);
    case 'type':
      return typeInto(context, action, ownTexts);
    case 'keys':
      return pressKeys(context, action, keyed);
    case 'scroll':
      return scroll(context, action);
    case 'type_at':
      return typeAt(context, action);
    case 'click_at': {
      const { at, button, count, holdMs } = action;
      return atPoint(at, `${clickVerb(button, count)} at ${place(at)}`, (words) =>
        context.send('click', { at, button, count, hold_ms: holdMs }, words),
      );
    }
    case 'hover_at':
      return atPoint(action.at, `Moved the pointer to ${place(action.at)}`, (words) =>
        context.send('move', { at: action.at }, words),
      );
    case 'drag': {
      const { from, to, durationMs } = action;
      return atPoint(from, `Dragged from ${place(from)} to ${place(to)}`, (words) =>
        context.send('drag', { at: from, to, duration_ms: durationMs }, words),
      );
    }
  }
}
