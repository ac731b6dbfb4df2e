import { contextLabels } from '../../../locator/grammar.js';
import { resolve } from '../../../locator/resolve.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import { createSnapshot, isReachable, type UiElement } from '../../../tree/element.js';
import { plural, quote, tidy } from '../../../tree/text.js';
import type { Result } from '../protocol/methods.js';
import type { DesktopActionContext } from './context.js';
import { turnWheel } from './scroll.js';

const MAX_ROWS = 5000;
const BUDGET_MS = 4000;
const MAX_TURNS = 30;
const MAX_NOTCHES = 100;
const FIRST_GUESS_ROWS_PER_NOTCH = 3;

const element = (id: string, role: UiElement['role'], name: string, children: UiElement[] = []): UiElement => ({
  ...{ id, role, name, children },
  aliases: [],
  states: new Set(),
});

/** The indexes of the rows that hold what a description names, or else the text that it is near. */
export function rowsNamed(rows: string[][], description: string): number[] {
  const lines = rows.map((texts, index) =>
    element(
      String(index),
      'row',
      '',
      texts.flatMap((text, column) => (tidy(text) ? element(`${index}:${column}`, 'cell', tidy(text)) : [])),
    ),
  );
  const snapshot = createSnapshot([element('window', 'window', '', [element('table', 'table', '', lines)])]);
  const found = [description, ...contextLabels(description)].map((label) =>
    resolve(snapshot, label, { exactOnly: true, accept: ({ role }) => role === 'cell' }),
  );
  return [...new Set(found.find((cells) => cells.length > 0)?.map(({ id }) => Number.parseInt(id, 10)))];
}

/** Scrolls to a row that is out of view, if exactly one fits and none in view does. Returns whether it has scrolled. */
export async function scrollToRow(context: DesktopActionContext, description: string): Promise<boolean> {
  const isFound = (): boolean =>
    [description, ...contextLabels(description)].some((label) => resolve(context.now, label, { exactOnly: true })[0]);
  if (isFound()) return false;
  const tables = context.now.elements.filter(
    (one) => (one.role === 'table' || one.role === 'list') && one.unread && isReachable(one),
  );
  const found: { table: UiElement; row: number }[] = [];
  for (const table of tables) {
    const { rows = [] } = (await readRows(context, table, MAX_ROWS)) ?? {};
    found.push(...rowsNamed(rows, description).map((row) => ({ table, row })));
  }
  if (!found[0]) return false;
  if (found.length > 1) {
    const cause = `${quote(description)} matches ${plural(found.length, 'row')}, which are out of view.`;
    throw new ArgusError('ambiguous', cause, 'Add "near" and another text of the row, or scroll to it first.');
  }
  const { table, row } = found[0];
  let [rowsPerNotch, first] = [FIRST_GUESS_ROWS_PER_NOTCH, (await readRows(context, table, 0))?.first_visible];
  let turns = 0;
  for (; turns < MAX_TURNS && first !== undefined && first !== row && !isFound(); turns++) {
    const notches = Math.min(MAX_NOTCHES, Math.max(1, Math.floor(Math.abs(row - first) / rowsPerNotch)));
    await turnWheel(context, table, row < first ? 'up' : 'down', notches);
    const now = (await readRows(context, table, 0))?.first_visible;
    if (now === undefined || now === first) break;
    [rowsPerNotch, first] = [Math.abs(now - first) / notches, now];
  }
  return turns > 0;
}

async function readRows(
  { client, deadline }: DesktopActionContext,
  { id }: UiElement,
  limit: number,
): Promise<Result<'rows'> | undefined> {
  if ((await client.helper.protocol(deadline)) < 3) return undefined;
  const budget_ms = Math.min(BUDGET_MS * client.helper.slowdown(), deadline.remainingMs / 3);
  return client.call('rows', { handle: id, limit, budget_ms }, deadline).catch((error: unknown) => {
    if (!hasCode(error, 'unsupported', 'not_actionable')) throw error;
    return undefined;
  });
}
