// The actions with which a session signed in and out.

import { isDeepStrictEqual } from 'node:util';
import { withoutRecorded } from '../../actions/descriptions.js';
import { isSignInPage, SIGN_IN } from '../../assertions/shared/warnings.js';
import { isDestructiveLink } from '../../locator/destructive.js';
import { hasMoved } from '../../runner/effect.js';
import { isCardCodeLabel } from '../../secrets/classifier.js';
import type { Snapshot } from '../../tree/element.js';
import { isControl } from '../../tree/roles.js';
import { linesOf, showsShareOf } from './path.js';
import { type Entry, isChange, isSamePage, labelOf, replacesView, type Timeline, targetsOf } from './timeline.js';

const SIGN_OUT = /\b(?:log|sign)[ -]?(?:out|off)\b/i;
const ACCOUNT = /(?:log|sign)[ _-]?(?:in|on|up)|regist|account|e-?mail|user|auth|token|session/i;

/** Signing in, unless a later sign-in replaced it. Every view depends on that. */
export function prerequisitesOf(timeline: Timeline, position: number): Entry[] {
  const earlier = timeline.entries.slice(0, position);
  const first = earlier.find(({ writes }) => writes);
  const signsIn = (entry: Entry): boolean =>
    entry.typedSecret ? !targetsOf(entry).some(isCardCodeLabel) : entry === first && opensApp(timeline, entry);
  const groups = earlier
    .filter(signsIn)
    .map((entry) => submissionOf(timeline, entry))
    .filter((group) => group.some(isSent) && !storesSecret(group, first));
  // A secret that is entered later and elsewhere, such as a new password, is no sign-in. A second factor follows at once.
  const signIns: Entry[][] = [];
  for (const group of groups) {
    const [[entry], last] = [group, signIns.at(-1)?.at(-1)];
    const followsAtOnce = earlier.slice((last?.index ?? 0) + 1, entry?.index).every(({ kind }) => kind === 'view');
    if (isSamePage(entry?.from, groups[0]?.[0]?.from) || followsAtOnce) signIns.push(group);
  }
  const accepted = signIns.filter((group, index) => !leavesPasswordField(group.at(-1)) || index === signIns.length - 1);
  const last = accepted.filter((group) => !accepted.some((other) => isLaterSignIn(other, group)));
  // Someone who has signed out since is meant to be signed out.
  const signOuts = last.flatMap((group) => earlier.findLast(signsOut(group)) ?? []);
  return [...last.flat(), ...signOuts].filter(({ index }) => index < position);
}

/** A form for a record that has a secret, such as a connection, in an app that has taken writes without a sign-in. */
function storesSecret(group: Entry[], firstWrite: Entry | undefined): boolean {
  const submit = group.at(-1) as Entry;
  const wording = [submit.from?.replace(/^\w+:\/\/[^/]*/, ''), ...group.map(labelOf)].join(' ');
  const hasWritten = !!firstWrite && !isSamePage(firstWrite.from, submit.from) && !group.includes(firstWrite);
  return hasWritten && /^(?:create|add|save|update)\b/i.test(labelOf(submit)) && !ACCOUNT.test(wording);
}

const isSent = (entry: Entry): boolean => entry.writes || hasMoved(entry);

const hasPasswordField = (snapshot: Snapshot | undefined): boolean =>
  !!snapshot?.elements.some(({ role }) => role === 'password field');
const leavesPasswordField = (entry: Entry | undefined): boolean => hasPasswordField(entry?.after);

/** The command that took the form away, after other clicks on it, such as one that shows the password. */
function acceptanceOf({ entries }: Timeline, entry: Entry): Entry | undefined {
  const last = entries
    .slice(entry.index + 1)
    .find((next) => next.typedSecret || !leavesPasswordField(next) || replacesView(next));
  // A slow app takes the form away only after the reply to the click that sent it.
  const isOnForm = hasPasswordField(last?.before) && !leavesPasswordField(last);
  return last?.kind === 'command' && last.writes && !last.typedSecret && isOnForm ? last : undefined;
}

/** After a wrong password, the form still has the user's name from the first try. */
function withKeptFields({ entries }: Timeline, group: Entry[]): Entry[] {
  const [first] = group;
  if (!first) return group;
  const { index, before, from } = first;
  const typedAgain = group.map(labelOf);
  const kept = (before?.elements ?? []).flatMap(({ role, name, value }) => {
    const isOwn = (edit: Entry): boolean =>
      edit.kind === 'edit' && labelOf(edit) === name && edit.texts[0] === value && hasPasswordField(edit.before);
    const isKept = role === 'text field' && !!value && !typedAgain.includes(name);
    return (isKept && entries.slice(0, index).findLast(isOwn)) || [];
  });
  // As if typed in this try, or a replay would load the page again after it.
  return [...kept.map((edit) => ({ ...edit, index, before, from, to: from })), ...group];
}

/** A form that the browser holds back for an empty field keeps its password, and is sent with it at the next try. */
function submissionOf(timeline: Timeline, entry: Entry): Entry[] {
  const group = withKeptFields(timeline, timeline.groupOf(entry));
  const accepted = leavesPasswordField(group.at(-1)) ? acceptanceOf(timeline, entry) : undefined;
  if (accepted) return [...timeline.sinceLoad(accepted.index).filter(({ kind }) => kind === 'edit'), accepted];
  const next = group.some(isSent) ? undefined : timeline.entries.slice(entry.index).find(isSent);
  const retry = next && isChange(next) && timeline.sinceLoad(next.index).includes(entry) ? timeline.groupOf(next) : [];
  const isRetry = retry.length > 0 && !retry.some(({ typedSecret }) => typedSecret);
  return isRetry ? [...group.filter(({ kind }) => kind === 'edit'), ...retry] : group;
}

/** It replaced the first view for good, as signing in without a password does. */
function opensApp(timeline: Timeline, entry: Entry): boolean {
  const lines = linesOf(entry.before);
  const showsAgain = ({ snapshot }: { snapshot: Snapshot }): boolean => showsShareOf(snapshot, lines, 0.5);
  const isFirstView =
    isSamePage(entry.from, timeline.moments[0]?.snapshot.url) && !!entry.hasWritten && !hasMoved(entry);
  const later = timeline.moments.filter(({ position }) => position > entry.index);
  return isFirstView && !isDestructiveLink(labelOf(entry)) && !later.some(showsAgain);
}

const isLaterSignIn = ([later]: Entry[], [first]: Entry[]): boolean =>
  !!later &&
  !!first &&
  later.index > first.index &&
  isDeepStrictEqual(
    ...([later, first].map(({ stored }) => stored && withoutRecorded(stored.action)) as [unknown, unknown]),
  );

const signsOut =
  ([first]: Entry[]) =>
  (entry: Entry): boolean =>
    entry.action.kind === 'click' &&
    entry.index > (first?.index ?? 0) &&
    hasMoved(entry) &&
    isSamePage(entry.to, first?.from) &&
    isChange(entry) &&
    // Some apps send every form to the address that has the sign-in.
    (SIGN_OUT.test(labelOf(entry)) || leavesPasswordField(entry) || offersSignIn(entry.after));

const offersSignIn = (snapshot: Snapshot | undefined): boolean =>
  !snapshot ||
  isSignInPage(snapshot) ||
  snapshot.elements.some(({ role, name }) => isControl(role) && SIGN_IN.test(name));

export const isRefusedSignIn = ({ before, after }: Entry): boolean =>
  hasPasswordField(before) && !!after && hasPasswordField(after) && isSignInPage(after);
