import { bottom, contains, intersection, type Point, type Rect } from '../../../src/tree/geometry.js';
import type { App } from './app.js';

/** x, y, width and height, from the top left of the parent. */
export type Box = [number, number, number, number];

export interface Key {
  /** A name such as "return", or the character. */
  key: string;
  /** What it would type. */
  text: string;
  modifiers: string[];
}

/** Accessibility attributes under their own names, as values or functions, and what the view does. */
export interface Traits {
  [attribute: `AX${string}`]: unknown;
  /** What both AXPress and a click do. */
  press?: () => void;
  /** What only a click does. */
  click?: () => void;
  /** What AXIncrement and AXDecrement do. */
  step?: (sign: number) => void;
  contextMenu?: () => View;
  key?: (key: Key) => void;
  /** Text that is in the screenshot, but not in the tree. */
  drawn?: string;
  /** Drawn and clickable, but unknown to Accessibility. */
  isUnlisted?: boolean;
  /** Served by a process that has stopped answering, with all that it holds. */
  isSilent?: boolean;
  /** Another process draws it and answers for it, as for a sandboxed app's Save panel. */
  servedBy?: App;
  /** AXPress acts and then fails with this code, as when it opens something modal. */
  pressError?: number;
  /** A page's own menu, which has no window. */
  isInline?: boolean;
  /** Chromium's scroller: what lies outside it is reported as a strip one point thick at its edge. */
  squeezes?: boolean;
  /** What the Accessibility hit test finds in its place. */
  hitAs?: View;
  /** In place of those that its behaviour implies. */
  actions?: string[];
}

// The window server keeps each of these as a window of its own.
const SURFACES = ['AXWindow', 'AXSheet', 'AXPopover', 'AXMenu', 'AXMenuBar', 'AXHelpTag'];
let lastNumber = 0;

/** One element of an app: what it draws, what it tells Accessibility and what input does to it. */
export class View {
  readonly number = ++lastNumber;
  parent?: View;
  protected own: View[] = [];
  /** Set on an app's root only. */
  owner?: App;

  constructor(
    readonly role: string,
    public box: Box,
    readonly traits: Traits = {},
    children: View[] = [],
  ) {
    this.add(...children);
  }

  get children(): View[] {
    return this.own;
  }

  /** The children that can be drawn, which for a long table are few. */
  get shownChildren(): View[] {
    return this.own.filter((child) => !child.isSurface);
  }

  /** Itself, then its ancestors. */
  get lineage(): View[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }

  /** Undefined once it has been removed. */
  get app(): App | undefined {
    return this.owner ?? this.parent?.app;
  }

  /** The process that the system names for it. */
  get process(): App | undefined {
    return this.lineage.find(({ traits }) => traits.servedBy)?.traits.servedBy ?? this.app;
  }

  get isSurface(): boolean {
    return SURFACES.includes(this.role) && !this.traits.isInline;
  }

  get surface(): View | undefined {
    return this.lineage.find((view) => view.isSurface);
  }

  get frame(): Rect {
    const [x, y, width, height] = this.box;
    const origin = this.parent?.originOf(this) ?? { x: 0, y: 0 };
    return { x: origin.x + x, y: origin.y + y, width, height };
  }

  /** What its ancestors do not clip away. */
  get visibleFrame(): Rect | undefined {
    const around = this.isSurface ? this.frame : this.parent?.visibleFrame;
    return around && intersection(this.frame, around);
  }

  get label(): string {
    const names = ['AXTitle', 'AXDescription', 'AXPlaceholderValue'].map((name) => this.attribute(name));
    return String(this.traits.drawn ?? names.find(Boolean) ?? this.role);
  }

  get isEnabled(): boolean {
    return this.attribute('AXEnabled') !== false;
  }

  get actions(): string[] {
    if (this.traits.actions) return this.traits.actions;
    const isOnPage = this.lineage.some(({ role }) => role === 'AXWebArea');
    return [...(this.traits.press ? ['AXPress'] : []), ...(isOnPage ? ['AXShowMenu', 'AXScrollToVisible'] : [])];
  }

  /** Undefined for an attribute that it lacks. */
  attribute(name: string): unknown {
    const given = this.traits[name];
    if (name in this.traits) return typeof given === 'function' ? given() : given;
    if (name === 'AXRole') return this.role;
    if (name === 'AXParent') return this.parent;
    if (name === 'AXWindow') return this.parent?.lineage.find(({ role }) => role === 'AXWindow');
    if (name === 'AXChildren') return this.children.filter(({ traits }) => !traits.isUnlisted);
    if (name === 'AXPosition') return { point: [this.reportedFrame.x, this.reportedFrame.y] };
    if (name === 'AXSize') return { size: [this.reportedFrame.width, this.reportedFrame.height] };
    return undefined;
  }

  private get reportedFrame(): Rect {
    const { frame } = this;
    const edge = this.parent?.lineage.find(({ traits }) => traits.squeezes)?.frame;
    if (!edge) return frame;
    return intersection(frame, edge) ?? { ...frame, y: frame.y < edge.y ? edge.y : bottom(edge) - 1, height: 1 };
  }

  originOf(_child: View): Point {
    return this.frame;
  }

  add(...children: View[]): this {
    for (const child of children) child.parent = this;
    this.own.push(...children);
    return this;
  }

  remove(): void {
    if (this.parent) this.parent.own = this.parent.own.filter((child) => child !== this);
    this.parent = undefined;
  }

  /** References to the old children go stale, as after a page load. */
  replaceChildren(...children: View[]): void {
    for (const child of this.own) child.remove();
    this.add(...children);
  }

  /** The sheets or popovers that hang from it. */
  attached(role: string): View[] {
    return this.own.filter((child) => child.role === role);
  }

  viewAt(point: Point): View {
    return this.shownChildren.findLast((child) => contains(child.frame, point))?.viewAt(point) ?? this;
  }

  /** Itself and all that is drawn inside it. */
  drawnViews(): View[] {
    return this.visibleFrame ? [this, ...this.shownChildren.flatMap((child) => child.drawnViews())] : [];
  }

  find(label: string): View | undefined {
    if (this.label === label) return this;
    return this.own.map((child) => child.find(label)).find(Boolean);
  }
}
