// Gives a table's cells the names of their columns, and a tree's rows their expanders.
import { descendants, type UiElement } from '../../../tree/element.js';
import { type Rect, right } from '../../../tree/geometry.js';

// An arrow is drawn in the indentation just before its cell, and is not in the tree.
const EXPANDER_WIDTH = 12;
const EXPANDER_MARGIN = 3;
const OPEN_STATES = ['expanded', 'collapsed'] as const;
const ADDRESS = /^[A-Z]{1,3}\d+$/;

export function asTable(table: UiElement): void {
  const inner = descendants(table);
  const headers = inner.filter(({ role }) => role === 'column header');
  const rows = table.children.filter(({ role }) => role === 'row');
  if (headers.length > 0 && rows.length > 0) table.role = 'table';
  const left = Math.min(...[table, ...headers].map(({ frame }) => frame?.x ?? Infinity));
  for (const row of rows) {
    const cells = row.children;
    // A spreadsheet's cell has its column in its name.
    if (cells.some(({ name, value }) => value !== undefined && ADDRESS.test(name))) continue;
    for (const cell of cells) if (cells.length > 1) cell.column = headerAbove(cell.frame, headers)?.name ?? '';
    row.children = withExpander(cells, left);
  }
}

function headerAbove(cell: Rect | undefined, headers: UiElement[]): UiElement | undefined {
  const x = cell && cell.x + Math.min(cell.width / 2, EXPANDER_WIDTH);
  return headers.find(({ frame }) => x !== undefined && frame && frame.x <= x && x < right(frame));
}

/** Toolkits repeat a row's open state on each of its parts. */
function withExpander(cells: UiElement[], left: number): UiElement[] {
  const stateOf = ({ states }: UiElement): (typeof OPEN_STATES)[number] | undefined =>
    OPEN_STATES.find((state) => states.has(state));
  const owner = cells.find((cell, at) => {
    const previous = cells[at - 1]?.frame;
    return stateOf(cell) && cell.frame && cell.frame.x - (previous ? right(previous) : left) >= EXPANDER_WIDTH;
  });
  const state = owner && stateOf(owner);
  for (const part of cells.flatMap(descendants).filter(({ role }) => role === 'checkbox'))
    for (const repeated of [...OPEN_STATES, 'focused', 'selected'] as const) part.states.delete(repeated);
  const first = owner ?? cells[0];
  for (const cell of cells) for (const repeated of cell === first ? [] : OPEN_STATES) cell.states.delete(repeated);
  if (!owner?.frame || !state) return cells;
  const frame = { ...owner.frame, x: owner.frame.x - EXPANDER_MARGIN - EXPANDER_WIDTH, width: EXPANDER_WIDTH };
  const states = new Set([state, ...(owner.states.has('out of view') ? (['out of view'] as const) : [])]);
  const expander: UiElement = {
    id: `${owner.id}:expander`,
    role: 'expander',
    name: '',
    aliases: [],
    states,
    frame,
    children: [],
  };
  return cells.flatMap((cell) => (cell === owner ? [expander, cell] : [cell]));
}
