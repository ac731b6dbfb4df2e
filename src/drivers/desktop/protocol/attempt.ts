import { toArgusError } from '../../../system/errors.js';
import type { Check } from './methods.js';

/** Does a thing for real, and reports that as a check. The next step of its error is the fix. */
export async function attempt(name: string, work: () => string | Promise<string>): Promise<Check> {
  try {
    return { name, ok: true, required: true, detail: await work() };
  } catch (error) {
    const { message, next } = toArgusError(error);
    return { name, ok: false, required: true, detail: message, fix: next };
  }
}
