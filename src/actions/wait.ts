import { decimal } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';

export const wait = defineAction({
  about: 'Does nothing for some seconds. Assertions wait by themselves.',
  short: 'seconds',
  effect: 'view',
  fields: { seconds: decimal(0, 600) },
  words: ({ seconds }) => `wait ${seconds} s`,
  playwright: ({ seconds }) => [`await page.waitForTimeout(${Math.round(seconds * 1000)});`],
});
