// Argus's entry in a client's configuration.

import { z } from 'zod';
import { inPackage } from '../../system/paths.js';
import type { Profile } from '../../tools/tool.js';
import { SETTINGS } from '../settings.js';
import type { Client } from './clients.js';

export const ENTRY_NAME = 'argus';
/** Clients start servers with a bare environment, and without these Argus cannot reach a Linux user's desktop. */
export const DESKTOP_VARIABLES =
  process.platform === 'linux' ? ['DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS', 'WAYLAND_DISPLAY'] : [];
// The server's own default has no desktop tools.
const PROFILE_FOR_NEW_USERS: Profile = 'full';
const SERVER_FLAGS = Object.values(SETTINGS).flatMap(({ flag }) => flag?.split(' ')[0] ?? []);

/** The parts of an entry that are built on. Whatever else it holds is left alone. */
export const earlierEntry = z.object({
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.unknown()).default({}),
  env_vars: z.array(z.union([z.string(), z.looseObject({ name: z.string() })])).default([]),
  url: z.never('belongs to a remote server').optional(),
  serverUrl: z.never('belongs to a remote server').optional(),
});
type Earlier = z.output<typeof earlierEntry>;

export interface Choices {
  profile?: Profile;
  outputDir?: string;
}

/** What a person set in an earlier entry stays, unless it is chosen anew. */
export function entryFor(client: Client, choices: Choices, earlier = earlierEntry.parse({})): Record<string, unknown> {
  return {
    ...(client.isTyped && { type: 'stdio' }),
    command: process.execPath,
    args: [inPackage('dist/cli/argus-mcp.js'), ...serverFlags(choices, earlier)],
    ...desktopVariables(client, earlier),
  };
}

const flagOf = (arg: string): string => arg.replace(/=.*/s, '');

function serverFlags({ profile, outputDir }: Choices, { args, env }: Earlier): string[] {
  // What comes before the first of them started the earlier server, such as `uvx argus-testing`.
  const first = args.findIndex((arg) => SERVER_FLAGS.includes(flagOf(arg)));
  const own = first < 0 ? [] : args.slice(first);
  const hasProfile = own.map(flagOf).includes('--tool-profile') || 'ARGUS_TOOL_PROFILE' in env;
  const withProfile = withFlag(own, '--tool-profile', profile ?? (hasProfile ? undefined : PROFILE_FOR_NEW_USERS));
  return withFlag(withProfile, '--output-dir', outputDir);
}

function withFlag(args: string[], flag: string, value: string | undefined): string[] {
  if (value === undefined) return args;
  // The last one is the one that counts.
  const at = args.map(flagOf).lastIndexOf(flag);
  return at < 0 ? [...args, flag, value] : args.toSpliced(at, args[at] === flag ? 2 : 1, flag, value);
}

function desktopVariables({ forwards }: Client, { env, env_vars }: Earlier): object {
  const named = [...Object.keys(env), ...env_vars.map((item) => (typeof item === 'string' ? item : item.name))];
  const lacking = DESKTOP_VARIABLES.filter((name) => !named.includes(name));
  if (forwards === 'env_vars') return lacking.length > 0 ? { env_vars: [...env_vars, ...lacking] } : {};
  // A reference to an unset one would make it empty, and X11 takes an empty XAUTHORITY for a file's name.
  const added = lacking
    .filter((name) => process.env[name])
    .map((name) => [name, forwards?.(name) ?? process.env[name]]);
  return added.length > 0 ? { env: { ...env, ...Object.fromEntries(added) } } : {};
}
