import { clip } from '../tree/text.js';

/** The limit in characters on a call's arguments and on its result. Large enough for an Argus screenshot. */
export const MAX_STORED_LENGTH = 1_000_000;
const MAX_DEPTH = 100;
const MAX_KEY_LENGTH = 1000;
// Long strings cannot use this part of the budget, so the short values after them are kept.
const RESERVE = 10_000;
const SHORT_TEXT = 200;

/** Truncates a JSON value and preserves its structure. */
export function truncate(given: unknown): { value: unknown; isCut: boolean } {
  let [remaining, isCut] = [MAX_STORED_LENGTH, false];
  const shortened = (text: string, limit: number): string => {
    isCut ||= text.length > limit;
    const kept = clip(text, limit);
    remaining -= kept.length;
    return kept;
  };
  const walk = (value: unknown, depth: number): unknown => {
    remaining -= 4;
    if (typeof value === 'string') return shortened(value, Math.max(SHORT_TEXT, remaining - RESERVE));
    // JSON.parse has already lost digits of an unsafe integer.
    isCut ||= Number.isInteger(value) && !Number.isSafeInteger(value);
    if (typeof value !== 'object' || value === null) return value;
    const kept: [string, unknown][] = [];
    for (const key of Object.keys(value)) {
      if (remaining <= 0 || depth >= MAX_DEPTH) {
        isCut = true;
        break;
      }
      const name = Array.isArray(value) ? key : shortened(key, MAX_KEY_LENGTH);
      kept.push([name, walk(Reflect.get(value, key), depth + 1)]);
    }
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  };
  return { value: walk(given, 0), isCut };
}
