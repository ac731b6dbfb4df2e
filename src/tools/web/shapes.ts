// What the browser tools' declarations have in common.
import { z } from 'zod';
import { text } from '../arguments.js';

export const readTool = { profiles: ['web'], effect: 'read', world: 'open', needs: 'web', reach: 'look' } as const;
export const inputTool = { ...readTool, effect: 'destructive', reach: 'input' } as const;
export const advanced = { profiles: ['advanced'] } as const;

export const url = text(8000);
export const side = z.int().min(50).max(8000);

export const dialog = { accept_dialog: z.boolean().optional() };
