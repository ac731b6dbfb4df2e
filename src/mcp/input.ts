import { PassThrough, type Readable } from 'node:stream';
import { lineSplitter, MAX_LINE_LENGTH } from '../system/lines.js';

/** Stdin with oversized lines dropped. The SDK would stop responding after one. */
export function boundedInput(): Readable {
  const lines = new PassThrough();
  const refuse = (): void => {
    const error = { code: -32600, message: `Dropped a message over the limit of ${MAX_LINE_LENGTH / 1024 ** 2} MB.` };
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id: null, error })}\n`);
  };
  const onData = lineSplitter((line) => lines.write(`${line}\n`), refuse);
  process.stdin.on('data', onData);
  return lines;
}
