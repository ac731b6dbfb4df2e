import { z } from 'zod';
import { Malformed } from '../steps/parse.js';
import { phrase } from '../steps/syntax.js';
import { asText, listOf } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { quoted } from './shared/fields.js';

export const relaunch = defineAction({
  about: 'Quits the program and starts it again, or loads the page again. On the desktop it may name another command.',
  fields: { app: phrase.optional(), args: listOf(asText(z.string()), 100, 0).optional() },
  fromFields({ app, args }, supports): { command?: { target: string; args: string[] } } {
    if (!app && !args) return {};
    if (!app || !supports.display) throw new Malformed('takes true, or on the desktop {app, args}');
    return { command: { target: app, args: args ?? [] } };
  },
  toFields: ({ command }) => ({ app: command?.target, args: command?.args }),
  loads: true,
  words: ({ command }, { urls }) =>
    urls
      ? 'reload the page'
      : `quit the app and launch ${command ? [command.target, ...command.args].map(quoted).join(' ') : 'it again'}`,
  playwright: (_, writer) => writer.goto(),
});
