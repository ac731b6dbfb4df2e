import { isReachable, type UiElement } from './element.js';
import { isControl, type Role } from './roles.js';

const LISTED_WITHOUT_NAME = new Set<Role>([
  'window',
  'dialog',
  'alert',
  'popover',
  'menu bar',
  'popup menu',
  'toolbar',
  'table',
  'canvas',
  'progress bar',
  'header',
  'footer',
  'navigation',
  'sidebar',
  'document',
]);

export const isListed = (element: UiElement): boolean => isReachable(element) && saysSomething(element);

/** Whether an element says anything to a reader. Bare layout does not. */
export function saysSomething(element: UiElement): boolean {
  if (element.role === 'scroll bar') return false;
  const { name, value, role, unread, remark } = element;
  return Boolean(name || value || unread || remark) || isControl(role) || LISTED_WITHOUT_NAME.has(role);
}
