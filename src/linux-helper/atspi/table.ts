import type { Params, Result } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import { bottom, type Point, type Rect, right } from '../../tree/geometry.js';
import { Peer } from './peer.js';
import { childrenOf, extentsOf, nameOf } from './properties.js';

const MAX_ROWS = 150;
const MAX_COLUMNS = 60;
// Frozen rows and columns keep the first few in view, however far the rest has scrolled.
const MAX_FROZEN = 10;
// The first row is below any header, so several heights are tried.
const TOP_INSETS = [2, 16, 32, 48];
const ROWS_PER_BATCH = 50;
// So many can all be read, wherever the view is.
const FEW_ROWS = 40;
const PROBED_COLUMNS = 6;
const GRID_LINE = 2;
// A table with more is a spreadsheet, whose cells are named by their address.
const MAX_SEARCHED_ROWS = 100_000;

/** How far a table is scrolled sideways, and where its columns begin to show. */
export interface Scrolled {
  by: number;
  left: number;
}

export interface Viewport {
  /** Only if its headers do not say so. */
  scrolled?: Scrolled;
  headers: string[];
  rows: string[][];
  rowCount: number;
  /** The indexes of the first row in view, and of the columns that were read. */
  firstRow: number;
  columns: number[];
  lacksColumns: boolean;
}

interface Position {
  row: number;
  column: number;
}

/**
 * The cells of a table that are in `view`, found from its corners. Its children are never listed: a
 * spreadsheet has two billion, and requesting them hangs the app permanently. Undefined if
 * the visible part of a spreadsheet cannot be determined.
 */
export async function readViewport(
  peer: Peer,
  table: string,
  view: Rect,
  { isSheet, allColumns }: { isSheet: boolean; allColumns: boolean },
): Promise<Viewport | undefined> {
  const [left, top] = [view.x + 2, view.y];
  const positionAt = async ({ x, y }: Point): Promise<Position | undefined> => {
    const at = [Math.round(x), Math.round(y), peer.coordinates];
    const cell = await peer.askPath(table, 'Component.GetAccessibleAtPoint', 'iiu', at);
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
  // The corners may be on the row numbers, a tall header or a scroll bar.
  const searched = found < 0 ? await searchRows(peer, table, view, { rowCount, columnCount }) : undefined;
  const first = highest[found] ?? { row: searched?.first ?? 0, column: 0 };
  const rightmost = await positionAt({ x: right(view) - 2, y: top + (TOP_INSETS[found] ?? 0) });
  // With a header, GTK 3's hit test is off by one row, so one extra row is read at each end.
  const rows = span(Math.max(0, first.row - 1), lowest ? lowest.row + 1 : searched?.last, rowCount, MAX_ROWS);
  const columns =
    !isSheet && columnCount <= MAX_COLUMNS
      ? await columnsIn(peer, table, { row: first.row, count: columnCount }, allColumns ? undefined : view)
      : span(first.column, rightmost?.column, columnCount, MAX_COLUMNS);

  const perColumn = async (ask: (column: number) => Promise<string | undefined>): Promise<string[]> =>
    (await Promise.all(columns.map(ask))).filter((path) => path !== undefined);
  const [headers, ...cells] = await Promise.all([
    isSheet ? [] : perColumn((column) => peer.askPath(table, 'Table.GetColumnHeader', 'i', [column])),
    ...rows.map((row) => perColumn((column) => peer.askPath(table, 'Table.GetAccessibleAt', 'ii', [row, column]))),
  ]);
  const scrolled = peer.quirks.headersIgnoreScrolling ? await scrollOf(peer, table, first.row, columnCount) : undefined;
  const lacksColumns = columnCount > MAX_COLUMNS;
  return { headers, rows: cells, rowCount, firstRow: first.row, columns, lacksColumns, scrolled };
}

async function frameAt(peer: Peer, table: string, row: number | undefined, column: number): Promise<Rect | undefined> {
  const path = await (row === undefined
    ? peer.askPath(table, 'Table.GetColumnHeader', 'i', [column])
    : peer.askPath(table, 'Table.GetAccessibleAt', 'ii', [row, column]));
  const frame = path === undefined ? undefined : await extentsOf(peer, path);
  return frame?.width ? frame : undefined;
}

const firstColumns = (count: number): number[] => span(0, undefined, count, PROBED_COLUMNS);

/** The rows in view, by a binary search over their places. Undefined if rows out of view have none. */
async function searchRows(
  peer: Peer,
  table: string,
  view: Rect,
  { rowCount, columnCount }: { rowCount: number; columnCount: number },
): Promise<{ first: number; last: number } | undefined> {
  if (rowCount <= FEW_ROWS) return undefined;
  const column = (await Promise.all(firstColumns(columnCount).map((at) => frameAt(peer, table, 0, at)))).findIndex(
    Boolean,
  );
  const firstBelow = async (y: number): Promise<number | undefined> => {
    let [low, high] = [0, rowCount - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      const frame = await frameAt(peer, table, middle, column);
      if (!frame) return undefined;
      if (bottom(frame) > y) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const [first, last] = column < 0 ? [] : await Promise.all([firstBelow(view.y), firstBelow(bottom(view))]);
  return first === undefined || last === undefined ? undefined : { first, last };
}

/** By the right edges, as a tree's cells are indented. */
async function scrollOf(peer: Peer, table: string, row: number, columnCount: number): Promise<Scrolled | undefined> {
  const columns = firstColumns(columnCount);
  const headers = await Promise.all(columns.map((column) => frameAt(peer, table, undefined, column)));
  const column = headers.findIndex(Boolean);
  const [header, cell] = [headers[column], column < 0 ? undefined : await frameAt(peer, table, row, column)];
  const by = header && cell ? right(header) - right(cell) : 0;
  return by > GRID_LINE ? { by: by - 1, left: Math.min(...headers.map((frame) => frame?.x ?? Infinity)) } : undefined;
}

/** Columns may be hidden or moved, so each is judged by its own place: that of its cell in one row, or of its header. */
async function columnsIn(
  peer: Peer,
  table: string,
  { row, count }: { row: number; count: number },
  view: Rect | undefined,
): Promise<number[]> {
  const all = span(0, undefined, count, MAX_COLUMNS);
  const frames = await Promise.all(
    all.map(async (column) => {
      const path =
        (await peer.askPath(table, 'Table.GetAccessibleAt', 'ii', [row, column])) ??
        (await peer.askPath(table, 'Table.GetColumnHeader', 'i', [column]));
      return path ? extentsOf(peer, path) : undefined;
    }),
  );
  // The row may be a heading that spans the others, and then says nothing about them.
  const isKnown = frames.filter((frame) => frame?.width).length > 1;
  return all.filter((column) => {
    const frame = frames[column];
    if (!frame || !isKnown) return true;
    return frame.width > 0 && (!view || (frame.x < right(view) && right(frame) > view.x));
  });
}

export async function readRows(
  { app, handle, limit, budget_ms }: Params<'rows'>,
  signal: AbortSignal,
): Promise<Result<'rows'>> {
  const stopAt = performance.now() + budget_ms;
  const result = await Peer.run(app, signal, async (peer) => {
    const view = await extentsOf(peer, handle);
    const total = (await peer.property<number>(handle, 'Table.NRows')) ?? Infinity;
    if (!view || total > MAX_SEARCHED_ROWS) return undefined;
    const viewport = await readViewport(peer, handle, view, { isSheet: false, allColumns: true });
    const textsOf = async (row: number): Promise<string[]> => {
      const texts = (viewport?.columns ?? []).map(async (column) => {
        const cell = await peer.askPath(handle, 'Table.GetAccessibleAt', 'ii', [row, column]);
        const name = cell && (await nameOf(peer, cell));
        // A cell with an icon has its text in a part.
        return name || !cell ? [name] : Promise.all((await childrenOf(peer, cell)).map((part) => nameOf(peer, part)));
      });
      return (await Promise.all(texts)).flat().filter((text): text is string => !!text);
    };
    const rows: string[][] = [];
    for (const end = Math.min(total, limit); rows.length < end && performance.now() < stopAt; )
      rows.push(...(await Promise.all(span(rows.length, undefined, end, ROWS_PER_BATCH).map(textsOf))));
    return { rows, total, first_visible: viewport?.firstRow ?? 0 };
  });
  if (result) return result;
  throw new ArgusError('unsupported', 'That is no table whose rows can be listed.', 'Scroll through it.');
}

/** Far down a spreadsheet a cell's index overflows, but its name, such as "AB12", still gives its position. */
async function byAddress(peer: Peer, cell: string): Promise<Position | undefined> {
  const [, letters, row] = /\b([A-Z]{1,3})(\d+)\b/.exec((await nameOf(peer, cell)) ?? '') ?? [];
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
function span(first: number, last: number | undefined, count: number, maxCount: number): number[] {
  const end = Math.min(count, last === undefined ? first + maxCount : last + 1);
  const range = (from: number, to: number): number[] =>
    Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
  return end - first <= maxCount
    ? range(first, end)
    : [...range(first, first + MAX_FROZEN), ...range(end - maxCount + MAX_FROZEN, end)];
}
