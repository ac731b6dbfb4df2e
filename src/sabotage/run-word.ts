// A word that no other run has, for apps whose data cannot be reset.
import { randomBytes } from 'node:crypto';
import { mapTexts } from '../system/variables.js';

export const RUN_PLACEHOLDER = '{run}';

/** It has a digit, as the ids and times do that a comparison of views leaves out. */
export const newRunWord = (): string => `r${randomBytes(3).toString('hex')}0`;

export const withRunWord = <T>(value: T, word: string, old = RUN_PLACEHOLDER): T =>
  mapTexts(value, (text) => text.replaceAll(old, word));
