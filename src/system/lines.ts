// Newline-delimited JSON, used by the helper pipe and by MCP.

/** Large enough for a base64 screenshot of the largest displays. */
export const MAX_LINE_LENGTH = 96 * 1024 * 1024;

/** Turns chunks of bytes into lines. A line past the limit is reported once and dropped as it arrives. */
export function lineSplitter(
  onLine: (line: string) => void,
  onOverflow: () => void,
  limit = MAX_LINE_LENGTH,
): (chunk: Buffer) => void {
  let pieces: Buffer[] = [];
  let length = 0;
  const append = (piece: Buffer): void => {
    if (length <= limit && length + piece.length > limit) onOverflow();
    length += piece.length;
    if (length > limit) pieces = [];
    else pieces.push(piece);
  };
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
      append(chunk.subarray(start, end));
      const line = Buffer.concat(pieces).toString('utf8');
      [pieces, length, start] = [[], 0, end + 1];
      if (line.trim()) onLine(line);
    }
    append(chunk.subarray(start));
  };
}

export function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
