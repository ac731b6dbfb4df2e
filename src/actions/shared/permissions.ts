// What a page may be granted, in Argus's words and in Playwright's.
import type { BrowserContextOptions } from 'playwright-core';
import { z } from 'zod';
import { ArgusError } from '../../system/errors.js';
import { choice, decimal, listOf } from '../../system/lenient.js';

interface ClipboardSettings {
  browserEndpoint: string | undefined;
  allowClipboard: boolean;
}

const GRANTS = {
  clipboard: ['clipboard-read', 'clipboard-write'],
  geolocation: ['geolocation'],
  notifications: ['notifications'],
};
type Permission = keyof typeof GRANTS;
const PERMISSIONS = Object.keys(GRANTS) as [Permission, ...Permission[]];
const GREENWICH = { latitude: 51.4779, longitude: 0 };

/** Chromium's headless shell goes on saying "denied" here after the grant. */
export const NOTIFICATIONS_SCRIPT =
  "Object.defineProperty(Notification, 'permission', { get: () => 'granted', configurable: true })";

export const PERMISSION_FIELDS = {
  permissions: listOf(choice(PERMISSIONS), PERMISSIONS.length, 0).optional(),
  geolocation: z.strictObject({ latitude: decimal(-90, 90), longitude: decimal(-180, 180) }).optional(),
};
export type Permissions = { [Name in keyof typeof PERMISSION_FIELDS]?: z.output<(typeof PERMISSION_FIELDS)[Name]> };

/** Any other browser than Argus's own headless one shares its clipboard with a person. */
export const hasOwnClipboard = (headless: boolean, settings: ClipboardSettings): boolean =>
  headless && !settings.browserEndpoint;

export function optionsFor({ permissions = [], geolocation }: Permissions): BrowserContextOptions {
  const names = PERMISSIONS.filter((name) => permissions.includes(name) || (name === 'geolocation' && geolocation));
  if (names.length === 0) return {};
  return {
    permissions: names.flatMap((name) => GRANTS[name]),
    ...(names.includes('geolocation') && { geolocation: geolocation ?? GREENWICH }),
  };
}

export function permissionsIn({ permissions = [], geolocation }: BrowserContextOptions): Permissions {
  const names = PERMISSIONS.filter((name) => GRANTS[name].some((grant) => permissions.includes(grant)));
  return { ...(names.length > 0 && { permissions: names }), ...(geolocation && { geolocation }) };
}

/** What a new context is granted. Stored options cannot open a person's clipboard either. */
export function grantsFor(
  { permissions = [] }: BrowserContextOptions,
  headless: boolean,
  settings: ClipboardSettings,
): string[] {
  if (hasOwnClipboard(headless, settings)) return [...new Set([...permissions, ...GRANTS.clipboard])];
  if (settings.allowClipboard || !permissions.includes('clipboard-read')) return permissions;
  throw new ArgusError(
    'permission_denied',
    'This browser shares its clipboard with a person, so a page may not read it.',
    'Use the headless browser, or have a person set ARGUS_ALLOW_CLIPBOARD=1.',
  );
}
