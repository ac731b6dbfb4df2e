import { spawn } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { createInterface } from 'node:readline';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { SERVER } from '../../scripts/lib/client.mjs';
import { loadCapsule } from '../../src/ledger/capsules.js';
import { MAX_DESCRIPTION_LENGTH, parseDescription, parseMenuPath } from '../../src/locator/grammar.js';
import { MAX_LINE_LENGTH } from '../../src/system/lines.js';
import { scratchFolder } from '../support/host.js';
import { newProject } from '../support/project.js';

test('what is too long or too deep is refused with its bound, and the server lives on', async () => {
  const server = spawn(process.execPath, [SERVER], { cwd: scratchFolder(), stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void server.stdin.end());
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const answerTo = async (name, args) => {
    server.stdin.write(
      `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${args}}}\n`,
    );
    const { result, error } = JSON.parse((await lines.next()).value);
    return error?.message ?? result.content[0].text;
  };
  const typing = (length) => `{"description":"Name","text":"${'x'.repeat(length)}"}`;
  const claim = (verify) => `{"title":"A","severity":"low","verify":{"steps":${verify}}}`;

  expect(await answerTo('type_into', typing(MAX_LINE_LENGTH))).toContain('over the limit of 96 MB');
  expect(await answerTo('type_into', typing(12_000_000))).toMatch(/^\[invalid_argument\].*at most 20000 characters/);
  expect(await answerTo('click_what', `{"description":"${'x'.repeat(1001)}"}`)).toMatch(/^\[invalid_argument\].*1000/);
  expect(await answerTo('record_bug', claim(`${'['.repeat(20_000)}${']'.repeat(20_000)}`))).toContain(
    'nested over 12 deep',
  );
  expect(await answerTo('record_bug', claim(`"${'x'.repeat(500_000)}"`))).toContain('at most 500000 characters');
  expect(await answerTo('type_into', typing(20_000))).toMatch(/^\[no_session\]/);
});

test('a file past its bound is refused', () => {
  const { home, write } = newProject();
  truncateSync(write('.argus/capsules/site/big.json', ''), 51_000_000);
  expect(() => loadCapsule(home, 'big', 'http://site')).toThrow('larger than the limit of 50 MB');
});

test('any description has a bounded number of readings, the most literal first', () => {
  const word = fc.oneof(
    fc.constantFrom('in', 'near', 'next to', 'the', 'last', '#2', 'button', 'text area', '>', '"', '\\', '[', '= "'),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  const description = fc
    .array(word, { maxLength: 300, size: 'max' })
    .map((words) => words.join(' ').slice(0, MAX_DESCRIPTION_LENGTH));
  fc.assert(
    fc.property(description, (text) => {
      const costs = parseDescription(text).map(({ cost }) => cost);
      expect(costs.length > 0).toBe(text.trim() !== '');
      expect(costs.length).toBeLessThan(20_000);
      expect(costs).toEqual(costs.toSorted((a, b) => a - b));
      expect(parseMenuPath(text) ?? []).not.toContain('');
    }),
    { seed: 1, numRuns: 200 },
  );
});
