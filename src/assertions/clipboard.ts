import { quoted } from '../actions/shared/fields.js';
import type { ClipboardContent } from '../drivers/driver.js';
import { phrase } from '../steps/syntax.js';
import { escapeForPattern, quote } from '../tree/text.js';
import { occurrences } from '../tree/visible-text.js';
import { defineAssertion, failed, inconclusive, PASSED, within } from './shared/definition.js';
import { fingerprintOf } from './shared/fingerprint.js';
import { expectSoon, FOLD_HELPER, pattern } from './shared/playwright.js';

const exactPattern = (text: string): RegExp => new RegExp(text.split(/\s+/).map(escapeForPattern).join('\\s+'));

/** Whole words only, so that nothing can be guessed letter by letter. */
const holds = ({ text = '' }: ClipboardContent, wanted: string): boolean =>
  exactPattern(wanted).test(text) && occurrences([text], wanted) > 0;

export const clipboard = defineAssertion({
  about: 'The [clipboard](#the-clipboard) holds this text, as whole words in the same letter case.',
  needs: 'clipboard',
  short: 'text',
  fields: { text: phrase, within },
  words: ({ text }) => quoted(text),
  sentence: ({ text }) => `The clipboard holds ${quoted(text)}`,
  subjects: ({ text }) => [text],
  beforeAttempt: (driver, deadline) => driver.clearClipboard?.(deadline),
  async evaluate({ text, within }, { driver, deadline, claim, state }) {
    let content: ClipboardContent = { gap: 'The clipboard cannot be read here.' };
    await deadline.poll(within * 1000, 200, async () => {
      content = (await driver.readClipboard?.(deadline)) ?? content;
      return content.gap || holds(content, text) || undefined;
    });
    if (content.gap) return inconclusive(content.gap);
    const fingerprint = fingerprintOf(content.text ?? '');
    if (holds(content, text)) return { ...PASSED, fingerprint };
    if (claim && state.actions.length === 0) return inconclusive('No step ran that could have copied it.');
    const message = content.text ? `The clipboard holds other text than ${quote(text)}.` : 'No text was copied.';
    return { ...failed(message), fingerprint };
  },
  playwright({ text, within }) {
    const exact = `new RegExp(${JSON.stringify(exactPattern(text).source)})`;
    const isHeld = `onClipboardPage(page, () => navigator.clipboard.readText()).then((held) => ${exact}.test(held) && ${pattern(text)}.test(folded(held)))`;
    return {
      setup: ["await onClipboardPage(page, () => navigator.clipboard.writeText(''));"],
      helpers: [FOLD_HELPER, CLIPBOARD_HELPER],
      lines: [expectSoon(isHeld, true, `the clipboard lacks “${text}”`, within)],
    };
  },
});

const CLIPBOARD_HELPER = `/** Uses a page of its own, as one that was not served securely has no clipboard API. */
async function onClipboardPage<T>(page: Page, work: () => Promise<T>): Promise<T> {
  const context = await page.context().browser()!.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
  try {
    const blank = await context.newPage();
    await blank.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await blank.goto('https://clipboard.invalid/');
    return await blank.evaluate(work);
  } finally {
    await context.close();
  }
}
`;
