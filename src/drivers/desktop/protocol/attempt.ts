import { toArgusError } from '../../../system/errors.js';
import type { HealthCheck } from './methods.js';

/** Runs `work` and reports the result as a check. An error's `next` becomes the fix. */
export async function attempt(name: string, work: () => string | Promise<string>): Promise<HealthCheck> {
  try {
    return { name, ok: true, required: true, detail: await work() };
  } catch (error) {
    const { message, next } = toArgusError(error);
    return { name, ok: false, required: true, detail: message, fix: next };
  }
}
