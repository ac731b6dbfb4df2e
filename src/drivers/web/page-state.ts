import type { Cookie } from 'playwright-core';

export interface PageState {
  url: string;
  cookies: Cookie[];
  local: Record<string, string>;
  session: Record<string, string>;
  /** The origin's databases, as Playwright stores them. */
  indexedDB?: unknown[];
  /** The session's other users, by name. */
  others?: Record<string, PageState>;
}
