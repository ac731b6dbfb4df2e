import { z } from 'zod';
import { defineAction } from './shared/definition.js';
import { quoted } from './shared/fields.js';

export const navigate = defineAction({
  about: 'Opens a URL or a path.',
  short: 'url',
  fields: { url: z.string().trim().min(1).max(8000) },
  opensDialogs: true,
  loads: true,
  words: ({ url }) => `open ${quoted(url)}`,
  secrets: ({ url }, change) => ({ url: change(url) }),
  playwright: ({ url }, writer) => writer.goto(url),
});
