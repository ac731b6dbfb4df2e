// The response modes `compact` and `delta`, in which the envelope alone carries the result.
import { crc32 } from 'node:zlib';
import type { Envelope, ToolResult } from './result.js';

type Observation = Record<string, unknown> & { page?: { url?: string }; targets?: string[] };

const POINTER = 'See structuredContent.';
const MAX_DELTAS = 16;
const USUAL_SECTION = 5;

const isDefault = (value: unknown): boolean =>
  value === null || value === undefined || (Array.isArray(value) && value.length === 0);
const withoutDefaults = <Given extends object>(given: Given): Partial<Given> =>
  Object.fromEntries(Object.entries(given).filter(([, value]) => !isDefault(value))) as Partial<Given>;
const sizeOf = (value: unknown): number => JSON.stringify(value).length;

/** Of the element alone, whatever its value and states. */
const hashOf = (line = ''): number => crc32(line.replace(/ (?:= "|\[).*/s, ''));

/**
 * A delta replaces a field whole, so the outline is cut into fields: `targets`, then those that `continued`
 * names. The lines themselves decide where to cut, so that a new line disturbs only its own section.
 */
function inSections({ targets = [], ...rest }: Observation): Observation {
  const sections = new Map<string, string[]>();
  let current: string[] = [];
  sections.set('targets', current);
  for (const line of targets) {
    const hash = hashOf(line);
    const name = `targets_${(hash >>> 16).toString(36)}`;
    if (hash % USUAL_SECTION === 0 && current.length > 1 && !sections.has(name)) {
      current = [];
      sections.set(name, current);
    }
    current.push(line);
  }
  return { ...rest, ...withoutDefaults({ continued: [...sections.keys()].slice(1) }), ...Object.fromEntries(sections) };
}

export class Compactor {
  private base: { id: number; observation: Observation; deltas: number } | undefined;
  private lastId = 0;

  /** Errors and screenshots stay whole. `isRefresh` is for an observation that was asked for, or is of another page. */
  shrink(result: ToolResult, { isRefresh, withDeltas }: { isRefresh: boolean; withDeltas: boolean }): ToolResult {
    if (result.isError) this.base = undefined;
    if (result.isError || !result.envelope) return result;
    const { stages: _, data: given = {}, ...envelope } = result.envelope;
    const observation = given.observation ? inSections(withoutDefaults(given.observation as Observation)) : undefined;
    const data = { ...given, ...(observation && (withDeltas ? this.delta(observation, isRefresh) : { observation })) };
    return { isError: false, text: POINTER, envelope: { ...withoutDefaults(envelope), data } as Partial<Envelope> };
  }

  private delta(observation: Observation, isRefresh: boolean): { observation: Observation; snapshot: object } {
    const { base } = this;
    const id = ++this.lastId;
    const full = { observation, snapshot: { id, mode: 'full' } };
    this.base = { id, observation, deltas: 0 };
    if (!base || isRefresh || base.deltas >= MAX_DELTAS || base.observation.page?.url !== observation.page?.url)
      return full;
    const changed = Object.entries(observation).filter(
      ([field, value]) => JSON.stringify(value) !== JSON.stringify(base.observation[field]),
    );
    const removed = Object.keys(base.observation).filter((field) => !(field in observation));
    const partial = {
      observation: Object.fromEntries(changed),
      snapshot: { id, mode: 'delta', base_id: base.id, removed },
    };
    if (sizeOf(partial) >= sizeOf(full)) return full;
    this.base.deltas = base.deltas + 1;
    return partial;
  }
}
