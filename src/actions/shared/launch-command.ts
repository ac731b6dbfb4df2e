// The command that starts a desktop app, as tools, steps and scenario files give it.
import { z } from 'zod';
import { phrase } from '../../steps/syntax.js';
import { asText, listOf, yesOrNo } from '../../system/lenient.js';
import { quote } from '../../tree/text.js';

export interface LaunchCommand {
  target: string;
  args: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** It works on copies of the files that `args` name, and can write only in the private home folder. */
  sandbox?: boolean;
}

export const NO_NUL = [/^[^\0]*$/, 'must not hold a NUL'] as const;

export const withoutNul = (maxLength: number): z.ZodString =>
  z
    .string()
    .max(maxLength)
    .regex(...NO_NUL);

export const variableName = z.string().regex(/^[A-Za-z_]\w*$/, 'is no name for a variable');

export const LAUNCH_FIELDS = {
  app: phrase,
  args: listOf(asText(z.string()), 100, 0).optional(),
  env: z.record(variableName, asText(withoutNul(32_000))).optional(),
  cwd: asText(withoutNul(4096).min(1)).optional(),
  sandbox: yesOrNo.optional(),
};

export type LaunchFields = { app: string } & Partial<Omit<LaunchCommand, 'target'>>;

/** Equal commands are equal as JSON, because what is empty is left out. */
export const commandOf = ({ app, args = [], env = {}, cwd, sandbox }: LaunchFields): LaunchCommand => ({
  target: app,
  args,
  ...(Object.keys(env).length > 0 && { env }),
  ...(cwd && { cwd }),
  ...(sandbox && { sandbox }),
});

export const fieldsOf = ({ target, args, ...rest }: LaunchCommand): LaunchFields => ({
  app: target,
  ...(args.length > 0 && { args }),
  ...rest,
});

export function describeCommand({ target, args, env = {}, cwd }: LaunchCommand, quoted = quote): string {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${quoted(value)}`);
  return [
    ...[target, ...args].map(quoted),
    cwd && `in ${quoted(cwd)}`,
    variables.length > 0 && `with ${variables.join(' ')}`,
  ]
    .filter(Boolean)
    .join(' ');
}
