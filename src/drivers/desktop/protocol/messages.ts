import { z } from 'zod';
import { ERROR_CODES } from '../../../system/errors.js';

export const requestSchema = z.object({
  id: z.int(),
  method: z.string(),
  params: z.unknown(),
  deadline_ms: z.number().positive().max(3_600_000),
});

export const cancelSchema = z.object({ cancel: z.int() });

export const responseSchema = z.object({
  id: z.int().nullable(),
  result: z.unknown().optional(),
  error: z
    .object({
      code: z.enum(ERROR_CODES),
      message: z.string(),
      next: z.string(),
      /** How many characters, chords or pointer presses were sent before the failure. Absent if none. */
      sent: z.int().optional(),
    })
    .optional(),
});

export type Request = z.infer<typeof requestSchema>;
export type Response = z.infer<typeof responseSchema>;
