// Builds the element tree from what a user can see.

import { padded, type Rect } from '../../../tree/geometry.js';
import { categoryOf, isControl, type Role } from '../../../tree/roles.js';
import { tidy } from '../../../tree/text.js';
import type { PageNode, PageTree } from '../page-api.js';
import { markAction } from './activity.js';
import { isClickable, isTitledIcon } from './clickable.js';
import { type Clips, clipOf, clipsInside, isScroller, isVisibleIn, pageClips } from './clipping.js';
import { editorAround } from './code-editor.js';
import { dataVersion } from './data-version.js';
import { activeElement, CONTROLS, childrenOf, isElement, isText, rectOf, viewport } from './dom.js';
import { boxOf, Flow } from './flow.js';
import { GeneratedText, type Side } from './generated-text.js';
import { arrangeRows, hasRowName } from './grid-rows.js';
import { clearHandles, generatedIdOf, idOf, textIdOf } from './handles.js';
import { documentVersion, hasClickListener } from './hooks.js';
import { type Hiding, showsOnHover } from './hover.js';
import { hasTransparentText, isBackface, isFormOnlyInput, isProxyInput, isTransparent } from './invisible.js';
import { isGroupLabel, labelsOf } from './labels.js';
import { findBlocker } from './modal.js';
import { setName, setValueOf } from './names.js';
import { hasWords, textOfNode } from './node-text.js';
import { isUnder, overlayOf } from './overlay.js';
import { drawnAs, isFloating, isLigature, looksDisabled, roleOf, statesOf } from './roles.js';
import { isInlineText, separatorAround, separatorOf } from './spacing.js';

const MAX_DEPTH = 600;
const NEVER_RENDERED = new Set(['head', 'script', 'style', 'noscript', 'template', 'defs', 'title', 'desc']);
const CHILDLESS = new Set([
  'input',
  'select',
  'textarea',
  'iframe',
  'frame',
  'img',
  'video',
  'audio',
  'canvas',
  'progress',
  'meter',
]);
// Pages often hide these and draw a custom control over them or in their place.
const RESTYLED = 'input[type=checkbox], input[type=radio], input[type=file], input[type=range], select';
const NAMED_BY_TEXT: Role[] = ['heading', 'cell', 'list item'];

interface WalkContext {
  clips: Clips;
  depth: number;
  isBlocked: boolean;
  overlays: Element[];
  isDisabled: boolean;
  isInvisible: boolean;
  hasPointerCursor: boolean;
  isRtl: boolean;
}

export function read({ mark = false }): Omit<PageTree, 'signs'> {
  if (mark) markAction();
  clearHandles();
  const walk = new Walk();
  const root: PageNode = {
    id: idOf(document),
    role: 'document',
    name: tidy(document.title),
    box: boxOf(viewport()),
    children: walk.all(),
  };
  return { root, version: documentVersion(), dataVersion: dataVersion(), text: walk.text, tooDeep: walk.tooDeep };
}

class Walk {
  /** All visible text in document order, with a line break around each block. */
  text = '';
  tooDeep = false;
  private readonly blocker = findBlocker();
  private readonly focused = activeElement();
  /** The hidden field of each code editor, by the box that draws its text. */
  private readonly editors = new Map<Element, PageNode>();
  private readonly generated = new GeneratedText();
  private blockerNode: PageNode | undefined;
  private hasBlocked = false;
  private hasDialog = false;

  all(): PageNode[] {
    // A document has no element until its first bytes come, or after a script has removed it.
    if (!document.documentElement) return [];
    const flow = new Flow();
    const context = {
      clips: pageClips(),
      depth: 0,
      isBlocked: !!this.blocker,
      overlays: [],
      isDisabled: false,
      isInvisible: false,
      hasPointerCursor: false,
      isRtl: false,
    };
    this.element(document.documentElement, context, flow);
    // A full-page layer that blocks nothing is the app itself, not a dialog.
    if (this.blockerNode && this.hasBlocked && !this.hasDialog)
      Object.assign(this.blockerNode, { role: 'dialog', states: ['modal'] });
    return flow.finish();
  }

  private element(element: HTMLElement, parent: WalkContext, flow: Flow): void {
    if (NEVER_RENDERED.has(element.localName)) return;
    if (parent.depth > MAX_DEPTH) {
      this.tooDeep = true;
      return;
    }
    if (this.addEditor(element, parent, flow)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    const isInvisible = style.visibility !== 'visible';
    const hiding =
      display === 'none'
        ? 'display'
        : isTransparent(style)
          ? 'opacity'
          : isInvisible && !parent.isInvisible && 'visibility';
    if (hiding && this.hidden(element, hiding, parent, flow)) return;
    if (isBackface(element, style)) return;

    const rect = element.getBoundingClientRect();
    const clip = clipOf(element, style, parent.clips);
    const isBlocker = element === this.blocker?.element;
    const isAbove = isBlocker || (parent.isBlocked ? this.blocker?.isAbove(element, style, rect) : undefined);
    const overlay = overlayOf(element, rect);
    const context: WalkContext = {
      clips: clipsInside(element, style, rect, clip, parent.clips),
      depth: parent.depth + 1,
      isBlocked: element.inert === true || (parent.isBlocked && !isAbove),
      overlays: overlay ? [...parent.overlays, overlay] : parent.overlays,
      isDisabled: parent.isDisabled || element.getAttribute('aria-disabled') === 'true',
      isInvisible,
      hasPointerCursor: style.cursor === 'pointer',
      // URL and email inputs are left-to-right even in a right-to-left form.
      isRtl: element.localName === 'input' ? parent.isRtl : style.direction === 'rtl',
    };
    const isShown = !isInvisible && isVisibleIn(rect, clip);
    if (!isShown && element.matches(RESTYLED))
      return void this.addByLabel(element, { ...context, clips: parent.clips }, flow);

    let role = isInvisible ? undefined : roleOf(element);
    if (role === 'image' && element.localName === 'svg' && element.querySelector('text')) role = 'group';
    const isBareIcon =
      role === 'image' && element.localName === 'svg' && !element.ariaLabel && !element.querySelector('title');
    const hasOwnPointer = context.hasPointerCursor && !parent.hasPointerCursor;
    if ((!role || isBareIcon) && isShown && !isBlocker && isClickable(element, hasOwnPointer)) role = 'clickable';
    if (!role && isShown && isTitledIcon(element, context.hasPointerCursor)) role = 'button';
    const isInline = isInlineText(element, display);
    const separator = separatorAround(element, style, isInline);
    this.text += separator;
    if (isInline && !role && !isBlocker && element.localName !== 'label') {
      if (separator) flow.addSpace();
      this.children(element, style, context, flow);
      if (separator) flow.addSpace();
    } else {
      const inner = new Flow();
      const isOpaque =
        CHILDLESS.has(element.localName) ||
        isBareIcon ||
        (role === 'image' && (element.localName === 'svg' || isLigature(element))) ||
        style.contentVisibility === 'hidden';
      const from = this.text.length;
      if (!isOpaque) this.children(element, style, context, inner);
      if (isShown) this.text += captionOf(element);
      if (!role && style.overflow !== 'visible' && element !== document.documentElement && isScroller(element, style))
        role = 'scroll area';
      const children = withoutOwnLabel(element, inner.finish());
      // A link around a floated image has no size but is still visible.
      const node =
        role && (isShown || children.length > 0) ? this.node(element, role, rect, context, children) : undefined;
      const field = node && categoryOf(node.role) === 'edit' ? node : this.editors.get(element);
      if (field && !isOpaque)
        field.drawn = { from, to: this.text.length, ids: field === node ? [] : children.flatMap(textIdsIn) };
      const isGroup = !node && (children.length > 1 || isBlocker);
      const kept: PageNode | undefined = isGroup
        ? { id: idOf(element), role: 'group', name: '', box: boxOf(rect), children }
        : node;
      const box = kept ?? children[0];
      if (box?.role === 'group' && isBoxed(style)) box.isBoxed = true;
      if (kept) this.keep(kept, element, flow);
      else flow.add(...children);
    }
    this.text += separator;
  }

  private keep(node: PageNode, element: Element, flow: Flow): void {
    if (element === this.blocker?.element) this.blockerNode = node;
    const isEmpty =
      !node.name &&
      !node.children?.length &&
      !isControl(node.role) &&
      !['canvas', 'document', 'progress bar'].includes(node.role);
    if (!isEmpty || node === this.blockerNode) flow.add(node);
  }

  private children(element: HTMLElement, style: CSSStyleDeclaration, context: WalkContext, flow: Flow): void {
    const isCollapsed = element.localName === 'details' && !element.hasAttribute('open');
    let texts = 0;
    this.addGenerated(element, '::before', context, flow);
    for (const child of childrenOf(element)) {
      if (isCollapsed && (child as Element).localName !== 'summary') continue;
      if (isElement(child)) this.element(child, context, flow);
      // Frameworks mark places with empty texts, also inside a word.
      if (!isText(child) || child.length === 0) continue;
      if (!/\S/.test(child.data)) {
        flow.addSpace();
        this.text += ' ';
        continue;
      }
      const rect = rectOf(child);
      if (context.isInvisible || hasTransparentText(style) || !isVisibleIn(rect, context.clips.flow)) continue;
      const words = style.getPropertyValue('-webkit-text-security') === 'none' ? child.data : '•';
      this.hasBlocked ||= context.isBlocked;
      if (!context.isBlocked) this.text += words.replaceAll('\n', ' ');
      flow.addText(textIdOf(child, element, texts++), words, rect, context.isBlocked);
    }
    this.addGenerated(element, '::after', context, flow);
  }

  private addGenerated(element: HTMLElement, side: Side, context: WalkContext, flow: Flow): void {
    const generated = this.generated.of(element, side);
    if (!generated) return;
    const { text, style } = generated;
    const [isPlaced, rect] = [/absolute|fixed/.test(style.position), element.getBoundingClientRect()];
    if (!isVisibleIn(isPlaced ? padded(rect, 1) : rect, context.clips.flow)) return;
    const separator = separatorOf(style, style.display === 'inline');
    if (!context.isBlocked) this.text += separator + text + separator;
    // Arrows, bullets and the tooltip under the pointer are no part of a label.
    if (!/[\p{L}\p{N}\p{Sc}%]/u.test(text) || (isPlaced && element.matches(':hover'))) return;
    const isApart = separator === '\n' && !element.closest(CONTROLS);
    if (isApart) flow.finish();
    if (separator) flow.addSpace();
    flow.addText(generatedIdOf(element, side), text, rect, context.isBlocked);
    if (separator) flow.addSpace();
    if (isApart) flow.finish();
  }

  private node(element: HTMLElement, role: Role, rect: Rect, context: WalkContext, children: PageNode[]): PageNode {
    const node: PageNode = { id: idOf(element), role, name: '', box: boxOf(rect) };
    const states = statesOf(element, role);
    const takesText =
      isControl(role) ||
      (NAMED_BY_TEXT.includes(role) && (role === 'heading' || children.length === 1) && children.every(isPlain));
    const shown = takesText ? textsIn(children) : [];
    if (takesText && !isControl(role) && children.length === 1) node.parts = children[0]?.parts;
    if (role !== 'row' || hasRowName(element)) setName(node, element, shown);
    setValueOf(node, element, shown);
    const kept = takesText ? children.flatMap(controlsIn) : children;
    if (kept.length > 0) node.children = kept;
    if (role === 'table' && element.querySelector('[aria-rowindex]')) arrangeRows(node);
    if (context.isRtl) node.rtl = true;
    if (element.localName === 'summary') node.isSummary = true;
    if (role === 'link' || role === 'list') node.drawnAs = drawnAs(element, role);
    if (
      role === 'cell' &&
      element.matches('thead th, th[scope=col], [role=columnheader], tr:first-child:not(:has(> td)) > th')
    )
      node.isHeader = true;
    if (role === 'document') node.frameOrigin = frameOriginOf(element);
    if (
      role === 'dialog' &&
      this.blocker &&
      !context.isBlocked &&
      (this.blocker.element.contains(element) || element.matches('[aria-modal=true]') || this.hasBlocked)
    ) {
      this.hasDialog = true;
      states.push('modal');
    }
    if (context.isDisabled && categoryOf(role) !== 'container') states.push('disabled');
    if (categoryOf(role) === 'press' && !states.includes('disabled') && looksDisabled(element))
      node.looksDisabled = true;
    if (element === this.focused && isControl(role)) states.push('focused');
    // Text under an overlay is still readable, so only controls are blocked.
    if (isControl(role) && !context.isBlocked && context.overlays.some((overlay) => isUnder(overlay, element)))
      node.underOverlay = true;
    if (node.underOverlay || (context.isBlocked && kept.every((child) => isAllBlocked(child)))) states.push('blocked');
    this.hasBlocked ||= context.isBlocked && isControl(role);
    if (states.length > 0) node.states = states;
    return node;
  }

  /** Adds hidden controls that a user can still operate. Returns false if the walk should descend into the element. */
  private hidden(element: HTMLElement, hiding: Hiding, parent: WalkContext, flow: Flow): boolean {
    if (element.matches('input[type=hidden]')) return true;
    if (element.matches(RESTYLED)) {
      if (hiding === 'opacity') return isFormOnlyInput(element);
      if (this.addByLabel(element, parent, flow)) return true;
    }
    // An empty date shows its parts only once it has the focus.
    const isEmptyDate = (): boolean =>
      !!element.querySelector('[role=spinbutton]') && element.parentElement?.role === 'group';
    if (hiding === 'opacity' && (isProxyInput(element) || isEmptyDate())) return false;
    if (!showsOnHover(element, hiding)) return hiding !== 'visibility';
    const inside = [...element.querySelectorAll<HTMLElement>('*')].filter(
      (inner) => inner.matches(CONTROLS) || hasClickListener(inner),
    );
    const controls =
      element.matches(CONTROLS) || (hasClickListener(element) && inside.length === 0) ? [element] : inside;
    const rect = element.parentElement?.getBoundingClientRect() ?? viewport();
    const isMenu = isFloating(element) && (element.localName === 'ul' || !!element.querySelector(':scope > ul'));
    for (const control of isVisibleIn(rect, parent.clips.flow) ? controls : []) {
      if (control.matches('input[type=hidden]') || (control !== element && control.closest('[hidden]'))) continue;
      // The hover shows its container, and not a field that is hidden by itself.
      if (control !== element && control.matches('input, textarea') && getComputedStyle(control).display === 'none')
        continue;
      const drawn = [...control.childNodes].map((child) => textOfNode(child, { hidden: hiding === 'visibility' }));
      // The parts of a menu's item inherit that it is invisible.
      const words = tidy(drawn.join('')) || (isMenu ? tidy(control.textContent ?? '') : '');
      const caption: PageNode[] = words ? [{ id: '', role: 'text', name: words, box: boxOf(rect) }] : [];
      const node = this.node(control, roleOf(control) ?? 'clickable', rect, parent, caption);
      flow.add({ ...node, isInClosedMenu: isMenu || undefined, states: [...(node.states ?? []), 'on hover'] });
    }
    return true;
  }

  /** A checkbox that is hidden behind its styled label is used through that label. */
  private addByLabel(element: HTMLElement, context: WalkContext, flow: Flow): boolean {
    const label = labelsOf(element).find(
      (candidate) =>
        candidate.checkVisibility({ visibilityProperty: true }) && isVisibleIn(rectOf(candidate), context.clips.flow),
    );
    const [role, thumb] = [roleOf(element), element.parentElement];
    // A drawn thumb has the real slider inside it, clipped to nothing.
    if (role === 'slider' && thumb && element.checkVisibility() && isVisibleIn(rectOf(thumb), context.clips.flow)) {
      flow.add(this.node(element, role, rectOf(thumb), context, []));
      return true;
    }
    if (!label || !role || role === 'dropdown' || role === 'slider') return false;
    flow.add(this.node(element, role, rectOf(label), context, []));
    return true;
  }

  /** Lists an editor's hidden field as the editor. Its value is partial at best, so the drawn lines are listed as text. */
  private addEditor(element: HTMLElement, context: WalkContext, flow: Flow): boolean {
    const editor = editorAround(element);
    if (!editor) return false;
    const field = { ...this.node(element, 'text area', rectOf(editor), context, []), value: undefined };
    this.editors.set(editor, field);
    flow.add(field);
    return true;
  }
}

const isBoxed = (style: CSSStyleDeclaration): boolean =>
  style.boxShadow !== 'none' ||
  !/^rgba\(.*, 0\)$/.test(style.backgroundColor) ||
  (style.borderLeftWidth !== '0px' && style.borderTopWidth !== '0px');

const isPlain = (node: PageNode): boolean =>
  node.role === 'text' || (node.role === 'group' && !!node.children?.every(isPlain));

const isAllBlocked = (node: PageNode): boolean =>
  node.states?.includes('blocked') || (node.role === 'group' && !!node.children?.every(isAllBlocked));

const textIdsIn = (node: PageNode): string[] =>
  node.role === 'text' || node.role === 'clickable' ? [node.id] : (node.children?.flatMap(textIdsIn) ?? []);

const controlsIn = (node: PageNode): PageNode[] =>
  isControl(node.role) && node.role !== 'clickable' ? [node] : (node.children?.flatMap(controlsIn) ?? []);

/** Falls back to image descriptions if there is no text. */
function textsIn(nodes: PageNode[]): string[] {
  const leaves = (node: PageNode): PageNode[] =>
    isControl(node.role) && node.role !== 'clickable'
      ? []
      : node.children && !node.name
        ? node.children.flatMap(leaves)
        : [node];
  const named = nodes.flatMap(leaves).filter(({ name }) => name);
  const texts = named.filter(({ role }) => role !== 'image');
  return (texts.length > 0 ? texts : named).map(({ name }) => name);
}

/** Drops a label's text, which is already the name of its control. A second label, such as "Cancel", stays. */
function withoutOwnLabel(element: HTMLElement, children: PageNode[]): PageNode[] {
  const control = element instanceof HTMLLabelElement && !isGroupLabel(element) ? element.control : null;
  if (!control || !isListed(control)) return children;
  const worded = labelsOf(control).filter((label) => !isGroupLabel(label) && hasWords(label.textContent));
  return worded.indexOf(element as HTMLLabelElement) > 0 ? children : children.filter((child) => !isPlain(child));
}

/** Some libraries hide a field, or shrink it to a dot, and draw their own. Only the label's text can name that one. */
function isListed(control: HTMLElement): boolean {
  if (control.localName === 'select') return control.offsetHeight > 2;
  if (control.matches(RESTYLED) || isProxyInput(control)) return true;
  return control.checkVisibility() && !isTransparent(getComputedStyle(control));
}

/** The caption that the browser draws on a control. Excludes typed text. */
function captionOf(element: HTMLElement): string {
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? '';
  return element instanceof HTMLInputElement && /^(?:button|submit|reset)$/.test(element.type) ? element.value : '';
}

export function frameOriginOf(iframe: HTMLElement): NonNullable<PageNode['frameOrigin']> {
  const { x, y, width } = iframe.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(iframe);
  const scale = width / (iframe.offsetWidth || 1);
  return {
    x: x + (iframe.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: y + (iframe.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}
