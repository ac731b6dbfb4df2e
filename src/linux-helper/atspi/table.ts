import { bottom, type Point, type Rect, right } from '../../tree/geometry.js';
import type { Reference } from './facts.js';
import type { Peer } from './peer.js';

const MAX_ROWS = 150;
const MAX_COLUMNS = 60;
// Frozen rows and columns keep the first few in view, however far the rest has scrolled.
const MAX_FROZEN = 10;
// The first row lies below any header, so several heights are tried.
const TOP_INSETS = [2, 16, 32, 48];

export interface Viewport {
  headers: string[];
  rows: string[][];
  rowCount: number;
}

interface Position {
  row: number;
  column: number;
}

/**
 * The cells of a table that lie in `view`, found from its corners. Its children are never listed: a
 * spreadsheet has two thousand million, and asking for them hangs the app for good. Undefined if
 * there is no telling which part of a sheet shows.
 */
export async function readViewport(
  peer: Peer,
  table: string,
  view: Rect,
  isSheet: boolean,
): Promise<Viewport | undefined> {
  const [left, top] = [view.x + 2, view.y];
  const positionAt = async ({ x, y }: Point): Promise<Position | undefined> => {
    const at = [Math.round(x), Math.round(y), peer.coordinates];
    const cell = peer.pathOf(await peer.ask<Reference>(table, 'Component.GetAccessibleAtPoint', 'iiu', at));
    return cell === undefined
      ? undefined
      : ((isSheet ? await byAddress(peer, cell) : undefined) ?? byIndex(peer, table, cell));
  };
  const [rowCount = 0, columnCount = 0, lowest, ...highest] = await Promise.all([
    peer.property<number>(table, 'Table.NRows'),
    peer.property<number>(table, 'Table.NColumns'),
    positionAt({ x: left, y: bottom(view) - 2 }),
    ...TOP_INSETS.map((inset) => positionAt({ x: left, y: top + inset })),
  ]);
  const found = highest.findIndex((position) => position !== undefined);
  if (isSheet && found < 0) return undefined;
  const first = highest[found] ?? { row: 0, column: 0 };
  const rightmost = await positionAt({ x: right(view) - 2, y: top + (TOP_INSETS[found] ?? 0) });
  // With a header, GTK 3 answers for a point one row further down, so one row more is read at each end.
  const rows = span(Math.max(0, first.row - 1), lowest && lowest.row + 1, rowCount, MAX_ROWS);
  const columns = span(first.column, rightmost?.column, columnCount, MAX_COLUMNS);

  const paths = async (method: string, signature: string, places: number[][]): Promise<string[]> => {
    const answers = await Promise.all(places.map((place) => peer.ask<Reference>(table, method, signature, place)));
    return answers.flatMap((answer) => peer.pathOf(answer) ?? []);
  };
  const [headers, ...cells] = await Promise.all([
    paths('Table.GetColumnHeader', 'i', isSheet ? [] : columns.map((column) => [column])),
    ...rows.map((row) =>
      paths(
        'Table.GetAccessibleAt',
        'ii',
        columns.map((column) => [row, column]),
      ),
    ),
  ]);
  return { headers, rows: cells, rowCount };
}

/** Far down a sheet a cell's index overflows, but its name, such as "AB12", still says where it is. */
async function byAddress(peer: Peer, cell: string): Promise<Position | undefined> {
  const [, letters, row] =
    /\b([A-Z]{1,3})(\d+)\b/.exec((await peer.property<string>(cell, 'Accessible.Name')) ?? '') ?? [];
  if (!letters) return undefined;
  return {
    row: Number(row) - 1,
    column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1,
  };
}

async function byIndex(peer: Peer, table: string, cell: string): Promise<Position | undefined> {
  const index = (await peer.ask<number>(cell, 'Accessible.GetIndexInParent')) ?? -1;
  const [row = -1, column = -1] = await Promise.all([
    peer.ask<number>(table, 'Table.GetRowAtIndex', 'i', [index]),
    peer.ask<number>(table, 'Table.GetColumnAtIndex', 'i', [index]),
  ]);
  return index >= 0 && row >= 0 && column >= 0 ? { row, column } : undefined;
}

/** From `first` to `last`. With no `last`, the table ends inside the view. */
function span(first: number, last: number | undefined, count: number, most: number): number[] {
  const end = Math.min(count, last === undefined ? first + most : last + 1);
  const range = (from: number, to: number): number[] =>
    Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
  return end - first <= most
    ? range(first, end)
    : [...range(first, first + MAX_FROZEN), ...range(end - most + MAX_FROZEN, end)];
}
