// HTTP basic and digest authentication. The password stays in memory, and goes only to the origin that it was given for.
import { unescape as decode } from 'node:querystring';
import { PLACEHOLDER } from './redaction.js';

export interface Login {
  username: string;
  password: string;
  origin: string;
}

export const CREDENTIALS_VARIABLE = 'ARGUS_HTTP_CREDENTIALS';
export const HOW_TO_LOG_IN = `Give them in the URL, as in http://user:password@host/, or set ${CREDENTIALS_VARIABLE} to user:password.`;

/** A page that is opened with them in its address cannot fetch a relative one. */
export function splitLogin(address: string): { url: string; login?: Login } {
  const url = new URL(address);
  if (!url.username && !url.password) return { url: address };
  const [username = '', password = ''] = [url.username, url.password].map((text) => decode(text));
  [url.username, url.password] = ['', ''];
  return { url: url.href, login: { username, password, origin: url.origin } };
}

/** From `user:password`. */
export function loginFrom(credentials: string | undefined, address: string): Login | undefined {
  const [, username, password = ''] = /^([^:]*):(.*)$/s.exec(credentials ?? '') ?? [];
  return username === undefined || !/^https?:/.test(address)
    ? undefined
    : { username, password, origin: new URL(address).origin };
}

/** Says in a stored check that it needs them. */
export const maskedLogin = ({ origin }: Login): Login => ({ username: PLACEHOLDER, password: PLACEHOLDER, origin });
