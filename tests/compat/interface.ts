// Reads what a build offers to clients, people and helpers, and tells where that is less than before.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { connect } from '../../scripts/lib/client.mjs';
import { METHODS } from '../../src/drivers/desktop/protocol/methods.js';

export const PROFILES = ['web', 'advanced', 'screen', 'full'];
export const PROGRAMS = ['argus', 'argus-mcp', 'argus-regression', 'argus-cleanup'];

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** An argument that is named "description" or "title" is an object, and so stays. */
export const withoutProse = (schema) =>
  JSON.parse(JSON.stringify(schema), (key, value) =>
    ['description', 'title', '$schema'].includes(key) && typeof value === 'string' ? undefined : value,
  );

export async function toolsOf({ env, home }, profile) {
  const { client, close } = await connect(['--tool-profile', profile], { env, cwd: home });
  const { tools } = await client.listTools().finally(close);
  return Object.fromEntries(
    tools.map(({ name, annotations, inputSchema }) => [name, withoutProse({ annotations, inputSchema })]),
  );
}

export const pipeMethods = () =>
  mapValues(METHODS, (method) => mapValues(method, (schema) => withoutProse(z.toJSONSchema(schema, { io: 'input' }))));

export const errorCodes = () => pipeMethods().check.result.properties.checks.items.properties.code.enum;

/** From --help. Values are `<>` if required and `[]` if not, as their names are prose. */
export async function usageOf(machine, words) {
  const [program, ...subcommands] = words.split(' ');
  const { stdout } = await machine.command(program, [...subcommands, '--help']);
  const entries = (heading) =>
    stdout
      .split(`\n${heading}:\n`)[1]
      ?.split('\n\n')[0]
      .split(/\n(?= {2}\S)/) ?? [];
  const termOf = (entry) => entry.trim().split(/ {2}|\n/)[0];
  const valuesIn = (term) =>
    term.match(/<.*?>|\[(?!options\]).*?\]/g)?.map((value) => value.replace(/(?<=^.).*?(?=(?:\.\.\.)?.$)/, '')) ?? [];
  const flags = entries('Options').flatMap((entry) => {
    const choices = /\(choices:([^)]*)/.exec(entry)?.[1].match(/(?<=")[\w-]+/g) ?? [];
    return termOf(entry)
      .match(/(?<=^| )-[\w-]+/g)
      .flatMap((flag) => [
        [flag, ...valuesIn(termOf(entry))].join(' '),
        ...choices.map((choice) => `${flag}=${choice}`),
        ...(entry.match(/(?<=\[)ARGUS_\w+/g) ?? []).map((variable) => `${flag} $${variable}`),
      ]);
  });
  return {
    arguments: valuesIn(stdout.split('\n')[0]),
    flags,
    commands: entries('Commands').flatMap((entry) => termOf(entry).split(' ')[0].split('|')),
  };
}

/** A variable is read if a bad value of it is refused by name. */
export async function refusesNonsense(machine, variable) {
  const { exitCode, stderr } = await machine.command('argus-mcp', ['--list-tools'], { [variable]: '?' });
  return exitCode === 2 && stderr.includes(variable);
}

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
const INNER = ['items', 'additionalProperties', 'propertyNames'];

function branchesOf({ anyOf, oneOf, ...rest }) {
  const branches = anyOf ?? oneOf ?? (Array.isArray(rest.type) ? rest.type.map((type) => ({ type })) : undefined);
  return branches?.flatMap((branch) => branchesOf({ ...rest, ...branch })) ?? [rest];
}

/** Where the JSON schema `now` refuses something that `then` took, or gives it another default. */
export function narrowings(then, now, path) {
  if (now === undefined) return [`${path} is gone`];
  if (then === false) return [];
  if (now === false) return [`${path} is refused`];
  return branchesOf(then).flatMap((old) => {
    const tries = branchesOf(now).map((branch) => narrowingsOfBranch(old, branch, path));
    // Of several branches, the one of the same type explains it best.
    return tries.some(({ length }) => length === 0)
      ? []
      : (tries.find((found) => !found.includes(`${path}: type`)) ?? tries[0]);
  });
}

function narrowingsOfBranch(then, now, path) {
  const isKept = (key) => {
    const [old, value] = [then[key], now[key]];
    if (key === 'default') return old === undefined || isDeepStrictEqual(old, value);
    if (value === undefined || key === 'properties' || INNER.includes(key)) return true;
    if (LOWER_BOUNDS.includes(key)) return value <= old;
    if (UPPER_BOUNDS.includes(key)) return value >= old;
    if (key === 'enum') return old?.every((item) => value.includes(item));
    if (key === 'required') return value.every((name) => old?.includes(name));
    return isDeepStrictEqual(old, value) || (key === 'type' && old === 'integer' && value === 'number');
  };
  return [
    ...Object.keys({ ...then, ...now }).flatMap((key) => (isKept(key) ? [] : `${path}: ${key}`)),
    ...INNER.flatMap((key) => (key in now ? narrowings(then[key] ?? {}, now[key], `${path}.${key}`) : [])),
    ...Object.entries(then.properties ?? {}).flatMap(([name, schema]) =>
      narrowings(schema, now.properties?.[name], `${path}.${name}`),
    ),
  ];
}
