import type { RawNode } from '../../drivers/desktop/protocol/methods.js';
import { area, intersection, type Rect } from '../../tree/geometry.js';
import { has, protocolStates, type StateSet } from './enums.js';
import type { Identity, Peer } from './peer.js';
import { childrenOf, extentsOf, identify, nameOf, readProperties, statesOf } from './properties.js';
import type { Quirks } from './quirks/index.js';
import { readViewport, type Scrolled } from './table.js';

const MAX_DEPTH = 120;
const MAX_NODES = 20_000;
const MAX_CHILDREN = 25_000;
const SCROLLERS = new Set(['scroll pane', 'viewport', 'document web']);
// These have no children that a user reads or uses.
const LEAVES = new Set(['separator', 'scroll bar']);
const BUTTONS = new Set(['push button', 'toggle button', 'check box']);

/** A node in the toolkit's own coordinates. */
export interface Branch extends Omit<RawNode, 'parent'> {
  children: Branch[];
  active?: boolean;
}

export interface Scope {
  depth: number;
  /** The part of the window in which this node could be visible. */
  view?: Rect;
  /** The nearest scrollable ancestor, which counts the unread nodes. */
  scroller?: Branch;
  /** A node here that is not showing is hidden, like an idle scroll bar or another tab's page, not scrolled away. */
  hides?: boolean;
  /** These items are on screen, even without the "showing" state. */
  isInOpenMenu?: boolean;
  /** A tab here that is not showing may be scrolled out of its bar. */
  isInTabBar?: boolean;
}

/** Reads the visible tree, all branches in parallel. A hidden branch costs one call. */
export class Walk {
  truncated = false;
  private readonly seen = new Set<string>();
  private readonly stopAt: number;
  private count = 0;

  constructor(
    private readonly peer: Peer,
    budgetMs: number,
    private readonly thorough: boolean,
    private readonly popups: Rect[],
  ) {
    this.stopAt = performance.now() + budgetMs;
  }

  async branches(paths: string[], scope: Scope = { depth: 0 }): Promise<Branch[]> {
    const branches = await Promise.all(paths.map((path) => this.branch(path, scope)));
    return branches.filter((branch) => branch !== undefined);
  }

  private async branch(path: string, scope: Scope): Promise<Branch | undefined> {
    if (this.seen.has(path)) return undefined;
    this.seen.add(path);
    if (scope.depth > 0 && (scope.depth > MAX_DEPTH || this.count >= MAX_NODES || performance.now() > this.stopAt)) {
      this.truncated = true;
      return undefined;
    }
    const { peer } = this;
    const { quirks } = peer;
    const prefetched = prefetch(peer, path);
    const states = await statesOf(peer, path);
    if (!states || !has(states, 'visible') || has(states, 'defunct')) return undefined;
    // A GTK 3 viewport loses the "showing" state once it has been scrolled by its own height.
    const isViewport = async (): Promise<boolean> =>
      scope.hides === true && (await identify(peer, path))?.role === 'viewport';
    const isShowing = has(states, 'showing') || quirks.omitsShowingState || scope.isInOpenMenu;
    const isScrolledAway = !isShowing && !(await isViewport()) && !(await quirks.isShowing?.(peer, path, scope));
    const isOverflowTab = isScrolledAway && scope.isInTabBar && (await quirks.isOverflowTab?.(peer, path));
    if (isScrolledAway && !isOverflowTab && (scope.hides || !this.wantsScrolledAway(scope))) return undefined;

    const [identity, extents] = await Promise.all([identify(peer, path), prefetched?.extents ?? extentsOf(peer, path)]);
    const frame = extents && area(extents) > 0 && extents.width > 0 ? extents : undefined;
    if (!identity || quirks.isHidden?.(identity.role, extents, scope)) return undefined;
    // LibreOffice has a second menu bar, which it does not draw.
    if (identity.role === 'menu bar' && !frame) return undefined;
    const isPopover = scope.scroller && (await quirks.isPopover?.(peer, path, identity.role));
    const inner = (branch: Branch): Scope => (isPopover ? { depth: scope.depth + 1 } : below(branch, scope, quirks));
    const isOutside =
      !quirks.reportsOffscreen && frame && scope.scroller && scope.view && !intersection(frame, scope.view);
    if (isOutside && !this.wantsScrolledAway(scope)) return undefined;

    this.count++;
    const { role } = identity;
    const branch: Branch = { handle: path, role, states: protocolStates(states), frame, children: [] };
    if (scope.depth === 0) branch.active = has(states, 'active');
    // In a Qt spin box, only the inner field is reported as editable.
    if (role === 'spin button' && !has(states, 'readOnly') && !has(states, 'editable')) branch.states.push('editable');
    if (role === 'password text') branch.states.push('secure');
    if (isScrolledAway || isOutside) branch.states.push('offscreen');
    const [properties, children] = await Promise.all([
      readProperties(peer, path, identity, states),
      LEAVES.has(role) || isOverflowTab
        ? []
        : this.children(branch, identity, states, inner(branch), prefetched?.children),
    ]);
    Object.assign(branch, properties, { children });
    quirks.fixBranch?.(branch);
    return branch;
  }

  private wantsScrolledAway({ scroller }: Scope): boolean {
    if (scroller && !this.thorough) scroller.unread = (scroller.unread ?? 0) + 1;
    return this.thorough && scroller !== undefined;
  }

  private async children(
    branch: Branch,
    identity: Identity,
    states: StateSet,
    scope: Scope,
    prefetched: Promise<string[]> | undefined,
  ): Promise<Branch[]> {
    const { peer } = this;
    const known = await prefetched;
    const count = known?.length ?? (await peer.property<number>(branch.handle, 'Accessible.ChildCount')) ?? 0;
    const isTable = identity.interfaces.includes('Table');
    const isVirtual = has(states, 'managesDescendants');
    identity.canPrefetch = !isTable && !isVirtual && count >= 0 && count <= MAX_CHILDREN;
    if (count === 0) return [];
    if (peer.quirks.omitsPopupState && branch.role === 'menu item' && !branch.states.includes('has_popup'))
      branch.states.push('has_popup');
    const isUnbounded = count < 0 || count > MAX_CHILDREN;
    const view = branch.frame && intersection(branch.frame, scope.view ?? branch.frame);
    if (isTable && (isVirtual || isUnbounded)) return view ? this.table(branch, view, scope, isUnbounded) : [];
    if (isUnbounded) {
      this.truncated = true;
      return [];
    }
    const paths = known ?? (await childrenOf(peer, branch.handle));
    const { isRepeated } = peer.quirks;
    // Any other part of a password field may hold its text.
    const isRead = (role = ''): boolean =>
      branch.role === 'password text' ? BUTTONS.has(role) : !isRepeated?.(role, branch.role);
    if (branch.role === 'password text' || (isRepeated && ['menu', 'combo box'].includes(branch.role))) {
      const identities = await Promise.all(paths.map((path) => identify(peer, path)));
      return this.branches(
        paths.filter((_, at) => isRead(identities[at]?.role)),
        scope,
      );
    }
    const isInOpenMenu = branch.role === 'menu' && (await peer.quirks.isMenuOpen?.(peer, paths, this.popups));
    const isInTabBar =
      !!peer.quirks.isOverflowTab && branch.role === 'page tab list' && !branch.states.includes('offscreen');
    const all = await this.branches(paths, { ...scope, isInOpenMenu, isInTabBar });
    const branches = (await peer.quirks.drawnChildren?.(peer, all)) ?? all;
    // A notebook may hide its tab bar and switch pages in another way.
    const hasNoBar = isInTabBar && !branches.some(({ frame }) => frame);
    return hasNoBar ? branches.filter(({ states }) => !states.includes('offscreen')) : branches;
  }

  /** AT-SPI has cells but no rows, so a row is made for each line of cells. */
  private async table(table: Branch, view: Rect, scope: Scope, isSheet: boolean): Promise<Branch[]> {
    // The columns beside the view are read too, which spares scrolling sideways.
    const allColumns = this.thorough && !isSheet;
    const viewport = await readViewport(this.peer, table.handle, view, { isSheet, allColumns });
    if (!viewport) {
      this.truncated = true;
      return [];
    }
    const { headers, rows, rowCount, lacksColumns } = viewport;
    this.truncated ||= allColumns && lacksColumns;
    const inside = { depth: scope.depth, ...(allColumns && { scroller: table, view }) };
    const [allHeaders, cellRows] = await Promise.all([
      this.branches(headers, viewport.scrolled ? { depth: scope.depth } : inside),
      Promise.all(
        rows.map((cells) => (isSheet ? this.sheetCells(table, cells, inside) : this.branches(cells, inside))),
      ),
    ]);
    const headerBranches = viewport.scrolled
      ? unscroll(allHeaders, cellRows.flat(), viewport.scrolled, view, allColumns)
      : allHeaders;
    const headerFrames = headerBranches.flatMap(({ frame }) => frame ?? []);
    const left = Math.min(table.frame?.x ?? view.x, ...headerFrames.map(({ x }) => x));
    if (!isSheet)
      await Promise.all(cellRows.map((cells) => this.peer.quirks.fixCells?.(this.peer, cells, table, left)));
    const { isCellCovered } = this.peer.quirks;
    const isShown = ({ frame, states }: Branch): boolean =>
      !!frame && !states.includes('offscreen') && !!intersection(frame, view) && !isCellCovered?.(frame, headerFrames);
    const shown = cellRows.map((cells) => (allColumns && cells.some(isShown) ? cells : cells.filter(isShown)));
    for (const cell of shown.flat())
      if (!isShown(cell) && !cell.states.includes('offscreen')) cell.states.push('offscreen');
    const rowBranches = shown.flatMap((children): Branch[] =>
      children[0] ? [{ handle: `${children[0].handle}#row`, role: 'table row', states: [], children }] : [],
    );
    table.unread = Math.max(0, rowCount - (isSheet ? rows : rowBranches).length) || undefined;
    // A person may have moved the columns.
    if (headerFrames.length === headerBranches.length)
      headerBranches.sort((a, b) => (a.frame?.x ?? 0) - (b.frame?.x ?? 0));
    return [...headerBranches, ...rowBranches];
  }

  /** Most of a spreadsheet is empty, so a cell is read in full only if it has content or the focus. */
  private async sheetCells(sheet: Branch, cells: string[], scope: Scope): Promise<Branch[]> {
    const { peer } = this;

    const read = async (handle: string): Promise<Branch | undefined> => {
      const [length, own] = await Promise.all([
        peer.property<number>(handle, 'Text.CharacterCount'),
        statesOf(peer, handle),
      ]);
      if (!own) return undefined;
      if (length !== 0 || has(own, 'focused')) return this.branch(handle, scope);
      sheet.empty_cells = (sheet.empty_cells ?? 0) + 1;
      if (!this.thorough) return undefined;
      const [name, frame] = await Promise.all([nameOf(peer, handle), extentsOf(peer, handle)]);
      const states = protocolStates(own);
      return frame && area(frame) > 0
        ? { handle, role: 'table cell', name, value: '', frame, states, children: [] }
        : undefined;
    };
    return (await Promise.all(cells.map(read))).filter((cell) => cell !== undefined);
  }
}

/** Moves the headers to where they are drawn, and cuts off what has scrolled under the row numbers. Returns the headers to keep. */
function unscroll(headers: Branch[], cells: Branch[], { by, left }: Scrolled, view: Rect, keepsAll: boolean): Branch[] {
  const shown = { ...view, x: left, width: view.x + view.width - left };
  for (const header of headers) header.frame &&= { ...header.frame, x: header.frame.x - by };
  for (const branch of [...headers, ...cells]) {
    const part =
      branch.frame && intersection(branch.frame, { ...shown, y: branch.frame.y, height: branch.frame.height });
    if (part) branch.frame = part;
    else if (!branch.states.includes('offscreen')) branch.states.push('offscreen');
  }
  return headers.filter(({ states }) => keepsAll || !states.includes('offscreen'));
}

/** A node that was visible last time probably still is, so its calls are sent together to save three round trips. */
function prefetch(
  peer: Peer,
  path: string,
): { extents: Promise<Rect | undefined>; children: Promise<string[]> } | undefined {
  const identity = peer.identities.get(path);
  if (!identity?.canPrefetch) return undefined;
  identity.canPrefetch = false;
  const prefetched = { extents: extentsOf(peer, path), children: childrenOf(peer, path) };
  // If it is no longer visible, nothing awaits the replies.
  for (const answer of Object.values(prefetched)) answer.catch(() => {});
  return prefetched;
}

function below(branch: Branch, { depth, view, scroller }: Scope, quirks: Quirks): Scope {
  const { frame, role } = branch;
  // A menu is a window of its own, wherever its parent scrolls.
  if (role.includes('menu') || role === 'combo box' || role === 'dialog') return { depth: depth + 1 };
  const hides = role === 'scroll pane' || (role === 'page tab' && !branch.states.includes('selected'));
  if (!(SCROLLERS.has(role) || quirks.everyWidgetClips) || !frame) return { depth: depth + 1, view, scroller, hides };
  const clipped = view ? intersection(frame, view) : frame;
  return {
    depth: depth + 1,
    hides,
    view: clipped ?? { ...frame, width: 0 },
    scroller: role === 'viewport' && scroller ? scroller : branch,
  };
}
