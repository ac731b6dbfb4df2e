import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { named, quoted, text } from './shared/fields.js';
import { ENTER_HELPER } from './shared/playwright.js';

export const select = defineAction({
  about: 'Chooses an option of a dropdown by its label.',
  effect: 'edit',
  fields: { in: phrase, value: text },
  fromFields: ({ in: target, value }) => ({ target, value }),
  toFields: ({ target, value }) => ({ in: target, value }),
  opensDialogs: true,
  words: ({ target, value }) => `select ${quoted(value)} in ${named(target)}`,
  playwright({ target, value }, writer) {
    const recorded = writer.recorded();
    if (recorded) return recorded;
    writer.use(ENTER_HELPER);
    return [`await enter(${writer.locator(target, { roles: ['dropdown'] })}, ${writer.text(value)});`];
  },
});
