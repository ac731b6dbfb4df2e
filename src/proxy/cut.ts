import { clip } from '../tree/text.js';

/** In characters, for a call's arguments and for its result. A picture from Argus fits. */
export const MAX_STORED_LENGTH = 1_000_000;
const MAX_DEPTH = 100;
const MAX_KEY_LENGTH = 1000;
// Kept back from long texts, so that the short values after them are still there.
const RESERVE = 10_000;
const SHORT_TEXT = 200;

/** The start of a JSON value, in its own shape. */
export function cut(given: unknown): { value: unknown; isCut: boolean } {
  let [left, isCut] = [MAX_STORED_LENGTH, false];
  const shortened = (text: string, limit: number): string => {
    isCut ||= text.length > limit;
    const kept = clip(text, limit);
    left -= kept.length;
    return kept;
  };
  const walk = (value: unknown, depth: number): unknown => {
    left -= 4;
    if (typeof value === 'string') return shortened(value, Math.max(SHORT_TEXT, left - RESERVE));
    // Parsing has dropped digits of such a number.
    isCut ||= Number.isInteger(value) && !Number.isSafeInteger(value);
    if (typeof value !== 'object' || value === null) return value;
    const kept: [string, unknown][] = [];
    for (const key of Object.keys(value)) {
      if (left <= 0 || depth >= MAX_DEPTH) {
        isCut = true;
        break;
      }
      kept.push([
        Array.isArray(value) ? key : shortened(key, MAX_KEY_LENGTH),
        walk(Reflect.get(value, key), depth + 1),
      ]);
    }
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  };
  return { value: walk(given, 0), isCut };
}
