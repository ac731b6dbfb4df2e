// A secret that a step typed is stored as a placeholder, and a replay reads it from the environment.
import { PLACEHOLDER } from './redaction.js';

export const needsInput = (value: unknown): boolean => JSON.stringify(value).includes(PLACEHOLDER);

export const inputName = (number: number): string => `ARGUS_INPUT_${number}`;
