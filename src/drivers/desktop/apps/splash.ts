import { isControl } from '../../../tree/roles.js';
import type { Result } from '../protocol/methods.js';
import { quirksOf } from '../quirks/index.js';
import { atspiRole } from '../tree/atspi-roles.js';

/** Whether all that an app shows is a splash screen: a window that says so, or one with no title bar and no control. */
export function showsOnlySplash({ windows, nodes, toolkit, truncated }: Result<'tree'>): boolean {
  const shown = windows.filter(({ kind, frame }) => kind === 'normal' && frame);
  if (shown.length === 0) return false;
  if (shown.every(({ splash }) => splash)) return true;
  const { nativeRole = atspiRole } = quirksOf(toolkit);
  const menuBars = new Set(windows.filter(({ kind }) => kind === 'menubar').map(({ id }) => id));
  const isInMenuBar: boolean[] = [];
  const hasControl = nodes.some((node, index) => {
    isInMenuBar[index] = isInMenuBar[node.parent] || menuBars.has(node.window ?? '');
    return !isInMenuBar[index] && isControl(nativeRole(node));
  });
  return !hasControl && !truncated && shown.every(({ splash, frameless }) => splash || frameless);
}
