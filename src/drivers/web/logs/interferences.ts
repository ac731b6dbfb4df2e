// What Argus has kept a page from doing, so that a check does not take the result for the app's fault.
import type { BrowserContext, Dialog, Request } from 'playwright-core';
import { clip, quote } from '../../../tree/text.js';
import type { Interference } from '../../driver.js';
import { isAllowed } from '../access.js';
import { READING_METHODS } from '../methods.js';
import type { WebSettings } from '../settings.js';

const MAX_ENTRIES = 100;
const ASSETS = ['image', 'media', 'font', 'texttrack', 'manifest'];

const isWrite = (request: Request): boolean => !READING_METHODS.includes(request.method());

export class Interferences {
  private readonly byCause = new Map<string, Interference>();

  constructor(private readonly settings: WebSettings) {}

  get entries(): Interference[] {
    return [...this.byCause.values()];
  }

  watch(context: BrowserContext): void {
    if (!this.settings.allowedOrigins) return;
    context.on('requestfailed', (request) => {
      const type = request.resourceType();
      // Nothing reads the answer to a beacon.
      if (type !== 'ping') this.blocked(request.url(), ASSETS.includes(type) ? 'asset' : 'request', isWrite(request));
    });
    context.on('page', (page) =>
      page.on('websocket', (socket) => this.blocked(socket.url().replace(/^ws/, 'http'), 'request', true)),
    );
  }

  denied(permission: string): void {
    this.add({ kind: 'permission', what: `'s browser refused the page ${permission}`, isWrite: true });
  }

  /** A mock that fails is a test of the app. One that succeeds has swallowed what the app saved. */
  mocked(request: Request, status: number): void {
    const what = ` answered ${request.method()} ${clip(new URL(request.url()).pathname, 200)} with a mock`;
    if (isWrite(request) && status < 400) this.add({ kind: 'mock', what, isWrite: true });
  }

  answered(dialog: Dialog, isAccepted: boolean): void {
    if (dialog.type() !== 'confirm' && dialog.type() !== 'prompt') return;
    const what = ` dismissed the dialog ${quote(clip(dialog.message(), 200))}`;
    if (isAccepted) this.byCause.delete(`dialog false ${what}`);
    else this.add({ kind: 'dialog', what });
  }

  private blocked(url: string, kind: 'request' | 'asset', isWrite: boolean): void {
    if (isAllowed(url, this.settings)) return;
    this.add({ kind, what: ` blocked ${new URL(url).origin}, which is not in ARGUS_ALLOWED_ORIGINS`, isWrite });
  }

  private add(entry: Omit<Interference, 'at'>): void {
    const cause = `${entry.kind} ${!!entry.isWrite} ${entry.what}`;
    this.byCause.delete(cause);
    this.byCause.set(cause, { ...entry, what: `Argus${entry.what}`, at: performance.now() });
    if (this.byCause.size > MAX_ENTRIES) this.byCause.delete(this.byCause.keys().next().value as string);
  }
}

/** How to grant what the page script reports as refused, if it can be. */
export function adviceOnRefusal(refused: string): string {
  const name = { 'the clipboard': 'clipboard', 'the location': 'geolocation', notifications: 'notifications' }[refused];
  const grant = `To grant it, call start_session with permissions ["${name}"].`;
  return `The browser refused the page ${refused}. ${name ? grant : 'Argus cannot grant that.'}`;
}
