// Argus's entry in a client's configuration.

import { z } from 'zod';
import { inPackage } from '../../system/paths.js';
import type { Profile } from '../../tools/profiles.js';
import { SETTINGS } from '../settings.js';
import type { Client } from './clients.js';

export const ENTRY_NAME = 'argus';
/** Clients start servers with a bare environment, and without these Argus cannot reach a Linux user's desktop. */
export const DESKTOP_VARIABLES =
  process.platform === 'linux' ? ['DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS', 'WAYLAND_DISPLAY'] : [];
// The server's own default has no desktop tools, and `full` has more than some clients take.
const PROFILE_FOR_NEW_USERS: Profile = 'standard';
const SERVER_FLAGS = Object.values(SETTINGS).flatMap(({ flag }) => flag?.split(' ')[0] ?? []);

/** The fields of an existing entry that are reused. Other fields are not changed. */
export const existingEntry = z.object({
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.unknown()).default({}),
  env_vars: z.array(z.union([z.string(), z.looseObject({ name: z.string() })])).default([]),
  url: z.never('belongs to a remote server').optional(),
  serverUrl: z.never('belongs to a remote server').optional(),
});
type Existing = z.output<typeof existingEntry>;

export interface Choices {
  profile?: Profile;
  outputDir?: string;
}

/** Keeps the user's settings from an existing entry, unless they are overridden. */
export function entryFor(
  client: Client,
  choices: Choices,
  existing = existingEntry.parse({}),
): Record<string, unknown> {
  return {
    ...(client.isTyped && { type: 'stdio' }),
    command: process.execPath,
    args: [inPackage('dist/cli/argus-mcp.js'), ...serverFlags(choices, existing)],
    ...desktopVariables(client, existing),
  };
}

const flagOf = (arg: string): string => arg.replace(/=.*/s, '');

function serverFlags({ profile, outputDir }: Choices, { args, env }: Existing): string[] {
  // Arguments before the first known flag belong to the old launcher, such as `uvx argus-testing`.
  const first = args.findIndex((arg) => SERVER_FLAGS.includes(flagOf(arg)));
  const own = first < 0 ? [] : args.slice(first);
  const hasProfile = own.map(flagOf).includes('--tool-profile') || 'ARGUS_TOOL_PROFILE' in env;
  const withProfile = withFlag(own, '--tool-profile', profile ?? (hasProfile ? undefined : PROFILE_FOR_NEW_USERS));
  return withFlag(withProfile, '--output-dir', outputDir);
}

function withFlag(args: string[], flag: string, value: string | undefined): string[] {
  if (value === undefined) return args;
  // The last occurrence wins.
  const at = args.map(flagOf).lastIndexOf(flag);
  return at < 0 ? [...args, flag, value] : args.toSpliced(at, args[at] === flag ? 2 : 1, flag, value);
}

function desktopVariables({ forwards }: Client, { env, env_vars }: Existing): object {
  const named = [...Object.keys(env), ...env_vars.map((item) => (typeof item === 'string' ? item : item.name))];
  const missing = DESKTOP_VARIABLES.filter((name) => !named.includes(name));
  if (forwards === 'env_vars') return missing.length > 0 ? { env_vars: [...env_vars, ...missing] } : {};
  // A reference to an unset variable expands to an empty string, and X11 treats an empty XAUTHORITY as a file name.
  const added = missing
    .filter((name) => process.env[name])
    .map((name) => [name, forwards?.(name) ?? process.env[name]]);
  return added.length > 0 ? { env: { ...env, ...Object.fromEntries(added) } } : {};
}
