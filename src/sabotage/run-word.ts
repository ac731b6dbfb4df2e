// A word that no other run has, for apps whose data cannot be reset.
import { randomInt } from 'node:crypto';
import { mapTexts } from '../system/variables.js';

export const RUN_PLACEHOLDER = '{run}';

/** Only digits differ, which a comparison of views leaves out. */
export const newRunWord = (): string => `r${randomInt(1e8, 1e9)}`;

export const withRunWord = <T>(value: T, word: string, old = RUN_PLACEHOLDER): T =>
  mapTexts(value, (text) => text.replaceAll(old, word));
