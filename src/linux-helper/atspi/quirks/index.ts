import type { Rect } from '../../../tree/geometry.js';
import type { AppWindow } from '../../x11/windows.js';
import type { Peer } from '../peer.js';
import type { Placement } from '../placement.js';
import type { Branch, Scope } from '../walk.js';
import { gtk2 } from './gtk2.js';
import { gtk3 } from './gtk3.js';
import { gtk4 } from './gtk4.js';
import { java } from './java.js';
import { qt } from './qt.js';

/** How one toolkit's AT-SPI differs from the others. Each toolkit's file gives the reasons. */
export interface Quirks {
  /** The name that is sent to the server. */
  toolkit: string;
  hasOwnSocket?: boolean;
  /** A masked field may be reported as an ordinary one, with its text. */
  exposesMaskedText?: boolean;
  /** It counts a text's length in UTF-16 units, and not in characters. */
  countsUtf16?: boolean;
  usesWindowCoordinates?: boolean;
  omitsShowingState?: boolean;
  /** What is scrolled out of view loses the "showing" state, so its position need not be checked. */
  reportsOffscreen?: boolean;
  everyWidgetClips?: boolean;
  omitsPopupState?: boolean;
  /** For an element that is reported as visible, but that no scrolling brings into view. */
  isHidden?(role: string, extents: Rect | undefined, scope: Scope): boolean;
  /** Leaves out the children that are reported like the others, but are not drawn. */
  drawnChildren?(peer: Peer, children: Branch[]): Promise<Branch[]>;
  /** For an element that is on screen without the "showing" state. */
  isShowing?(peer: Peer, path: string, scope: Scope): Promise<boolean>;
  isMenuOpen?(peer: Peer, items: string[], popups: Rect[]): Promise<boolean>;
  /** For a tab that is not showing: whether that is only because its bar has no room. */
  isOverflowTab?(peer: Peer, tab: string): Promise<boolean>;
  /** A table's headers are reported where they would be if it were not scrolled sideways. */
  headersIgnoreScrolling?: boolean;
  /** It has a window of its own, wherever its parent scrolls. */
  isPopover?(peer: Peer, path: string, role: string): Promise<boolean>;
  isCellCovered?(cell: Rect, headers: Rect[]): boolean;
  /** Corrects the roles and frames of one row's cells. `left` is where the row begins. */
  fixCells?(peer: Peer, cells: Branch[], table: Branch, left: number): Promise<void>;
  selectedOption?(peer: Peer, comboBox: string): Promise<string | undefined>;
  /** Whether it succeeded. Undefined falls back to AT-SPI's ScrollTo. */
  reveal?(peer: Peer, path: string): Promise<boolean | undefined>;
  /** A child that is also elsewhere in the tree, and is read there. */
  isRepeated?(role: string, parentRole: string): boolean;
  /** Corrects a node once its children have been read. */
  fixBranch?(branch: Branch): void;
  frameOfWindow?(root: Branch): Rect | undefined;
  placeWindow?(frame: Rect, window: AppWindow, scale: number): Placement | undefined;
  /** By default a child has its parent's placement. Undefined means that its position is unknown. */
  placeChild?(child: Branch, outer: Placement, windows: AppWindow[], parentFrame?: Rect): Placement | undefined;
}

export function quirksOf(name = '', version = ''): Quirks {
  if (name === 'Qt') return qt;
  if (name === 'J2SE-access-bridge') return java;
  if (name.toLowerCase() === 'gail') return gtk2;
  return name.toLowerCase() === 'gtk' && Number.parseInt(version, 10) >= 4 ? gtk4 : gtk3;
}
