import type { RawNode } from '../../drivers/desktop/protocol/methods.js';
import { area, intersection, type Rect } from '../../tree/geometry.js';
import { childrenOf, extentsOf, identify, readFacts } from './facts.js';
import type { Identity, Peer, Toolkit } from './peer.js';
import { hasPage, isIconInView, isMenuOpen, isPutAway, isUnderHeader } from './showing.js';
import { readViewport } from './table.js';
import { has, isShowing, protocolStates, type StateSet } from './vocabulary.js';

const MAX_DEPTH = 120;
const MAX_NODES = 20_000;
const MAX_CHILDREN = 25_000;
const SCROLLERS = new Set(['scroll pane', 'viewport', 'document web']);
// These hold nothing that a person reads or uses.
const LEAVES = new Set(['separator', 'scroll bar', 'password text']);

/** A node in the toolkit's own coordinates. */
export interface Branch extends Omit<RawNode, 'parent'> {
  children: Branch[];
  active?: boolean;
}

interface Place {
  depth: number;
  /** The part of the window in which this node could show. */
  view?: Rect;
  /** The nearest ancestor that scrolls, which counts what is left unread. */
  scroller?: Branch;
  /** What does not show here is hidden, as an idle scroll bar or another tab's page is, not scrolled away. */
  hides?: boolean;
  /** GTK 2 does not say that these items show. */
  isInOpenMenu?: boolean;
  /** Tabs here that do not show are scrolled out of their bar. */
  isInTabBar?: boolean;
}

/** Reads what is showing, all branches at once. Hidden branches cost one call each. */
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

  async branches(paths: string[], place: Place = { depth: 0 }): Promise<Branch[]> {
    const branches = await Promise.all(paths.map((path) => this.branch(path, place)));
    return branches.filter((branch) => branch !== undefined);
  }

  private async branch(path: string, place: Place): Promise<Branch | undefined> {
    if (this.seen.has(path)) return undefined;
    this.seen.add(path);
    if (place.depth > 0 && (place.depth > MAX_DEPTH || this.count >= MAX_NODES || performance.now() > this.stopAt)) {
      this.truncated = true;
      return undefined;
    }
    const { peer } = this;
    const early = askEarly(peer, path);
    const states = await peer.ask<StateSet>(path, 'Accessible.GetState');
    if (!states || !has(states, 'visible') || has(states, 'defunct')) return undefined;
    // A GTK 3 viewport says that it is not showing once it has been scrolled by its own height.
    const isViewport = async (): Promise<boolean> =>
      place.hides === true && (await identify(peer, path))?.role === 'viewport';
    const showsUnsaid = async (): Promise<boolean> =>
      place.isInOpenMenu === true || (peer.isGtk2 && (await isIconInView(peer, path, place.view)));
    const isScrolledAway = !isShowing(states, peer.toolkit) && !(await isViewport()) && !(await showsUnsaid());
    const isSpareTab = isScrolledAway && place.isInTabBar === true && (await hasPage(peer, path));
    if (isScrolledAway && !isSpareTab && (place.hides || !this.wantsScrolledAway(place))) return undefined;

    const [identity, extents] = await Promise.all([identify(peer, path), early?.extents ?? extentsOf(peer, path)]);
    const frame = extents && area(extents) > 0 && extents.width > 0 ? extents : undefined;
    // GTK 4 calls everything visible, and gives no size to what is not laid out.
    if (!identity || (peer.toolkit === 'gtk4' && extents && !frame && identity.role !== 'unknown')) return undefined;
    // LibreOffice keeps the menu bar that it does not draw beside the one that it does.
    if (identity.role === 'menu bar' && !frame) return undefined;
    if (peer.toolkit === 'qt' && isPutAway(identity.role, extents, place)) return undefined;
    const isOutside =
      peer.toolkit !== 'atk' && frame && place.scroller && place.view && !intersection(frame, place.view);
    if (isOutside && !this.wantsScrolledAway(place)) return undefined;

    this.count++;
    const { role } = identity;
    const branch: Branch = { handle: path, role, states: protocolStates(states), frame, children: [] };
    if (place.depth === 0) branch.active = has(states, 'active');
    // A Qt spin box leaves that to the field inside it.
    if (role === 'spin button' && !has(states, 'readOnly') && !has(states, 'editable')) branch.states.push('editable');
    if (role === 'password text') branch.states.push('secure');
    if (isScrolledAway || isOutside) branch.states.push('offscreen');
    const [facts, children] = await Promise.all([
      readFacts(peer, path, identity, states),
      LEAVES.has(role) || isSpareTab
        ? []
        : this.children(branch, identity, states, below(branch, place, peer.toolkit), early?.children),
    ]);
    return Object.assign(branch, facts, { children });
  }

  private wantsScrolledAway({ scroller }: Place): boolean {
    if (scroller && !this.thorough) scroller.unread = (scroller.unread ?? 0) + 1;
    return this.thorough && scroller !== undefined;
  }

  private async children(
    branch: Branch,
    identity: Identity,
    states: StateSet,
    place: Place,
    early: Promise<string[]> | undefined,
  ): Promise<Branch[]> {
    const { peer } = this;
    const known = await early;
    const count = known?.length ?? (await peer.property<number>(branch.handle, 'Accessible.ChildCount')) ?? 0;
    const isTable = identity.interfaces.includes('Table');
    const isVirtual = has(states, 'managesDescendants');
    identity.wasPlain = !isTable && !isVirtual && count >= 0 && count <= MAX_CHILDREN;
    if (count === 0) return [];
    // Qt tells of a closed submenu only by a child that does not show.
    if (branch.role === 'menu item' && !branch.states.includes('has_popup') && peer.toolkit === 'qt')
      branch.states.push('has_popup');
    const isEndless = count < 0 || count > MAX_CHILDREN;
    const view = branch.frame && intersection(branch.frame, place.view ?? branch.frame);
    if (isTable && (isVirtual || isEndless)) return view ? this.table(branch, view, place, isEndless) : [];
    if (isEndless) {
      this.truncated = true;
      return [];
    }
    const paths = known ?? (await childrenOf(peer, branch.handle));
    const isInOpenMenu = peer.isGtk2 && branch.role === 'menu' && (await isMenuOpen(peer, paths, this.popups));
    const isInTabBar =
      peer.toolkit === 'atk' && branch.role === 'page tab list' && !branch.states.includes('offscreen');
    const branches = await this.branches(paths, { ...place, isInOpenMenu, isInTabBar });
    // A notebook may have its bar switched off, and turn its pages by other means.
    const hasNoBar = isInTabBar && !branches.some(({ frame }) => frame);
    return hasNoBar ? branches.filter(({ states }) => !states.includes('offscreen')) : branches;
  }

  /** AT-SPI has cells but no rows, so a row is made for each line of cells. */
  private async table(table: Branch, view: Rect, place: Place, isSheet: boolean): Promise<Branch[]> {
    const viewport = await readViewport(this.peer, table.handle, view, isSheet);
    if (!viewport) {
      this.truncated = true;
      return [];
    }
    const { headers, rows, rowCount } = viewport;
    const inside = { depth: place.depth };
    const [headerBranches, cellRows] = await Promise.all([
      this.branches(headers, inside),
      Promise.all(
        rows.map((cells) => (isSheet ? this.sheetCells(table, cells, inside) : this.branches(cells, inside))),
      ),
    ]);
    const headerFrames = this.peer.toolkit === 'qt' ? headerBranches.flatMap(({ frame }) => frame ?? []) : [];
    const shown = cellRows.map((cells) =>
      cells.filter(({ frame }) => frame && intersection(frame, view) && !isUnderHeader(frame, headerFrames)),
    );
    const rowBranches = shown.flatMap((children): Branch[] =>
      children[0] ? [{ handle: `${children[0].handle}#row`, role: 'table row', states: [], children }] : [],
    );
    table.unread = Math.max(0, rowCount - (isSheet ? rows : rowBranches).length) || undefined;
    return [...headerBranches, ...rowBranches];
  }

  /** Most of a sheet is empty, so a cell is read in full only if it holds something or has the focus. */
  private async sheetCells(sheet: Branch, cells: string[], place: Place): Promise<Branch[]> {
    const { peer } = this;

    const read = async (handle: string): Promise<Branch | undefined> => {
      const [length, own] = await Promise.all([
        peer.property<number>(handle, 'Text.CharacterCount'),
        peer.ask<StateSet>(handle, 'Accessible.GetState'),
      ]);
      if (!own) return undefined;
      if (length !== 0 || has(own, 'focused')) return this.branch(handle, place);
      sheet.empty_cells = (sheet.empty_cells ?? 0) + 1;
      if (!this.thorough) return undefined;
      const [name, frame] = await Promise.all([
        peer.property<string>(handle, 'Accessible.Name'),
        extentsOf(peer, handle),
      ]);
      const states = protocolStates(own);
      return frame && area(frame) > 0
        ? { handle, role: 'table cell', name, value: '', frame, states, children: [] }
        : undefined;
    };
    return (await Promise.all(cells.map(read))).filter((cell) => cell !== undefined);
  }
}

/** What showed last time most likely still does, so its questions go out together and save three round trips. */
function askEarly(
  peer: Peer,
  path: string,
): { extents: Promise<Rect | undefined>; children: Promise<string[]> } | undefined {
  const identity = peer.identities.get(path);
  if (!identity?.wasPlain) return undefined;
  identity.wasPlain = false;
  const early = { extents: extentsOf(peer, path), children: childrenOf(peer, path) };
  // If it no longer shows, nothing waits for the answers.
  for (const answer of Object.values(early)) answer.catch(() => {});
  return early;
}

function below(branch: Branch, { depth, view, scroller }: Place, toolkit: Toolkit): Place {
  const { frame, role } = branch;
  // A menu is a window of its own, wherever its parent scrolls.
  if (role.includes('menu') || role === 'combo box' || role === 'dialog') return { depth: depth + 1 };
  const hides = role === 'scroll pane' || (role === 'page tab' && !branch.states.includes('selected'));
  // Qt has no role for a scrolling area, but each of its widgets clips its children.
  if (!(SCROLLERS.has(role) || toolkit === 'qt') || !frame) return { depth: depth + 1, view, scroller, hides };
  const clipped = view ? intersection(frame, view) : frame;
  return {
    depth: depth + 1,
    hides,
    view: clipped ?? { ...frame, width: 0 },
    scroller: role === 'viewport' && scroller ? scroller : branch,
  };
}
