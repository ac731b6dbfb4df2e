import { z } from 'zod';
import { brief } from '../../src/tools/arguments.js';
import { toolsOf } from '../../src/tools/catalog.js';
import { PROFILES } from '../../src/tools/profiles.js';
import type { Tool } from '../../src/tools/tool.js';
import { code, fromPlainText, table } from './markdown.js';

type Schema = z.core.JSONSchema.JSONSchema;

/** The manual has one table for each set of profiles. */
const TABLES: Record<string, string> = {
  'web advanced full': 'web',
  'advanced full': 'advanced',
  'screen full': 'desktop',
  full: 'coordinates',
  'web advanced screen full': 'shared',
};
const TYPES: Record<string, string> = { string: 'text', array: 'list' };

export function toolTables(): Record<string, string> {
  const all = toolsOf('full');
  const homeless = all.find((tool) => !TABLES[profilesOf(tool)]);
  if (homeless)
    throw new Error(`No table is for the profiles of ${homeless.name}. Add one to TABLES and docs/tools.md.`);
  const tables = Object.entries(TABLES).map(([profiles, name]) => {
    const rows = all.filter((tool) => profilesOf(tool) === profiles).map(rowOf);
    const leftOut = all
      .filter((tool) => profilesOf(tool) === profiles && tool.isRarelyNeeded)
      .map((tool) => code(tool.name));
    const standard = /web|screen/.test(profiles)
      ? ` Also \`standard\`${leftOut.length > 0 ? `, except ${leftOut.join(', ')}` : ''}.`
      : '';
    return [
      name,
      `Profiles: ${profiles.split(' ').map(code).join(', ')}.${standard}\n\n${table(['Tool', 'Arguments', 'What it does'], rows)}`,
    ];
  });
  const briefLines = argumentsOf(z.object(brief)).map((line) => `- ${line}`);
  return { ...Object.fromEntries(tables), brief: briefLines.join('\n') };
}

const profilesOf = (tool: Tool): string =>
  PROFILES.filter((profile) => profile !== 'standard' && toolsOf(profile).includes(tool)).join(' ');

function rowOf({ name, input, description }: Tool): string[] {
  const hasBrief = Object.entries(brief).every(([key, field]) => input.shape[key] === field);
  const own = Object.entries(input.shape).filter(([key]) => !(hasBrief && key in brief));
  const lines = [...argumentsOf(z.object(Object.fromEntries(own))), ...(hasBrief ? ['[the brief](#the-brief)'] : [])];
  return [code(name), lines.join('<br>'), fromPlainText(description)];
}

export function argumentsOf(input: z.ZodObject): string[] {
  const { properties = {} } = z.toJSONSchema(input, { io: 'input' });
  return Object.entries(input.shape).map(([name, field]) => {
    // The schema has no default for what is converted before it is checked, so the field itself is asked.
    const { success, data } = z.safeParse(field, undefined);
    return argument(name, { ...(properties[name] as Schema), default: data }, !success);
  });
}

function argument(name: string, schema: Schema, isRequired: boolean): string {
  const given = JSON.stringify(schema.default);
  const fallback = given === undefined || ['""', '[]', '{}'].includes(given) ? '' : ` = ${schema.default}`;
  const about = schema.description ? ` (${fromPlainText(schema.description.replace(/\.$/, ''))})` : '';
  return `${isRequired ? `**${code(name)}**` : code(name)} ${typeOf(schema)}${fallback}${about}`;
}

function typeOf(schema: Schema): string {
  const { type, anyOf, items, properties, required, minimum, maximum } = schema;
  if (schema.enum) return schema.enum.join(' / ');
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  if (properties && Object.keys(properties).length > 0)
    return `{${Object.entries(properties)
      .map(([name, inner]) => argument(name, inner as Schema, !!required?.includes(name)))
      .join('; ')}}`;
  const longest = schema.maxLength ?? schema.maxItems;
  return [
    TYPES[String(type)] ?? [type ?? 'any'].flat().join(' or '),
    longest !== undefined && `≤${longest}`,
    (minimum ?? maximum) !== undefined && `${minimum ?? ''}…${maximum ?? ''}`,
    items && `of ${typeOf(items as Schema)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
