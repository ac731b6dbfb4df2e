// The scenario format for editors, from the declarations that read it.
import { z } from 'zod';
import { STEPS } from '../../runner/written-steps.js';
import type { StepSyntax } from '../../steps/syntax.js';
import { HEADER, SERVE, TARGETS } from './scenario.js';

export function schemaOfFields(fields: z.ZodRawShape): Record<string, unknown> {
  const { $schema: _, required: __, ...schema } = z.toJSONSchema(z.strictObject(fields), { io: 'input' });
  // What is converted before it is checked passes for optional in the library's own list.
  const required = Object.keys(fields).filter((name) => !z.safeParse(fields[name] as z.ZodType, undefined).success);
  return { ...schema, required };
}

/** An editor takes `42` and `true` for a number and a truth, and a list of one may be written as its item. */
function asWritten(schema: unknown): unknown {
  if (typeof schema !== 'object' || schema === null) return schema;
  if (Array.isArray(schema)) return schema.map(asWritten);
  const inner = Object.fromEntries(
    Object.entries(schema).map(([key, value]) => [key, key === 'propertyNames' ? value : asWritten(value)]),
  );
  if (inner.type === 'string' && !inner.enum) return { ...inner, type: ['string', 'number', 'boolean'] };
  return inner.type === 'array' ? { anyOf: [inner, inner.items] } : inner;
}

function schemaOfKind({ about, short, fields }: StepSyntax): object {
  const long = schemaOfFields(fields) as { properties: Record<string, object>; required: string[] };
  const brief = short ? [long.properties[short]] : long.required.length === 0 ? [{ enum: [true, null] }] : [];
  return { description: about, anyOf: asWritten([...brief, long]) };
}

export function scenarioSchema(): object {
  const step = {
    type: 'object',
    maxProperties: 1,
    additionalProperties: false,
    properties: Object.fromEntries(Object.entries(STEPS).map(([name, kind]) => [name, schemaOfKind(kind)])),
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Argus scenario',
    type: 'object',
    additionalProperties: false,
    required: ['target', 'steps'],
    properties: {
      ...(asWritten(schemaOfFields(HEADER).properties) as object),
      serve: asWritten(schemaOfFields(SERVE)),
      target: { oneOf: asWritten(Object.values(TARGETS).map(schemaOfFields)) },
      steps: {
        type: 'array',
        minItems: 1,
        items: { anyOf: [step, { type: ['string', 'null'], description: 'A sentence for the model.' }] },
      },
    },
  };
}
