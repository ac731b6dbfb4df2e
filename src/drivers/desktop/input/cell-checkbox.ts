// Ticks a checkbox that is drawn in a cell, in a toolkit whose tree does not have it.
import { describe, title } from '../../../locator/describe.js';
import { parseDescription } from '../../../locator/grammar.js';
import { resolve } from '../../../locator/resolve.js';
import { ArgusError } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import { rowOf } from '../../../tree/neighbours.js';
import { KINDS } from '../../../tree/roles.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import { aim } from './aim.js';
import type { DesktopActionContext } from './context.js';

/** Undefined unless the description asks for a checkbox by exactly one cell's text. */
export async function toggleInCell(context: DesktopActionContext, description: string): Promise<string | undefined> {
  const { now } = context;
  const labels = parseDescription(description).flatMap(({ kind, label, near }) =>
    kind && KINDS.get(kind)?.includes('checkbox') && !(label && near) ? (label ?? near?.label ?? []) : [],
  );
  const accept = (element: UiElement): boolean => ['cell', 'list item'].includes(element.role) && !!rowOf(element);
  const [cell, ...others] = new Set(labels.flatMap((label) => resolve(now, label, { exactOnly: true, accept })));
  const spot = cell?.frame && others.length === 0 && now.quirks.checkboxIn?.(cell.frame);
  if (!cell || !spot) return undefined;
  const place = await aim(context, cell, [spot]);
  const summary = `Clicked the checkbox in ${describe(now, cell)}`;
  await context.send(
    'click',
    { ...place, button: 'left', count: 1, hold_ms: 0 },
    `clicked the start of the ${title(cell)}`,
  );
  const hasToggled = ({ elements }: DesktopSnapshot): boolean =>
    elements.find(({ id }) => id === cell.id)?.states.has('checked') !== cell.states.has('checked');
  if (hasToggled(await context.settle(hasToggled))) return summary;
  throw new ArgusError('no_match', `The ${title(cell)} has no checkbox at its start.`, 'Look at a screenshot.');
}
