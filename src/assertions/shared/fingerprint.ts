import { createHmac, randomBytes } from 'node:crypto';

// With a key of this process, so that a fingerprint cannot be tried against guesses.
const KEY = randomBytes(16);
const TIME = /\d{4}-\d\d-\d\d[T ]?|\d?\d:\d\d(?::\d\d)?(?:[.,]\d+)?|\b\d{10,}(?:\.\d+)?\b/g;

/** Is the same for two texts that differ only in times and in repeated lines. */
export function fingerprintOf(text: string): string {
  const lines = new Set(text.replace(TIME, '').split('\n'));
  return createHmac('sha256', KEY)
    .update([...lines].join('\n'))
    .digest('base64');
}
