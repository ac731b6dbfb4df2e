// What the browser tools' declarations have in common.
import { z } from 'zod';
import type { WebAction } from '../../actions/index.js';
import { text } from '../arguments.js';
import type { Answer, Context } from '../tool.js';
import { performed } from '../views.js';

export const looking = { profiles: ['web'], effect: 'read', world: 'open', needs: 'web', reach: 'look' } as const;
export const acting = { ...looking, effect: 'destructive', reach: 'input' } as const;
export const advanced = { profiles: ['advanced'] } as const;

export const url = text(8000);
export const side = z.int().min(50).max(8000);
export const path = text(4096).regex(/^[^\0]*$/, 'must not hold a NUL');
export const dialog = { accept_dialog: z.boolean().optional() };

/** A handler that turns the arguments into an action and performs it. */
export function performing<Args extends object>(
  toAction: (args: Args) => WebAction,
): (args: Args, context: Context<'web'>) => Promise<Answer> {
  return async (args, context) =>
    performed({ ...toAction(args), acceptDialog: (args as { accept_dialog?: boolean }).accept_dialog }, context);
}
