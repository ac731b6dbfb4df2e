// Finds the columns of tables, and the cards, columns, sidebars and top bars that a page does not mark as such.
import { ancestors, descendants, type Snapshot, type UiElement } from '../../tree/element.js';
import { bottom, onSameLine, type Rect, right } from '../../tree/geometry.js';
import { isLabelText, MAX_CHILDREN } from '../../tree/neighbours.js';
import { isControl } from '../../tree/roles.js';

const MAX_CARD_PARTS = 40;
const MAX_TITLE_LENGTH = 80;
const MAX_BAR_HEIGHT = 120;
const MIN_SIDEBAR_HEIGHT = 120;
// The main content is at least this many times as wide as a sidebar.
const MIN_MAIN_WIDTH = 1.8;
const TOLERANCE = 4;

export function addStructure({ elements, windows }: Snapshot, boxes: ReadonlySet<UiElement>): void {
  const page = windows[0]?.frame;
  const tables = elements.some(({ isHeader }) => isHeader) ? elements.filter(({ role }) => role === 'table') : [];
  for (const [at, table] of tables.entries()) nameColumns(table, tables[at - 1]);
  for (const element of elements) {
    const { children } = element;
    if (!page || children.length < 2 || children.length > MAX_CHILDREN) continue;
    const groups = children.filter(
      (child) => ['group', 'scroll area'].includes(child.role) && !child.name && child.frame,
    );
    for (const group of groups) group.region = landmarkOf(group, group.frame as Rect, page);
    markRepeated(groups.filter((group) => !group.region && boxes.has(group)));
  }
}

function nameColumns(table: UiElement, previous: UiElement | undefined): void {
  const rowsOf = (one: UiElement): UiElement[] => descendants(one).filter(({ role }) => role === 'row');
  // A header that stays in place is often a table of its own, just above.
  const above =
    previous?.frame && table.frame && bottom(previous.frame) >= table.frame.y - TOLERANCE ? rowsOf(previous) : [];
  const rows = [...(above.length === 1 ? above : []), ...rowsOf(table)];
  const cellsOf = (row: UiElement): UiElement[] =>
    row.children.flatMap((child) => (child.role === 'group' ? cellsOf(child) : child.role === 'cell' ? [child] : []));
  const headers = rows.map(cellsOf).findLast((cells) => cells.length > 1 && cells.every((cell) => cell.isHeader)) ?? [];
  const nameOf = (header: UiElement): string => [header, ...descendants(header)].find(({ name }) => name)?.name ?? '';
  for (const cell of headers.length > 0 ? rows.flatMap(cellsOf) : []) {
    const { frame } = cell;
    const isAbove = ({ frame: top }: UiElement): boolean =>
      !!top && !!frame && Math.abs(top.x - frame.x) <= TOLERANCE && Math.abs(top.width - frame.width) <= TOLERANCE;
    const header = !cell.isHeader && headers.find(isAbove);
    if (header) cell.column = nameOf(header);
  }
}

function landmarkOf(group: UiElement, frame: Rect, page: Rect): UiElement['region'] {
  if (frame.height < MIN_SIDEBAR_HEIGHT && frame.y > TOLERANCE) return undefined;
  const others = (group.parent?.children ?? []).flatMap((other) => (other !== group && other.frame) || []);
  const outer = ancestors(group);
  if (
    outer.some(
      ({ region, role }) => region || ['header', 'navigation', 'sidebar', 'row', 'list item', 'dialog'].includes(role),
    )
  )
    return undefined;
  const isBeside = (main: Rect): boolean =>
    main.width >= Math.max(frame.width * MIN_MAIN_WIDTH, page.width / 2.5) &&
    main.y < bottom(frame) &&
    frame.y < bottom(main) &&
    (main.x >= right(frame) - TOLERANCE || right(main) <= frame.x + TOLERANCE);
  if (frame.height >= MIN_SIDEBAR_HEIGHT && others.some(isBeside)) return { kind: 'sidebar' };
  const isFirst = [group, ...outer].every((part) => !part.parent || part.parent.children[0] === part);
  const isBar = frame.width >= page.width * 0.9 && frame.height <= MAX_BAR_HEIGHT && frame.y <= TOLERANCE;
  return isFirst && isBar && descendants(group).some(({ role }) => isControl(role)) ? { kind: 'top bar' } : undefined;
}

/** Boxes of one width that each begin with a title of their own. Side by side and holding more such boxes, they are columns. */
function markRepeated(groups: UiElement[]): void {
  const boxes = groups.flatMap((group) => {
    const inner = descendants(group).filter(({ role }) => role !== 'group');
    const title =
      inner.find(({ role }) => role === 'heading') ?? inner.find((part) => isLabelText(part) && part.role !== 'image');
    const isTitled = title && inner.slice(0, 3).includes(title) && title.name.length <= MAX_TITLE_LENGTH;
    // A label and its field are no card.
    const isBox = inner.length >= 3 || (inner.length === 2 && title?.role === 'heading');
    return isTitled && isBox ? [{ group, frame: group.frame as Rect, title, size: inner.length }] : [];
  });
  for (const { group, frame, title, size } of boxes) {
    const alike = boxes.filter(
      (other) => other.group !== group && Math.abs(other.frame.width - frame.width) <= TOLERANCE,
    );
    if (alike.length === 0 || alike.some((other) => other.title.name === title.name)) continue;
    const isColumn =
      title.role === 'heading' &&
      frame.height > frame.width * 0.6 &&
      alike.every((other) => Math.abs(other.frame.y - frame.y) <= TOLERANCE && onSameLine(frame, other.frame)) &&
      [group, ...alike.map((other) => other.group)].some(holdsItems);
    if (isColumn || size <= MAX_CARD_PARTS) group.region = { kind: isColumn ? 'column' : 'card', title: title.name };
  }
}

function holdsItems(group: UiElement): boolean {
  const items = descendants(group).filter(
    ({ role, frame }) => ['group', 'list item', 'clickable'].includes(role) && frame,
  );
  return items.some((item) =>
    items.some((other) => other !== item && other.parent === item.parent && other.frame?.width === item.frame?.width),
  );
}
