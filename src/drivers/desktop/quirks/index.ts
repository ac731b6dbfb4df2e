import type { Snapshot, UiElement } from '../../../tree/element.js';
import type { Point, Rect } from '../../../tree/geometry.js';
import type { Role } from '../../../tree/roles.js';
import type { RawNode } from '../protocol/methods.js';
import { gtk3 } from './gtk3.js';
import { gtk4 } from './gtk4.js';
import { java } from './java.js';
import { macos } from './macos.js';
import { qt } from './qt.js';

/** How one toolkit differs from plain AT-SPI. The `fix` hooks run in the order listed. */
export interface Quirks {
  nativeRole?(node: RawNode): Role;
  fixNodes?(nodes: RawNode[]): RawNode[];
  /** Not called for windows. Undefined keeps the role. */
  fixRole?(role: Role, node: RawNode, parent: RawNode): Role | undefined;
  fixName?(name: string, node: RawNode, role: Role, children: UiElement[]): string;
  /** For roles that depend on what an element is in. */
  fixRoles?(snapshot: Snapshot): void;
  fixSnapshot?(snapshot: Snapshot): void;
  isWindowButton?(node: RawNode | undefined): boolean;
  /** Where to click in the visible `part` of an element, best first. Undefined keeps `defaults`. */
  clickPoints?(element: UiElement, part: Rect, defaults: Point[], node?: RawNode): Point[] | undefined;
  hasReliableHitTest?: boolean;
  /** A pane that reaches under the ones beside it, and so covers nothing. */
  isUnderSiblings?(node: RawNode, parent: RawNode | undefined): boolean;
  /** It is listed as a text, but may become a field when it is clicked. */
  mayTakeText?(node: RawNode): boolean;
  /** It has children only for what is in view, and does not count the rest. */
  isLazy?(node: RawNode): boolean;
  /** A field's value has all of its text, and U+FFFC stands for an attachment and not for a child's text. */
  hasWholeValues?: boolean;
  /** The system may replace what is typed. */
  substitutesText?: boolean;
  /** A menu can be closed without a key. */
  cancelsMenus?: boolean;
  isSpinner?(node: RawNode): boolean;
  /** A cell may go on reporting a text that it no longer draws. */
  keepsCellTexts?: boolean;
  /** A field may have the keyboard while no element says that it has. */
  hidesFocus?: boolean;
  /** Where a cell has its checkbox, if it has one. The tree tells only once that is ticked. */
  checkboxIn?(cell: Rect): Point;
  /** A date or time in one element, whose parts are reached with Tab. */
  hasSections?(node: RawNode): boolean;
  /** A menu that fits into its window has no window of its own. */
  drawsMenusInWindow?: boolean;
  /** An editor or a diagram is often a pane with nothing in it. */
  paintsEmptyPanes?: boolean;
  /** A slider takes no keyboard focus, and is moved with its actions. */
  stepsWithoutKeys?: boolean;
  /** An empty masked field looks like any other. */
  hidesMasking?: boolean;
  /** Advice for a description that matches nothing because the toolkit does not expose the control. */
  noMatchHint?(snapshot: Snapshot, description: string): string | undefined;
}

const BY_TOOLKIT: Record<string, Quirks> = { atk: gtk3, gtk4, qt, java, ax: macos };

export const quirksOf = (toolkit = ''): Quirks => BY_TOOLKIT[toolkit] ?? {};
