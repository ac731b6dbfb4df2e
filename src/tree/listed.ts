import { isReachable, type UiElement } from './element.js';
import { categoryOf, isControl, type Role } from './roles.js';

const LAYOUT_CONTAINERS: Role[] = ['group', 'form', 'list', 'tab list', 'status bar', 'scroll area'];

export const isListed = (element: UiElement): boolean => isReachable(element) && isInformative(element);

/** Whether an element is worth a line in the outline. Bare layout is not. */
export function isInformative({ name, value, role, unread, remark }: UiElement): boolean {
  if (role === 'scroll bar') return false;
  if (name || value || unread || remark || isControl(role)) return true;
  return categoryOf(role) === 'container'
    ? !LAYOUT_CONTAINERS.includes(role)
    : role === 'canvas' || role === 'progress bar';
}
