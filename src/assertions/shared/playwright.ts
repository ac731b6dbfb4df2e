// Code that the Playwright forms of assertions share.
import { phrasePattern } from '../../tree/visible-text.js';
import type { PlaywrightCheck } from './definition.js';
import type { TextAssertion } from './text.js';
import type { Warning } from './warnings.js';

/** Begins the message of the one `expect` that fails on the bug itself. */
export const SYMPTOM_KEYWORD = 'SYMPTOM:';

export const symptom = (message: string): string => JSON.stringify(`${SYMPTOM_KEYWORD} ${message}`);
export const pattern = (text: string): string => `new RegExp(${JSON.stringify(phrasePattern(text).source)}, 'u')`;

export const FOLD_HELPER = `/** The form in which Argus compares texts. */
function folded(text: string): string {
  return text.replace(/\\p{Default_Ignorable_Code_Point}/gu, '').normalize('NFKC').toLowerCase()
    .replace(/[‘’‚‛\`"“”„«»]/g, "'").replace(/[‐‑‒–—−]/g, '-').replace(/\\s+/g, ' ');
}
`;

const TEXT_HELPERS = `/** All text that shows, in every frame and open shadow root. */
async function visibleText(page: Page, withFields: boolean): Promise<string> {
  const read = (fields: boolean): string => {
    const textOf = (node: Node): string => {
      if (node instanceof Text) return node.parentElement?.checkVisibility({ visibilityProperty: true }) === false ? '' : node.data;
      if (!(node instanceof Element)) return '';
      const { display, opacity, overflow } = getComputedStyle(node);
      const { width, height, right } = node.getBoundingClientRect();
      if (display === 'none' || opacity === '0' || right + scrollX < 0 || (overflow !== 'visible' && Math.min(width, height) <= 1 && node !== document.body)) return '';
      if (node instanceof HTMLSelectElement) return \` \${node.selectedOptions[0]?.label ?? ''} \`;
      if (node instanceof HTMLInputElement && /^(button|submit|reset)$/.test(node.type)) return \` \${node.value} \`;
      if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) return fields && !/^(password|checkbox|radio)$/.test(node.type) ? \` \${node.value} \` : ' ';
      const children = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : [...(node.shadowRoot ?? node).childNodes];
      const isShut = node instanceof HTMLDetailsElement && !node.open;
      const text = children.filter((child) => !isShut || child.nodeName === 'SUMMARY').map(textOf).join('');
      return display === 'inline' && node.localName !== 'br' ? text : \` \${text} \`;
    };
    return textOf(document.documentElement);
  };
  const texts = await Promise.all(page.frames().map((frame) => frame.evaluate(read, withFields).catch(() => '')));
  return folded(texts.join(' '));
}

/** Waits up to five seconds for a text, scrolling on to bring out what loads late. */
async function shows(page: Page, pattern: RegExp, withFields: boolean): Promise<boolean> {
  for (const end = Date.now() + 5000; Date.now() < end; await page.waitForTimeout(100)) {
    if (pattern.test(await visibleText(page, withFields))) return true;
    await page.evaluate(() => document.querySelectorAll('*').forEach((pane) => pane.scrollBy(0, Math.min(pane.clientHeight, innerHeight) * 0.9)));
  }
  return false;
}
`;

const NO_SIGN_IN =
  "  await expect(page.locator('input[type=password]:visible:not(:is(header, footer, nav, aside) *)'), 'The page asks to sign in.').toHaveCount(0);";

export function textCheck(
  { text, anchor }: TextAssertion,
  { isAfterLoad, warnings }: { isAfterLoad: boolean; warnings: Warning[] },
  shouldShow: boolean,
): PlaywrightCheck {
  const lines = [
    "await page.waitForLoadState('networkidle', { timeout: 3000 }).catch(() => {});",
    `const isThere = await shows(page, ${pattern(text)}, ${isAfterLoad});`,
    'if (!isThere) {',
    '  // An error page or a sign-in form lacks the text too, and proves nothing.',
    "  expect(response?.status() ?? 200, 'The page answered with an error.').toBeLessThan(400);",
    warnings.some(({ kind }) => kind === 'sign_in') ? '' : NO_SIGN_IN,
    anchor
      ? `  expect(await shows(page, ${pattern(anchor)}, true), 'This is not the view that the text belongs in.').toBe(true);`
      : '',
    '}',
    `expect(isThere, ${symptom(`“${text}” is ${shouldShow ? 'absent' : 'present'}`)}).toBe(${shouldShow});`,
  ];
  return { lines: lines.filter(Boolean), helpers: [FOLD_HELPER, TEXT_HELPERS] };
}
