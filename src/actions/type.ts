import { Malformed } from '../steps/parse.js';
import { phrase } from '../steps/syntax.js';
import { choice } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { named, quoted, text } from './shared/fields.js';
import { appendTo, ENTER_HELPER, FIELD_ROLES } from './shared/playwright.js';

export const type = defineAction({
  about:
    "Replaces a field's text, or sets a slider or date. Without `into` it types at the desktop's focus, or into the terminal. A final line break presses return.",
  short: 'text',
  effect: 'edit',
  fields: { into: phrase.optional(), text, mode: choice(['replace', 'append']).optional() },
  fromFields({ into, ...rest }, supports) {
    if (!into && supports.elements && (!supports.display || rest.mode || !rest.text))
      throw new Malformed('is missing. Write {into: Name, text: Ada}', ['into']);
    return { target: into ?? (supports.elements ? '' : 'terminal'), ...rest };
  },
  toFields: ({ target, ...rest }, { elements }) => ({ into: (elements && target) || undefined, ...rest }),
  opensDialogs: true,
  words({ target, text, mode }, { elements }) {
    if (!elements) return `type ${quoted(text)}`;
    const where = target ? `${mode === 'append' ? 'at the end of' : 'into'} ${named(target)}` : 'at the focus';
    const typed = `type ${quoted(text.replace(/\n$/, ''))} ${where}`;
    return text.endsWith('\n') ? `${typed} and press return` : typed;
  },
  secrets: ({ text }, change) => ({ text: change(text) }),
  entered: ({ target, text }) => [[target, text]],
  playwright({ target, text, mode }, writer) {
    const recorded = writer.recorded();
    if (recorded) return recorded;
    const field = writer.locator(target, { roles: FIELD_ROLES });
    if (mode === 'append')
      return [
        ...appendTo(writer, field, text.replace(/\n$/, '')),
        ...(text.endsWith('\n') ? ["await page.keyboard.press('Enter');"] : []),
      ];
    writer.use(ENTER_HELPER);
    return [`await enter(${field}, ${writer.text(text)});`];
  },
});
