// Signs that a view may not be showing its content.
import { isCardCodeLabel } from '../../secrets/classifier.js';
import { busySignsIn } from '../../tree/busy.js';
import { ancestors, descendants, isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { clip, fold } from '../../tree/text.js';
import { visibleLines } from '../../tree/visible-text.js';

export const SIGN_IN = /^(?:(?:log|sign) ?[io]n|continue with|anmelden|se connecter|iniciar sesi|войти|登录|ログイン)/i;
export const SIGN_IN_URL = /\b(?:o?auth\d?|authorize|log-?in|sign-?in|sso|saml)\b/i;
export const MAX_SIGN_IN_PAGE_LENGTH = 400;
export const TROUBLE =
  /\b(?:error|failed|failure|went wrong|try again|unavailable|offline|unable to|could ?n.?t|could not|timed out|expired|unauthori[sz]ed|forbidden|loading|please wait|(?:dis|re)connect\w*)\b/i;

/** For a view that nothing else identifies, on which a bug is about to be called fixed. */
export const STAND_IN =
  /\b(?:maintenance|not found|no longer|does ?n.?t exist|does not exist|back (?:soon|shortly)|right back|access denied)\b/i;

export type Warning =
  | { kind: 'sign_in' | 'dialog' }
  | { kind: 'message'; text: string }
  /** These two need no language. They count only against a finding, where the session knows the view without them. */
  | { kind: 'busy' | 'alert'; text: string }
  | { kind: 'failed_request'; cause: string; method: string; pathname: string };

/** Without the counts and times that differ from one load to the next. */
export const withoutNumbers = (line: string): string => fold(clip(line, 200)).replace(/\d+/g, '#');

const isAside = (element: UiElement): boolean =>
  ancestors(element).some(({ role }) => ['header', 'footer', 'navigation', 'sidebar'].includes(role));

/** Such as the tab "Failed" of a list of jobs, which has others beside it. */
const isStateFilter = ({ role, name, parent }: UiElement): boolean =>
  ['tab', 'button', 'toggle button', 'radio', 'checkbox'].includes(role) &&
  /^(?:failed|error|expired|offline)$/i.test(name) &&
  (parent?.children.filter((other) => other.role === role).length ?? 0) > 2;

const textOf = (element: UiElement): string =>
  descendants(element)
    .flatMap(({ role, name }) => (role === 'text' || role === 'heading' ? name : []))
    .join(' ');

/** A sign-in box in a footer or sidebar is no warning. */
export function warningsIn(snapshot: Snapshot): Warning[] {
  const isSignIn = ({ role, name }: UiElement): boolean =>
    role === 'password field' ? !isCardCodeLabel(name) : role === 'button' && SIGN_IN.test(name);
  const main = snapshot.elements.filter(isReachable);
  const filters = new Set(main.filter(isStateFilter).map(({ name }) => name));
  const messages = visibleLines(snapshot).filter(
    (line) => line.length < 150 && TROUBLE.test(line) && !filters.has(line),
  );
  const asksToSignIn = main.some((element) => isSignIn(element) && !isAside(element));
  const alerts = main.flatMap((alert) => (alert.role === 'alert' ? textOf(alert) || [] : []));
  return [
    ...(asksToSignIn ? [{ kind: 'sign_in' } as const] : []),
    ...(!snapshot.url && main.some(({ states }) => states.has('modal')) ? [{ kind: 'dialog' } as const] : []),
    ...messages.slice(0, 20).map((line) => ({ kind: 'message', text: withoutNumbers(line) }) as const),
    ...busySignsIn(snapshot).map(({ sign }) => ({ kind: 'busy', text: withoutNumbers(sign) }) as const),
    ...alerts.slice(0, 20).map((text) => ({ kind: 'alert', text: withoutNumbers(text) }) as const),
    ...(snapshot.failures ?? []).map((failure) => ({ kind: 'failed_request', ...failure }) as const),
  ];
}

/** A nearly empty page that asks for an account's name, or sends the user to a provider. */
export function isSignInPage(snapshot: Snapshot): boolean {
  const leadsToSignIn = (element: UiElement): boolean =>
    !isAside(element) &&
    (((element.role === 'link' || element.role === 'heading') && SIGN_IN.test(element.name)) ||
      SIGN_IN_URL.test(element.href ?? ''));
  const isShort = visibleLines(snapshot).join(' ').length <= MAX_SIGN_IN_PAGE_LENGTH;
  return !!snapshot.asksToSignIn || (isShort && snapshot.elements.some(leadsToSignIn));
}

export function describeWarning(warning: Warning): string {
  if (warning.kind === 'busy') return warning.text;
  if (warning.kind === 'message' || warning.kind === 'alert') return `the message ${JSON.stringify(warning.text)}`;
  if (warning.kind === 'failed_request')
    return `a failed request (${warning.cause} for ${warning.method} ${warning.pathname})`;
  return warning.kind === 'sign_in' ? 'a sign-in form' : 'a dialog that waits for an answer';
}
