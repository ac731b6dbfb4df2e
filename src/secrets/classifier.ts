// Decides from a name whether its value is a secret. Names only add caution: masking is what makes a field secret.
import { splitIdentifier } from '../tree/text.js';

const wholeWord = (words: string): string => `(?<![a-z])(?:${words})(?![a-z])`;

// Secret in every context. The short words never count inside a longer word, such as "shipping".
const LONG_WORDS = 'pass(?:w(?:or)?d|wort|phrase|code)|secret|token|(?:api|access|private|licen[cs]e)[ _-]?key';
const SHORT_WORDS = wholeWord('pin|otp|jwt|cvv|cvc');
const TRANSLATIONS = `mot de passe|contraseña|kennwort|wachtwoord|lösenord|salasana|пароль|密码|密碼|パスワード|비밀번호|${wholeWord('passord|senha|hasło|heslo|jelszó|şifre')}`;

// A label needs whole words, so that "Secretary" stays readable.
const LABEL = new RegExp(`${wholeWord(LONG_WORDS)}|${SHORT_WORDS}|${TRANSLATIONS}`, 'giu');
const ANYWHERE = new RegExp(`${LONG_WORDS}|${SHORT_WORDS}|${TRANSLATIONS}`, 'iu');
// Secret only in machine names. On screen these are ordinary: "Boarding pass", "Cookie policy", "Email signature".
const MACHINE_ONLY = new RegExp(
  `${wholeWord('pass|pwd?|sid|sig|auth|hmac')}|(?:sec|auth|form|req)_?tok|nonce|sess_?key|(?:user|new|old|confirm)pass|cookie|credential|authori[sz]ation|session[_-]?(?:id|key)?$|signature|[cx]srf|card[_-]?number`,
  'i',
);
const SECRET_IF_LONG = /^(?:code|key)$|^id[_-]?(?:sess|sesi)\w*$|^sess(?:ione|ao)?$|^sesion$/i;
const MIN_KEY_LENGTH = 16;

// In "Token name" or "Secret Santa" the next word is what the field holds. After these words it is still the secret.
const STILL_SECRET =
  'code|key|value|string|phrase|answer|number|secret|token|hash|confirm\\p{L}*|verif\\p{L}*|again|repeat\\p{L}*|required|optional|' +
  'field|input|box|entry|text|here|below|above|near|under|for|of|to|from|in|on|at|with|if|or|and|you|we|that|sent|is|must|' +
  'd[eu]?|del|actuel|actual|nuev[ao]|à|para|für|bestätigen|wiederholen|eingeben|для|от|ещ[её]|повторно|确认|確認|を|の確認|の再|再|확인';
const NEXT_WORD = new RegExp(`^(?:\\s+|[-_]|'s )?(?!(?:${STILL_SECRET})(?![a-zа-я]))\\p{L}`, 'iu');
// "Secret key name"
const SECOND_WORD = /^[\s_-]+(?:key|code)(?![a-z])/i;
// "Name of the token", "Indice du mot de passe", "Forgot password?"
const ABOUT_IT =
  /(?:\b(?:forgot(?:ten)?|lost|search|filter|find|about|without|describe|rename|(?:name|identify) (?:your|this|the)|e\.g\.)(?: \S+){0,2}|\S (?:of|for|d[eou]|del|des|für|zum)(?: (?:the|this|your|an?|new|la|votre|das))*|忘记|忘記) ?$/iu;
const REPEATS_IT = /confirm|value|valeur|valor|repe|répé/i;
// `token_name`, `passwordHint`
const ATTRIBUTE = /[ .[-](?:name|label|hint|title|description|type|count|length)\]?$/i;

const matches = (pattern: RegExp, text: string): boolean => pattern.test(text) || pattern.test(splitIdentifier(text));

/** A field's label, placeholder or name in code. */
export const isSecretLabel = (label: string): boolean =>
  secretWordsIn(label).some(
    ([before, after]) =>
      !NEXT_WORD.test(after.replace(SECOND_WORD, '')) && (!ABOUT_IT.test(before) || REPEATS_IT.test(before)),
  );

/** It has a word for a secret, though it may ask for something else. */
export const mentionsSecret = (label: string): boolean => secretWordsIn(label).length > 0;

const secretWordsIn = (label: string): [before: string, after: string][] =>
  [label, splitIdentifier(label)].flatMap((text) =>
    [...text.matchAll(LABEL)].map(({ 0: word, index }): [string, string] => [
      text.slice(0, index),
      text.slice(index + word.length),
    ]),
  );

/** A secret that a checkout asks for, and so no sign of a sign-in form. */
export const isCardCodeLabel = (label: string): boolean => /\bcv[vc]\b/i.test(label);

/** The line at which a terminal program waits for input, or a page's prompt. */
export const isSecretPrompt = (line: string): boolean =>
  mentionsSecret(line) ? isSecretLabel(line) : matches(ANYWHERE, line);

/** A machine name: a header, a query parameter, a JSON key or a command-line flag. */
export const isSecretName = (name: string): boolean =>
  (MACHINE_ONLY.test(name) || matches(ANYWHERE, name)) && !isAttributeName(name);

/** It names something about a secret, and not the secret. */
export const isAttributeName = (name: string): boolean => ATTRIBUTE.test(splitIdentifier(name));

/** Under "code" and "key", short values are promotion codes and sort keys. Long ones are OAuth codes and API keys. */
export const isSecretPair = (name: string, value: string): boolean =>
  value !== '' && (isSecretName(name) || (SECRET_IF_LONG.test(name) && value.length >= MIN_KEY_LENGTH));

/** An environment variable. There, any KEY is a secret, and PWD is the working directory. */
export const isSecretVariable = (name: string): boolean =>
  name !== 'PWD' && (isSecretName(name) || /(?:^|_)key(?:_|$)/i.test(name));

/** Long, with letters and digits and no separator, as a generated token is and a word, slug or UUID is not. */
export const looksGenerated = (text: string): boolean =>
  (text.match(/[a-z\d]{16,}/gi) ?? []).some((run) => /\d/.test(run) && /[a-z]/i.test(run)) ||
  (/^[\w+/=:%.-]{16,}$/.test(text) && (text.match(/[a-z][A-Z]/g) ?? []).length > 2 && /\d/.test(text));

/** One long word with letters and digits. */
export const looksLikePassword = (text: string): boolean =>
  /^\S{8,}$/.test(text) && /\p{L}/u.test(text) && /\d/.test(text);
