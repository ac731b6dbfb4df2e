import { Malformed } from '../steps/parse.js';
import { phrase } from '../steps/syntax.js';
import { choice } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { named, quoted, text } from './shared/fields.js';

export const type = defineAction({
  about: "Replaces a field's text, or types into the terminal. A final line break presses return.",
  short: 'text',
  fields: { into: phrase.optional(), text, mode: choice(['replace', 'append']).optional() },
  fromFields({ into, ...rest }, supports) {
    if (!into && supports.elements) throw new Malformed('is missing. Write {into: Name, text: Ada}', ['into']);
    return { target: into ?? 'terminal', ...rest };
  },
  toFields: ({ target, ...rest }, { elements }) => ({ into: elements ? target : undefined, ...rest }),
  opensDialogs: true,
  words: ({ target, text }, { elements }) => `type ${quoted(text)}${elements ? ` into ${named(target)}` : ''}`,
  secrets: ({ text }, change) => ({ text: change(text) }),
  entered: ({ target, text }) => [[target, text]],
  playwright: (_, writer) => writer.recorded(),
});
