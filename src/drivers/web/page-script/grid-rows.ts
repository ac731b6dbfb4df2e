// A data grid may keep its rows in any order and move them into place, and draw pinned columns as rows of their own.
import type { PageNode } from '../page-api.js';
import { elementOf } from './handles.js';

interface Part {
  row: PageNode;
  parent: PageNode;
}

const partsIn = (parent: PageNode): Part[] =>
  (parent.children ?? []).flatMap((child) =>
    child.role === 'row' ? [{ row: child, parent }] : child.role === 'table' ? [] : partsIn(child),
  );

const indexOf = ({ id }: PageNode): number => Number(elementOf(id)?.ariaRowIndex);
const columnOf = ({ id }: PageNode): number => Number(elementOf(id)?.ariaColIndex);

/** A grid may label every row with the same instruction. */
export const hasRowName = ({ ariaLabel }: Element): boolean => !!ariaLabel && !/^press \S+ to /i.test(ariaLabel);

/** Makes one row of the parts that share an `aria-rowindex`, and puts rows and cells in the order that shows. */
export function arrangeRows(grid: PageNode): void {
  const parts = partsIn(grid).filter(({ row }) => indexOf(row) > 0);
  const byIndex = Map.groupBy(parts, ({ row }) => indexOf(row));
  for (const same of byIndex.values()) if (same.length > 1 && isOneLine(same)) join(same);
  for (const { children = [] } of new Set(parts.map(({ parent }) => parent)))
    if (children.every((row) => row.role === 'row' && indexOf(row) > 0)) children.sort((a, b) => a.box[1] - b.box[1]);
  for (const { row } of parts)
    if (row.children?.every((cell) => columnOf(cell) > 0)) row.children.sort((a, b) => columnOf(a) - columnOf(b));
  if (byIndex.size < parts.length) dropEmptyBoxes(grid);
}

const isOneLine = (parts: Part[]): boolean =>
  parts.every(({ row }) => Math.abs(row.box[1] - (parts[0]?.row.box[1] ?? 0)) <= 1);

/** The widest part stays, as it is the one that scrolls. */
function join(parts: Part[]): void {
  const { row: kept } = parts.reduce((widest, part) => (part.row.box[2] > widest.row.box[2] ? part : widest));
  const rows = parts.map(({ row }) => row);
  const left = Math.min(...rows.map(({ box }) => box[0]));
  const right = Math.max(...rows.map(({ box }) => box[0] + box[2]));
  kept.children = rows.flatMap(({ children = [] }) => children);
  kept.box = [left, kept.box[1], right - left, kept.box[3]];
  for (const { row, parent } of parts)
    if (row !== kept) parent.children = parent.children?.filter((child) => child !== row);
}

function dropEmptyBoxes(node: PageNode): void {
  if (node.role === 'row' || !node.children) return;
  for (const child of node.children) dropEmptyBoxes(child);
  node.children = node.children.filter(({ role, name, children }) => role !== 'group' || name || children?.length);
}
