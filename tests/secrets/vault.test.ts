import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Vault } from '../../src/secrets/vault.js';
import { clip, quote } from '../../src/tree/text.js';
import { ESCAPINGS, SPELLINGS } from './encodings.js';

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

test('nothing is left of a secret in any spelling, under up to two layers of escapes', () => {
  const secrets = fc
    .string({ unit: fc.constantFrom(...'aZq741 üéя密😀&+%/\\"\'<@=;#-'), minLength: 4, maxLength: 24 })
    .map((text) => `Z${text}7`);
  const nameIn = (table) => fc.constantFrom(...Object.keys(table));
  fc.assert(
    fc.property(secrets, nameIn(SPELLINGS), nameIn(ESCAPINGS), nameIn(ESCAPINGS), (secret, spelling, inner, outer) => {
      const encoded = ESCAPINGS[outer](ESCAPINGS[inner](SPELLINGS[spelling](secret)));
      expect(vaultWith(secret).redact(`Got (${encoded}) today`)).toBe('Got ([secret]) today');
    }),
    { seed: 15, numRuns: 1500 },
  );
});

test('nor of one that is clipped after it was encoded', () => {
  const secrets = fc
    .string({ unit: fc.constantFrom(...'aZq741 üé&+/"<@'), minLength: 10, maxLength: 20 })
    .map((text) => `Zq7k${text}`);
  const nameIn = (table) => fc.constantFrom(...Object.keys(table));
  fc.assert(
    fc.property(
      secrets,
      nameIn(SPELLINGS),
      nameIn(ESCAPINGS),
      fc.integer({ min: 70, max: 99 }),
      (secret, spelling, escaping, percent) => {
        const encoded = ESCAPINGS[escaping](SPELLINGS[spelling](secret));
        const clipped = clip(encoded, Math.floor((encoded.length * percent) / 100));
        expect(vaultWith(secret).redact(`(${clipped}`)).toMatch(/^\(\[secret\]…$/);
      },
    ),
    { seed: 15, numRuns: 700 },
  );
});

test.each([
  ['Zq7-hunter-4410', 'Zq7-hunter-441'],
  ['Zq7-hunter-4410', 'q7-hunter-4410'],
  ['Zq7-hunter-4410', 'Zq7-hunt'],
  ['Zq7-hunter-4410', 'zQ7-Hunter-4410'],
  ['correct horse battery', 'correct+horse+batter'],
  ['4242424242424242', '4242 4242 4242 4242'],
  ['пароль', '%EF%E0%F0%EE%EB%FC'],
  ['9371', btoa('bob1:9371')],
])('%s is found as %s', (secret, shown) => expect(vaultWith(secret).redact(`(${shown})`)).toBe('([secret])'));

test.each([
  ['k=Zq7%20h%C3…', 'k=[secret]…'],
  ['k=Zq7+h...', 'k=[secret]...'],
  [`${btoa('ada:Zq7 hunt').slice(0, 11)}…`, '[secret]…'],
])('a cut through an encoded secret: %s', (text, redacted) =>
  expect(vaultWith('Zq7 hünter', 'Zq7 hunt').redact(text)).toBe(redacted),
);

test("an app's own words stay, though a password resembles them", () => {
  const text = 'Admin area: Password, Loading…, correct horse, a%20b &amp; c \\n d3JpdGU= 0a1b2c3d';
  expect(vaultWith('admin', 'Password1', 'ingrid77', 'correct horse battery staple').redact(text)).toBe(text);
});

test('a key of many lines is hidden', () => {
  const key = Array.from({ length: 300 }, (_, line) => btoa(`line ${line} of a long key`.repeat(2))).join('\n');
  expect(vaultWith(key).redact(`(${quote(key)})`)).toBe('("[secret]")');
});

test('what was stored is redacted once for many new secrets, and not again for known ones', () => {
  let redactions = 0;
  const vault = new Vault(() => redactions++);
  expect([vault.add('first-key-1', 'second-key-2'), vault.add('second-key-2', 'first-key-1')]).toEqual([true, false]);
  expect([redactions, vault.redact('first-key-1, second-key-2')]).toEqual([1, '[secret], [secret]']);
});
