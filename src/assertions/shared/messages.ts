// The messages by which an app may report a failure.
import { ancestors, descendants, isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { visibleLines } from '../../tree/visible-text.js';

export const MAX_MESSAGE_LENGTH = 300;
export const FAILURE =
  /\b(?:errors?|failed|failure|went wrong|try again|retry\w*|unavailable|offline|unable to|could ?n.?t|could not|can ?not|can.t|timed out|expired|unauthori[sz]ed|forbidden|denied|not saved|unsaved|no space|read.only|quota)\b/i;

const textOf = (element: UiElement): string =>
  descendants(element)
    .flatMap(({ role, name }) => (role === 'text' || role === 'heading' ? name : []))
    .join(' ') || element.name;

/** With `isFinal`, a status counts too. Before that it may only say that the app is saving. */
export function messagesIn(snapshot: Snapshot, isFinal: boolean): string[] {
  const roles = ['alert', 'dialog', ...(isFinal ? ['status bar'] : [])];
  const isHolder = ({ role }: UiElement): boolean => roles.includes(role);
  const holders = snapshot.elements.filter(
    (one) => isHolder(one) && isReachable(one) && !ancestors(one).some(isHolder),
  );
  const lines = visibleLines(snapshot).filter((line) => line.length <= MAX_MESSAGE_LENGTH && FAILURE.test(line));
  return [...holders.map(textOf), ...lines].filter((text) => text.trim());
}
