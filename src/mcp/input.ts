import { PassThrough, type Readable } from 'node:stream';
import { lineSplitter, MAX_LINE_LENGTH } from '../system/lines.js';

/** Stdin in whole lines. By itself, the SDK would answer one that is too long by never answering again. */
export function boundedInput(): Readable {
  const lines = new PassThrough();
  const refuse = (): void => {
    const error = {
      code: -32600,
      message: `A message may have ${MAX_LINE_LENGTH / 1024 ** 2} MB. This one was dropped.`,
    };
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id: null, error })}\n`);
  };
  process.stdin.on(
    'data',
    lineSplitter((line) => lines.write(`${line}\n`), refuse),
  );
  return lines;
}
