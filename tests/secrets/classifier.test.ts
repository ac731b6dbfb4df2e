import { expect, test } from 'vitest';
import {
  isSecretLabel,
  isSecretName,
  isSecretPair,
  isSecretPrompt,
  isSecretVariable,
} from '../../src/secrets/classifier.js';

const CONTEXTS = { label: isSecretLabel, prompt: isSecretPrompt, name: isSecretName, variable: isSecretVariable };
const secretIn = (text) => Object.keys(CONTEXTS).filter((context) => CONTEXTS[context](text));

test.each([
  [
    ['label', 'prompt', 'name', 'variable'],
    'Password, password2, passwd, Passphrase, Passwort, Mot de passe, Contraseña, Пароль, 密码, PIN, userPin, OTP, CVV, jwt, client_secret, GH_TOKEN, API key, apiKey, APIKEY, x-api-key, License key, privateKey',
  ],
  [['prompt', 'name', 'variable'], 'Secretary, max_tokens, PGPASSWORD'],
  [
    ['name', 'variable'],
    'Session, sessionId, Email signature, Cookie policy, Boarding pass, DB_PASS, MYSQL_PWD, pwd, auth, Authorization, credentials, csrf, card_number, newpass',
  ],
  [['name'], 'PWD'],
  [['variable'], 'Key, STRIPE_KEY, sort_key'],
  [[], 'Author, Shipping, Passenger, Compass, Keyboard, Footprint, session_count, OLDPWD, HOME, BASE_URL'],
])('secret as %j: %s', (contexts, names) => {
  for (const name of names.split(', ')) expect(secretIn(name), name).toEqual(contexts);
});

test.each([
  ['[sudo] password for ada:', true],
  ["Enter passphrase for key '/home/ada/.ssh/id_ed25519':", true],
  ['Enter your API key:', true],
  ['Session name:', false],
  ['Press any key', false],
  ['1 pass, 0 fail >', false],
])('the prompt %s', (line, isSecret) => expect(isSecretPrompt(line)).toBe(isSecret));

test.each([
  ['code', 'SPRING10', false],
  ['code', '4/0AX4XfWh-8Jk2mQpZr', true],
  ['key', 'price', false],
  ['token', 'x', true],
  ['token', '', false],
])('%s=%s', (name, value, isSecret) => expect(isSecretPair(name, value)).toBe(isSecret));

test('a label that only mentions a secret asks for something else', () => {
  const labels =
    'Token name, Secret key name, Name your token, note to identify your new token, token_name, tokenName, Token-Name, Password hint, Secret Santa, Secret question, Forgot password?, Forgot your password? Enter your email, Name of the token, Name for this API key, API key description, Token expiry (days), Password length, Search by token, Pin message, Email for password reset, Passwort-Hinweis, Indice du mot de passe, Nombre del token, 密码提示, パスワードのヒント';
  for (const label of labels.split(', '))
    expect([isSecretLabel(label), isSecretPrompt(`${label}:`)], label).toEqual([false, false]);
  for (const name of ['token_name', 'passwordHint', 'token[name]']) expect(isSecretName(name), name).toBe(false);
});

test('a label that asks for the secret itself', () => {
  const labels =
    'Password *, Password (again), Confirm password, Password confirmation, Secret key, Secret access key, Secret answer, PIN code, API key for OpenAI, Personal access token, Paste your token here, Enter your password to continue, Value of the secret, Passwort wiederholen, Confirmation du mot de passe, Token de acceso, 确认密码, password field "Key", Password in Sign in';
  for (const label of labels.split(', ')) expect(isSecretLabel(label), label).toBe(true);
});
