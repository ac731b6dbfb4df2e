// Decides from a name whether its value is a secret.
import { splitIdentifier } from '../tree/text.js';

const wholeWord = (words: string): string => `(?<![a-z])(?:${words})(?![a-z])`;

// Secret in every context. The short words never count inside a longer word, such as "shipping".
const LONG_WORDS = 'pass(?:w(?:or)?d|wort|phrase|code)|secret|token|(?:api|access|private|licen[cs]e)[ _-]?key';
const SHORT_WORDS = wholeWord('pin|otp|jwt|cvv|cvc');
const TRANSLATIONS = 'mot de passe|contraseña|пароль|密码|パスワード';

// A label needs whole words, so that "Secretary" stays readable.
const LABEL = new RegExp(`${wholeWord(LONG_WORDS)}|${SHORT_WORDS}|${TRANSLATIONS}`, 'iu');
const ANYWHERE = new RegExp(`${LONG_WORDS}|${SHORT_WORDS}|${TRANSLATIONS}`, 'iu');
// Secret only in machine names. On screen these are ordinary: "Boarding pass", "Cookie policy", "Email signature".
const MACHINE_ONLY = new RegExp(
  `${wholeWord('pass|pwd?|sid|sig|auth')}|(?:user|new|old|confirm)pass|cookie|credential|authori[sz]ation|session[_-]?(?:id|key)?$|signature|[cx]srf|card[_-]?number`,
  'i',
);
const MIN_KEY_LENGTH = 16;

const matches = (pattern: RegExp, text: string): boolean => pattern.test(text) || pattern.test(splitIdentifier(text));

/** A field's label, placeholder or name in code. */
export const isSecretLabel = (label: string): boolean => matches(LABEL, label);

/** A secret that a checkout asks for, and so no sign of a sign-in form. */
export const isCardCodeLabel = (label: string): boolean => /\bcv[vc]\b/i.test(label);

/** The line at which a terminal program waits for input. */
export const isSecretPrompt = (line: string): boolean => matches(ANYWHERE, line);

/** A machine name: a header, a query parameter, a JSON key or a command-line flag. */
export const isSecretName = (name: string): boolean => MACHINE_ONLY.test(name) || matches(ANYWHERE, name);

/** Under "code" and "key", short values are promotion codes and sort keys. Long ones are OAuth codes and API keys. */
export const isSecretPair = (name: string, value: string): boolean =>
  value !== '' && (isSecretName(name) || (/^(?:code|key)$/i.test(name) && value.length >= MIN_KEY_LENGTH));

/** An environment variable. There, any KEY is a secret, and PWD is the working directory. */
export const isSecretVariable = (name: string): boolean =>
  name !== 'PWD' && (isSecretName(name) || /(?:^|_)key(?:_|$)/i.test(name));
