// A line for each call to a model, for `argus tokens`. Appending lets several commands share the file.

import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../system/errors.js';
import { inArgusHome } from '../../system/paths.js';

const usage = z.object({
  time: z.string(),
  provider: z.string(),
  model: z.string(),
  input: z.number(),
  output: z.number(),
});
export type Usage = z.output<typeof usage>;

export const usageFile = (): string => inArgusHome('tokens.jsonl');

export function noteUsage(call: Omit<Usage, 'time'>): void {
  try {
    mkdirSync(dirname(usageFile()), { recursive: true, mode: 0o700 });
    appendFileSync(usageFile(), `${JSON.stringify({ format_version: 1, time: new Date().toISOString(), ...call })}\n`);
  } catch (error) {
    console.error(`argus: this call's tokens were not counted: ${messageOf(error)}`);
  }
}

export function readUsage(): { calls: Usage[]; unreadable: number } {
  const lines = existsSync(usageFile()) ? readFileSync(usageFile(), 'utf8').split('\n').filter(Boolean) : [];
  const calls = lines.flatMap((line) => {
    try {
      return [usage.parse(JSON.parse(line))];
    } catch {
      return [];
    }
  });
  return { calls, unreadable: lines.length - calls.length };
}
