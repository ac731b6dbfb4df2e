// An app appends its stdout and stderr to files, so it never waits for a reader.
import {
  closeSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  writeFileSync,
} from 'node:fs';

const MAX_BYTES = 1_000_000;
const NOTHING = Buffer.alloc(0);

function contentOf(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch {
    return NOTHING;
  }
}

/** How many bytes came before the file's first. */
const baseOf = (path: string): number => Number(contentOf(`${path}.base`).toString());

function readRange(file: number, start: number, end: number): Buffer {
  const buffer = Buffer.alloc(Math.max(0, end - start));
  return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
}

/** Empties a file that has grown too large, and keeps its end beside it. */
export function rotate(path: string): void {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= MAX_BYTES) return;
  const file = openSync(path, 'r+');
  try {
    const { size } = fstatSync(file);
    const kept = readRange(file, size - MAX_BYTES, size);
    const late = readRange(file, size, fstatSync(file).size);
    ftruncateSync(file, 0);
    writeFileSync(`${path}.old`, Buffer.concat([kept, late]));
    writeFileSync(`${path}.base`, String(baseOf(path) + size + late.length));
  } finally {
    closeSync(file);
  }
}

/** The newest bytes from `offset` on, at most `limit`. `end` counts all that was ever written. */
export function readOutput(path: string, offset: number, limit = MAX_BYTES): { bytes: Buffer; end: number } {
  rotate(path);
  const [base, size] = [baseOf(path), statSync(path, { throwIfNoEntry: false })?.size];
  if (size === undefined) return { bytes: NOTHING, end: 0 };
  const start = Math.max(offset, base + size - limit);
  const old = start < base ? contentOf(`${path}.old`).subarray(start - base) : NOTHING;
  const file = openSync(path, 'r');
  try {
    return { bytes: Buffer.concat([old, readRange(file, Math.max(0, start - base), size)]), end: base + size };
  } finally {
    closeSync(file);
  }
}
