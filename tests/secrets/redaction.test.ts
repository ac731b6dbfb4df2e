import { expect, test } from 'vitest';
import { withoutBodyCredentials, withoutQueryTokens, withoutUrlCredentials } from '../../src/secrets/redaction.js';

test.each([
  'https://ada:t0p@shop.test/',
  'postgres://ada:p@t0p@db.test:5432/shop',
  'href="//ada:t0p@shop.test/"',
  '{"next":"https:\\/\\/ada:t0p@shop.test"}',
  '/out?to=https%3A%2F%2Fada%3At0p%40shop.test',
  'https://ada:t0p-and-mo…',
  '/doku.php?id=start&do=logout&sectok=t0p',
  '/wp-login.php?action=logout&_wpnonce=t0p',
  '/inizio.php?id_sessione=20270101063130t0pURZPS2',
])('a credential in %s', (text) => expect(withoutUrlCredentials(text)).not.toContain('t0p'));

test('an address without one stays', () => {
  const text = 'http://localhost:30… https://shop.test/@ada?mail=ada@shop.test&token_name=ci // see a@b';
  expect(withoutUrlCredentials(text)).toBe(text);
});

test("a generated value in a link's query is hidden under any name", () => {
  const kept = '/a?page=2&id=123e4567-e89b-12d3-a456-426614174000&q=internationalization';
  expect(withoutQueryTokens(`${kept}&jeton=9f86d081884c7d659a2f`)).toBe(`${kept}&jeton=[secret]`);
});

test.each([
  ['<input value="t0p" name="_csrf" type="hidden">', false],
  ['<input type=hidden name=sectok value=t0p>', false],
  ["<input type='hidden' name='jeton' value='t0p9f86d081884c7d659a2f'>", false],
  ['<input type="password" name="senha" value="t0p">', false],
  ['<input type="hidden" name="page" value="t0p">', true],
])('the field %s in a body', (body, stays) => expect(withoutBodyCredentials(body).includes('t0p')).toBe(stays));
