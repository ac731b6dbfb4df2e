import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Helper } from '../../../src/drivers/desktop/helper/helper.js';
import { Deadline } from '../../../src/system/deadline.js';
import { lineSplitter } from '../../../src/system/lines.js';

test('lines survive any chunking, and one past the limit is dropped alone', () => {
  const line = fc.string({ unit: 'grapheme', maxLength: 20 }).map((text) => JSON.stringify(text));
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 50 }), (lines, size) => {
      const received = [];
      const feed = lineSplitter(
        (text) => received.push(text),
        () => received.push('overflow'),
        30,
      );
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
      for (let at = 0; at < bytes.length; at += size) feed(bytes.subarray(at, at + size));
      expect(received).toEqual(lines.map((text) => (Buffer.byteLength(text) > 30 ? 'overflow' : text)));
    }),
    { seed: 2026 },
  );
});

/** A helper that greets properly and then runs `misbehaviour` for each request. */
function faultyHelper(misbehaviour) {
  const script = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const answer = (result) => console.log(JSON.stringify({ id, result }));
    if (method === 'hello') answer({ protocol: 1, platform: 'linux' });
    else if (method === 'release') answer({});
    else if (method) { ${misbehaviour} }
  });`;
  const helper = new Helper(async () => ({ argv: [process.execPath, '-e', script], env: {} }));
  onTestFinished(() => helper.close());
  return helper;
}

const app = { pid: 1, started: '1' };

test.each([
  ['prints prose', "console.log('Warning!')", 'not a response'],
  ['answers in the wrong shape', 'answer({ apps: 3 })', 'sent an invalid response'],
  ['dies', "console.error('out of luck'); process.exit(3)", 'exited with code 3. Its stderr: "out of luck"'],
])('a helper that %s fails the call and is replaced', async (_, misbehaviour, output) => {
  const helper = faultyHelper(misbehaviour);
  await Deadline.within(30_000, async (deadline) => {
    await expect(helper.call('apps', {}, deadline)).rejects.toMatchObject({
      code: 'helper_failed',
      message: expect.stringContaining(output),
    });
    await expect(helper.call('type', { app, text: 'x' }, deadline)).rejects.toMatchObject({ code: 'outcome_unknown' });
    expect(await helper.call('release', {}, deadline)).toEqual({});
  });
});

test('a helper that cannot be started says so', async () => {
  const helper = new Helper(async () => ({ argv: ['/no/such/helper'], env: {} }));
  await expect(Deadline.within(30_000, (deadline) => helper.call('apps', {}, deadline))).rejects.toThrow('ENOENT');
});
