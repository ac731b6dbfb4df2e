import { choice } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';

export const media = defineAction({
  about: 'Sets the preferred colour scheme or motion.',
  short: 'color_scheme',
  effect: 'view',
  isSetting: true,
  fields: {
    color_scheme: choice(['dark', 'light', 'no-preference']).optional(),
    reduced_motion: choice(['reduce', 'no-preference']).optional(),
  },
  fromFields: ({ color_scheme, reduced_motion }) => ({ colorScheme: color_scheme, reducedMotion: reduced_motion }),
  toFields: ({ colorScheme, reducedMotion }) => ({ color_scheme: colorScheme, reduced_motion: reducedMotion }),
  words: ({ colorScheme, reducedMotion }) =>
    `prefer ${[colorScheme && `the colour scheme ${colorScheme}`, reducedMotion && `the motion ${reducedMotion}`].filter(Boolean).join(' and ')}`,
  playwright: ({ colorScheme, reducedMotion }) => [
    `await page.emulateMedia(${JSON.stringify({ colorScheme, reducedMotion })});`,
  ],
});
