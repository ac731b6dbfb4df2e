import { isDeepStrictEqual } from 'node:util';
import { sha256Of } from '../ledger/run.js';
import { parseJson } from '../system/lines.js';

/** Many servers give the same twice: as text, and as data that is its JSON or has it as the only field. */
const repeats = (data: unknown, text: string): boolean =>
  isDeepStrictEqual(Object.values(Object(data)), [text]) || isDeepStrictEqual(data, parseJson(text));

const BASE64_RUN = /[A-Za-z\d+/]{200,}={0,2}/g;
const hashOf = (data: string): string => `SHA-256 ${sha256Of(data).slice(0, 12)}`;

const asJson = (value: unknown): string =>
  JSON.stringify(
    value,
    (_, item) => (typeof item === 'string' ? item.replace(BASE64_RUN, (run) => `[base64, ${hashOf(run)}]`) : item),
    2,
  );

/** An MCP result as text to read and to compare. Anything but text is named by its hash. */
export function formatResult(result: unknown): string {
  const { content, isError: _, _meta, resultType: __, ...rest } = Object(result);
  if (!Array.isArray(content)) return asJson(result);
  const parts = content.map((part) => {
    if (typeof part?.text === 'string') return part.text;
    return typeof part?.data === 'string' ? `[${part.mimeType}, ${hashOf(part.data)}]` : asJson(part);
  });
  if (parts.some((text) => repeats(rest.structuredContent, text))) delete rest.structuredContent;
  return [...parts, ...(Object.keys(rest).length > 0 ? [asJson(rest)] : [])].join('\n');
}
