import { descendants, isReachable, type Snapshot, type UiElement } from './element.js';
import { isControl } from './roles.js';
import { normalize } from './text.js';

export const frontDialog = ({ elements }: Snapshot): UiElement | undefined =>
  elements.find((element) => isReachable(element) && (element.role === 'dialog' || element.states.has('modal')));

export const controlsOf = (dialog: UiElement): UiElement[] =>
  descendants(dialog).filter(({ role, isWindowButton }) => isControl(role) && !isWindowButton);

/** It asks nothing, and closing it stops nothing. "Saving…" with a Cancel button is no such dialog. */
export function isMessage(dialog: UiElement): boolean {
  const [only, ...others] = controlsOf(dialog);
  const isAtWork = descendants(dialog).some(({ role }) => role === 'progress bar');
  return only?.role === 'button' && others.length === 0 && /^(?:ok|close)$/.test(normalize(only.name)) && !isAtWork;
}
