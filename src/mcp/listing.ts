import type { Tool as ListedTool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Tool } from '../tools/tool.js';

// The keywords that every host and model provider accepts. Validation still enforces the rest.
const PORTABLE = new Set([
  'type',
  'properties',
  'required',
  'items',
  'enum',
  'default',
  'description',
  'minimum',
  'maximum',
  'maxItems',
]);

export function listed({ name, title, description, input, effect, world }: Tool): ListedTool {
  return {
    name,
    title,
    description,
    inputSchema: portable(z.toJSONSchema(input, { io: 'input' })) as ListedTool['inputSchema'],
    annotations: {
      title,
      readOnlyHint: effect === 'read',
      idempotentHint: effect === 'read',
      destructiveHint: effect === 'destructive',
      openWorldHint: world === 'open',
    },
  };
}

function portable(schema: object): object {
  // Some hosts require `properties` on every object schema, even one that accepts any key.
  const whole = 'type' in schema && schema.type === 'object' ? { properties: {}, ...schema } : schema;
  const kept = Object.entries(whole).filter(([keyword]) => PORTABLE.has(keyword));
  return Object.fromEntries(
    kept.map(([keyword, value]) => {
      if (keyword === 'items') return [keyword, nested(value)];
      if (keyword !== 'properties') return [keyword, value];
      const properties = Object.entries<object>(value).map(([name, property]) => [name, nested(property)]);
      return [keyword, Object.fromEntries(properties)];
    }),
  );
}

/** Where an object lists no key and does not say that it takes any, some models' endpoints can only send `{}`. */
function nested(schema: object): object {
  const kept: { properties?: object } = portable(schema);
  return kept.properties && Object.keys(kept.properties).length === 0 ? { ...kept, additionalProperties: true } : kept;
}
