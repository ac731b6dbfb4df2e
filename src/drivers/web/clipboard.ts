// A headless browser has a clipboard of its own, which all its contexts share.
import type { Deadline } from '../../system/deadline.js';
import type { ClipboardContent } from '../driver.js';
import type { Browsing } from './browser/browsing.js';

// It is answered here, and never looked up.
const SECURE_PAGE = 'https://clipboard.invalid/';

/** In a context of its own, so that the app gains no permission, and need not be served securely. */
async function evaluate({ browsers }: Browsing, deadline: Deadline, script: string): Promise<unknown> {
  const browser = await deadline.wait(browsers.get(true));
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
  const run = async (): Promise<unknown> => {
    const page = await context.newPage();
    await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.goto(SECURE_PAGE);
    return page.evaluate(script);
  };
  return deadline.wait(run()).finally(() => context.close().catch(() => {}));
}

export async function readClipboard(browsing: Browsing, deadline: Deadline): Promise<ClipboardContent> {
  if (!browsing.hasOwnClipboard)
    return { gap: "The clipboard is read only in Argus's own headless browser. Any other shares it with a person." };
  const text = String(await evaluate(browsing, deadline, 'navigator.clipboard.readText()'));
  if (text || (await deadline.wait(browsing.tab.page.evaluate('isSecureContext')))) return { text };
  return { gap: 'Nothing was copied, but browsers give the clipboard API only to pages on HTTPS or localhost.' };
}

export async function clearClipboard(browsing: Browsing, deadline: Deadline): Promise<void> {
  if (browsing.hasOwnClipboard) await evaluate(browsing, deadline, 'navigator.clipboard.writeText("")');
}
