import { expect, test } from 'vitest';
import { Program } from '../../../src/drivers/terminal/program.js';

test('all that a program printed shows, though it ended before any of it was read', async () => {
  const line = (number) => `${number} 日本語のテキスト`;
  const program = await Program.start({
    command: 'i=0; while [ $i -lt 300 ]; do echo "$i 日本語のテキスト"; i=$((i + 1)); done',
    columns: 80,
    rows: 24,
  });
  // A busy machine: nothing is read while the program prints and ends.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
  await expect.poll(() => program.exit, { timeout: 30_000 }).toEqual({ code: 0 });
  expect(program.lines()).toEqual(Array.from({ length: 300 }, (_, number) => line(number)));
});
