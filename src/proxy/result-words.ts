import { isDeepStrictEqual } from 'node:util';
import { sha256Of } from '../ledger/run.js';
import { parseJson } from '../system/lines.js';

/** Many servers give the same twice: as text, and as data that is its JSON or has it as the only field. */
const repeats = (data: unknown, text: string): boolean =>
  isDeepStrictEqual(Object.values(Object(data)), [text]) || isDeepStrictEqual(data, parseJson(text));

/** An MCP result as text to read and to compare. Anything but text is named by its hash. */
export function formatResult(result: unknown): string {
  const { content, isError: _, _meta, ...rest } = Object(result);
  if (!Array.isArray(content)) return JSON.stringify(result, undefined, 2);
  const parts = content.map((part) => {
    if (typeof part?.text === 'string') return part.text;
    return typeof part?.data === 'string'
      ? `[${part.mimeType}, SHA-256 ${sha256Of(part.data).slice(0, 12)}]`
      : JSON.stringify(part, undefined, 2);
  });
  if (parts.some((text) => repeats(rest.structuredContent, text))) delete rest.structuredContent;
  return [...parts, ...(Object.keys(rest).length > 0 ? [JSON.stringify(rest, undefined, 2)] : [])].join('\n');
}
