import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Vault } from '../../src/secrets/vault.js';
import { clip, quote } from '../../src/tree/text.js';

const vaultWith = (...secrets) => {
  const vault = new Vault();
  for (const secret of secrets) vault.add(secret);
  return vault;
};

test('a secret is hidden at any depth, plain or quoted', () => {
  const secrets = fc
    .string({ unit: fc.constantFrom(...'QZ7"\\.*$(é😀…'), minLength: 3, maxLength: 20 })
    .map((text) => `Q${text}Z`);
  fc.assert(
    fc.property(secrets, (secret) => {
      const redacted = vaultWith(secret).redact({
        list: [{ text: `a ${secret} b` }],
        quoted: quote(`is ${secret}`),
        count: 3,
      });
      expect(redacted).toEqual({ list: [{ text: 'a [secret] b' }], quoted: '"is [secret]"', count: 3 });
    }),
    { seed: 2026, numRuns: 500 },
  );
});

test('the piece of a secret that clipping leaves is hidden', () => {
  const vault = vaultWith('correct-horse');
  expect(vault.redact(clip('Token: correct-horse', 16))).toBe('Token: [secret]…');
  expect(vault.redact('…ect-horse was refused')).toBe('…[secret] was refused');
});

test('a secret that holds another is hidden whole', () => {
  expect(vaultWith('pass', 'passphrase').redact('my passphrase')).toBe('my [secret]');
});

test("a common word as a password garbles neither Argus's own fields nor its paths", () => {
  const vault = vaultWith('high', 'secret');
  vault.keepPathsUnder('/home/high/reports');
  const record = { severity: 'high', title: 'high', message: 'See /home/high/reports/report_1.html, secret' };
  const redacted = { severity: 'high', title: '[secret]', message: 'See /home/high/reports/report_1.html, [secret]' };
  expect(vault.redact(record)).toEqual(redacted);
  expect(vault.redact(redacted)).toEqual(redacted);
});
