import { whole } from '../system/lenient.js';
import { formatPoint } from '../tree/geometry.js';
import { playwrightModifiers } from './shared/chords.js';
import { defineAction } from './shared/definition.js';
import { clicking, clickingOf, clickWord, point } from './shared/fields.js';

export const clickAt = defineAction({
  about: 'Clicks a point.',
  fields: { ...point, ...clicking, hold_ms: whole(0, 10_000).default(0) },
  fromFields: ({ x, y, hold_ms, ...rest }, supports) => ({
    at: { x, y },
    holdMs: hold_ms,
    ...clickingOf(rest, supports),
  }),
  toFields: ({ at, holdMs, ...rest }) => ({ ...at, hold_ms: holdMs, ...rest }),
  opensDialogs: true,
  words: (action) => `${clickWord(action)} at ${formatPoint(action.at)}`,
  playwright: ({ at, button, count, holdMs, modifiers }) => [
    ...playwrightModifiers(modifiers).map((key) => `await page.keyboard.down('${key}');`),
    `await page.mouse.click(${at.x}, ${at.y}, ${JSON.stringify({ button, clickCount: count, delay: holdMs })});`,
    ...playwrightModifiers(modifiers).map((key) => `await page.keyboard.up('${key}');`),
  ],
});
