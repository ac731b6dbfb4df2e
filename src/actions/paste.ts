import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { named, quoted, text } from './shared/fields.js';
import { FIELD_ROLES, pasteInto } from './shared/playwright.js';

export const paste = defineAction({
  about: "Replaces a field's text by a paste.",
  effect: 'edit',
  fields: { into: phrase, text },
  fromFields: ({ into, text }) => ({ target: into, text }),
  toFields: ({ target, text }) => ({ into: target, text }),
  opensDialogs: true,
  words: ({ target, text }) => `paste ${quoted(text)} into ${named(target)}`,
  secrets: ({ text }, change) => ({ text: change(text) }),
  entered: ({ target, text }) => [[target, text]],
  playwright: ({ target, text }, writer) =>
    writer.recorded() ?? pasteInto(writer, writer.locator(target, { roles: FIELD_ROLES }), text),
});
