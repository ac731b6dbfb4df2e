import { fileURLToPath, pathToFileURL } from 'node:url';
import type { BrowserContextOptions } from 'playwright-core';
import { ArgusError } from '../../system/errors.js';
import { approvedFile } from '../../system/file-roots.js';
import { clip, quote } from '../../tree/text.js';
import type { WebSettings } from './settings.js';

const LOCAL_HOST = /^(?:localhost|[\w-]+\.localhost|\d+(?:\.\d+){3}|\[[\da-f:]+\]|[\w.-]+(?=:\d))(?::\d+)?(?:[/?#]|$)/i;

/** On a command line, where anything else names an app. */
export const LOOKS_LIKE_URL = /^(?:(?:https?|file):|[\w.-]+:\d+(?:[/?#]|$)|localhost(?:[/?#]|$))/i;

/** An address as a person gives it: whole, without its scheme, or relative to the current page. */
export function addressOf(given: string, current: string | undefined, settings: WebSettings): string {
  const isBare = !current && /^[\w-]+(?:\.[\w-]+)+(?:[/?#]|$)/.test(given);
  const text = LOCAL_HOST.test(given) ? `http://${given}` : isBare ? `https://${given}` : given;
  if (!URL.canParse(text, current))
    throw new ArgusError(
      'invalid_argument',
      `${quote(clip(given, 200))} is not a URL.`,
      'Give one such as http://localhost:3000.',
    );
  const url = new URL(text, current);
  if (url.protocol === 'file:')
    return pathToFileURL(approvedFile(fileURLToPath(url), settings)).href + url.search + url.hash;
  if (url.href === 'about:blank') return url.href;
  if (!/^https?:$/.test(url.protocol))
    throw new ArgusError(
      'invalid_argument',
      `Argus does not open ${url.protocol} addresses.`,
      'Give an http, https or file URL.',
    );
  if (!isAllowed(url.href, settings)) throw outsideOrigins(url.href);
  return url.href;
}

export function isAllowed(url: string, { allowedOrigins }: WebSettings): boolean {
  return !allowedOrigins || !/^https?:/.test(url) || allowedOrigins.includes(new URL(url).origin);
}

export function outsideOrigins(url: string): ArgusError {
  return new ArgusError(
    'permission_denied',
    `${new URL(url).origin} is not in ARGUS_ALLOWED_ORIGINS.`,
    'Stay on the allowed origins. Only a person can add one.',
  );
}

/**
 * Request interception misses redirects and WebSockets, but the network stack's proxy rules do not. So all
 * that is not allowed goes to a proxy that cannot exist.
 */
export function originBlockingProxy({ allowedOrigins }: WebSettings): BrowserContextOptions['proxy'] {
  const rules = allowedOrigins?.flatMap((origin) => {
    const { protocol, hostname, port } = new URL(origin);
    const place = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
    return [`${protocol}//${place}`, `${protocol.replace('http', 'ws')}//${place}`];
  });
  // The first rule takes back the exception that localhost has by default.
  return rules && { server: 'http://blocked.invalid:1', bypass: ['<-loopback>', ...rules].join(',') };
}
