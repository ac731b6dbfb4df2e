// Reads the page as a person sees it.

import type { Rect } from '../../../tree/geometry.js';
import { isControl, natureOf, type Role } from '../../../tree/roles.js';
import { tidy } from '../../../tree/text.js';
import type { PageNode, PageTree } from '../page-api.js';
import { markAction } from './activity.js';
import { type Clips, clipOf, clipsInside, isScroller, pageClips, shows } from './clipping.js';
import { editorAround } from './code-editor.js';
import { activeElement, CONTROLS, childrenOf, isElement, isText, rectOf, viewport } from './dom.js';
import { boxOf, Flow } from './flow.js';
import { forgetListed, idOf, textIdOf } from './handles.js';
import { documentVersion, takesPresses } from './hooks.js';
import { type Hiding, showsOnHover } from './hover.js';
import { findBarrier } from './modal.js';
import { hasWords, labelsOf, nameNode, valueNode, wordsOf } from './names.js';
import { isUnder, shadeOf } from './overlay.js';
import { isLigature, looksDisabled, roleOf, statesOf } from './roles.js';
import { isBehindFace, isFormTwin, isInkless, isTransparent, isTurnedAway } from './unseen.js';

const MAX_DEPTH = 600;
const MAX_CLICKABLE_TEXT_LENGTH = 100;
const UNDRAWN = new Set(['head', 'script', 'style', 'noscript', 'template', 'defs', 'title', 'desc']);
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
// A page draws its own face for these, over or instead of the real one.
const RESTYLED = 'input[type=checkbox], input[type=radio], input[type=file], input[type=range], select';
const NAMED_BY_TEXT: Role[] = ['heading', 'cell', 'list item'];

interface Place {
  clips: Clips;
  depth: number;
  isBlocked: boolean;
  shades: Element[];
  isDisabled: boolean;
  isInvisible: boolean;
  hasPointerCursor: boolean;
  isRtl: boolean;
}

export function read({ mark = false }): PageTree {
  if (mark) markAction();
  forgetListed();
  const walk = new Walk();
  const root: PageNode = {
    id: idOf(document),
    role: 'document',
    name: tidy(document.title),
    box: boxOf(viewport()),
    children: walk.all(),
  };
  return { root, version: documentVersion(), text: walk.text, tooDeep: walk.tooDeep };
}

class Walk {
  /** All that shows, in the order of the document, with a line break around each block. */
  text = '';
  tooDeep = false;
  private readonly barrier = findBarrier();
  private readonly focused = activeElement();
  /** The hidden field of each code editor, by the box that draws its text. */
  private readonly editors = new Map<Element, PageNode>();
  private barrierNode: PageNode | undefined;
  private hasBlocked = false;
  private hasDialog = false;

  all(): PageNode[] {
    // A document has no element until its first bytes come, or after a script has removed it.
    if (!document.documentElement) return [];
    const flow = new Flow();
    const place = {
      clips: pageClips(),
      depth: 0,
      isBlocked: !!this.barrier,
      shades: [],
      isDisabled: false,
      isInvisible: false,
      hasPointerCursor: false,
      isRtl: false,
    };
    this.element(document.documentElement, place, flow);
    // A layer that hides nothing is the app itself.
    if (this.barrierNode && this.hasBlocked && !this.hasDialog)
      Object.assign(this.barrierNode, { role: 'dialog', states: ['modal'] });
    return flow.finish();
  }

  private element(element: HTMLElement, around: Place, flow: Flow): void {
    if (UNDRAWN.has(element.localName)) return;
    if (around.depth > MAX_DEPTH) {
      this.tooDeep = true;
      return;
    }
    if (this.throughEditor(element, around, flow)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    const isInvisible = style.visibility !== 'visible';
    const hiding =
      display === 'none'
        ? 'display'
        : isTransparent(style)
          ? 'opacity'
          : isInvisible && !around.isInvisible && 'visibility';
    if (hiding && this.hidden(element, hiding, around, flow)) return;
    if (isTurnedAway(element, style)) return;

    const rect = element.getBoundingClientRect();
    const clip = clipOf(element, style, around.clips);
    const isBarrier = element === this.barrier?.element;
    const isAbove = isBarrier || (around.isBlocked ? this.barrier?.isAbove(element, style, rect) : undefined);
    const shade = shadeOf(element, rect);
    const place: Place = {
      clips: clipsInside(element, style, rect, clip, around.clips),
      depth: around.depth + 1,
      isBlocked: element.inert === true || (around.isBlocked && !isAbove),
      shades: shade ? [...around.shades, shade] : around.shades,
      isDisabled: around.isDisabled || element.getAttribute('aria-disabled') === 'true',
      isInvisible,
      hasPointerCursor: style.cursor === 'pointer',
      // A field for an address runs from the left even there.
      isRtl: element.localName === 'input' ? around.isRtl : style.direction === 'rtl',
    };
    const isShown = !isInvisible && shows(rect, clip);
    if (!isShown && element.matches(RESTYLED))
      return void this.throughLabel(element, { ...place, clips: around.clips }, flow);

    let role = isInvisible ? undefined : roleOf(element);
    if (role === 'image' && element.localName === 'svg' && element.querySelector('text')) role = 'group';
    if (!role && isShown && this.isClickable(element, place, around)) role = 'clickable';
    const isInline =
      (display === 'inline' && element.localName !== 'text') || display === 'contents' || display === 'ruby';
    const edge =
      isInline && element.localName !== 'br'
        ? isSetApart(style)
          ? ' '
          : ''
        : display.startsWith('inline') || display === 'table-cell'
          ? ' '
          : '\n';
    this.text += edge;
    if (isInline && !role && !isBarrier && element.localName !== 'label') {
      if (edge) flow.addSpace();
      this.children(element, style, place, flow);
      if (edge) flow.addSpace();
    } else {
      const inner = new Flow();
      const isOpaque =
        CHILDLESS.has(element.localName) ||
        (role === 'image' && (element.localName === 'svg' || isLigature(element))) ||
        style.contentVisibility === 'hidden';
      const from = this.text.length;
      if (!isOpaque) this.children(element, style, place, inner);
      if (isShown) this.text += faceOf(element);
      if (!role && style.overflow !== 'visible' && element !== document.documentElement && isScroller(element, style))
        role = 'scroll area';
      const children = withoutOwnLabel(element, inner.finish());
      // A link around a floated image has no size of its own, but shows all the same.
      const node =
        role && (isShown || children.length > 0) ? this.node(element, role, rect, place, children) : undefined;
      const field = node && natureOf(node.role) === 'edit' ? node : this.editors.get(element);
      if (field && !isOpaque)
        field.drawn = { from, to: this.text.length, ids: field === node ? [] : children.flatMap(textIdsIn) };
      if (node) this.keep(node, element, flow);
      else if (children.length > 1 || isBarrier)
        this.keep({ id: idOf(element), role: 'group', name: '', box: boxOf(rect), children }, element, flow);
      else flow.add(...children);
    }
    this.text += edge;
  }

  private keep(node: PageNode, element: Element, flow: Flow): void {
    if (element === this.barrier?.element) this.barrierNode = node;
    const saysNothing =
      !node.name &&
      !node.children?.length &&
      !isControl(node.role) &&
      !['canvas', 'document', 'progress bar'].includes(node.role);
    if (!saysNothing || node === this.barrierNode) flow.add(node);
  }

  private children(element: HTMLElement, style: CSSStyleDeclaration, place: Place, flow: Flow): void {
    const isFolded = element.localName === 'details' && !element.hasAttribute('open');
    let texts = 0;
    for (const child of childrenOf(element)) {
      if (isFolded && (child as Element).localName !== 'summary') continue;
      if (isElement(child)) this.element(child, place, flow);
      if (!isText(child)) continue;
      if (!/\S/.test(child.data)) {
        flow.addSpace();
        this.text += ' ';
        continue;
      }
      const rect = rectOf(child);
      if (place.isInvisible || isInkless(style) || !shows(rect, place.clips.flow)) continue;
      const words = style.getPropertyValue('-webkit-text-security') === 'none' ? child.data : '•';
      this.hasBlocked ||= place.isBlocked;
      if (!place.isBlocked) this.text += words.replaceAll('\n', ' ');
      flow.addText(textIdOf(child, element, texts++), words, rect, place.isBlocked);
    }
  }

  private node(element: HTMLElement, role: Role, rect: Rect, place: Place, children: PageNode[]): PageNode {
    const node: PageNode = { id: idOf(element), role, name: '', box: boxOf(rect) };
    const states = statesOf(element, role);
    const takesText =
      isControl(role) ||
      (NAMED_BY_TEXT.includes(role) && (role === 'heading' || children.length === 1) && children.every(isPlain));
    const shown = takesText ? textsIn(children) : [];
    if (takesText && !isControl(role) && children.length === 1) node.parts = children[0]?.parts;
    if (role !== 'row' || element.hasAttribute('aria-label')) nameNode(node, element, shown);
    valueNode(node, element, shown);
    const kept = takesText ? children.flatMap(controlsIn) : children;
    if (kept.length > 0) node.children = kept;
    if (place.isRtl) node.rtl = true;
    if (role === 'document') node.portal = portalOf(element);
    if (
      role === 'dialog' &&
      this.barrier &&
      !place.isBlocked &&
      (this.barrier.element.contains(element) || element.matches('[aria-modal=true]') || this.hasBlocked)
    ) {
      this.hasDialog = true;
      states.push('modal');
    }
    if (place.isDisabled && natureOf(role) !== 'container') states.push('disabled');
    if (natureOf(role) === 'press' && !states.includes('disabled') && looksDisabled(element)) node.looksDisabled = true;
    if (element === this.focused && isControl(role)) states.push('focused');
    // The words under a shade can still be read.
    if (isControl(role) && !place.isBlocked && place.shades.some((shade) => isUnder(shade, element)))
      node.underOverlay = true;
    if (node.underOverlay || (place.isBlocked && kept.every((child) => isAllBlocked(child)))) states.push('blocked');
    this.hasBlocked ||= place.isBlocked && isControl(role);
    if (states.length > 0) node.states = states;
    return node;
  }

  /** Adds the controls that a person can use although they do not show. False if the walk should go on inside. */
  private hidden(element: HTMLElement, hiding: Hiding, around: Place, flow: Flow): boolean {
    if (element.matches(RESTYLED)) {
      if (hiding === 'opacity') return isFormTwin(element);
      if (this.throughLabel(element, around, flow)) return true;
    }
    if (hiding === 'opacity' && isBehindFace(element)) return false;
    if (!showsOnHover(element, hiding)) return hiding !== 'visibility';
    const inside = [...element.querySelectorAll<HTMLElement>('*')].filter(
      (inner) => inner.matches(CONTROLS) || takesPresses(inner),
    );
    const controls = element.matches(CONTROLS) || (takesPresses(element) && inside.length === 0) ? [element] : inside;
    const rect = element.parentElement?.getBoundingClientRect() ?? viewport();
    for (const control of shows(rect, around.clips.flow) ? controls : []) {
      if (control !== element && control.closest('[hidden]')) continue;
      const words = tidy(
        [...control.childNodes].map((child) => wordsOf(child, { hidden: hiding === 'visibility' })).join(''),
      );
      const face: PageNode[] = words ? [{ id: '', role: 'text', name: words, box: boxOf(rect) }] : [];
      const node = this.node(control, roleOf(control) ?? 'clickable', rect, around, face);
      flow.add({ ...node, states: [...(node.states ?? []), 'on hover'] });
    }
    return true;
  }

  /** A checkbox that is hidden behind its styled label is used through that label. */
  private throughLabel(element: HTMLElement, place: Place, flow: Flow): boolean {
    const label = labelsOf(element).find(
      (candidate) =>
        candidate.checkVisibility({ visibilityProperty: true }) && shows(rectOf(candidate), place.clips.flow),
    );
    const role = roleOf(element);
    if (!label || !role || role === 'dropdown' || role === 'slider') return false;
    flow.add(this.node(element, role, rectOf(label), place, []));
    return true;
  }

  /** An editor's hidden field stands for the editor. It holds scraps at most, and the drawn lines are listed as text. */
  private throughEditor(element: HTMLElement, place: Place, flow: Flow): boolean {
    const editor = editorAround(element);
    if (!editor) return false;
    const field = { ...this.node(element, 'text area', rectOf(editor), place, []), value: undefined };
    this.editors.set(editor, field);
    flow.add(field);
    return true;
  }

  /** One thing with a listener or a hand cursor. Where there are several, the listener may serve each of them. */
  private isClickable(element: HTMLElement, place: Place, around: Place): boolean {
    if (!takesPresses(element) && !(place.hasPointerCursor && !around.hasPointerCursor)) return false;
    if (element === document.body || element === document.documentElement || element === this.barrier?.element)
      return false;
    if (
      (element as HTMLLabelElement).control ||
      element.shadowRoot ||
      element.querySelector(CONTROLS) ||
      element.closest(CONTROLS)
    )
      return false;
    const text = tidy(element.textContent ?? '');
    const inner = [...element.querySelectorAll('*')];
    return (
      text.length <= MAX_CLICKABLE_TEXT_LENGTH &&
      inner.filter((part) => part.matches('img, svg')).length <= 1 &&
      // A glyph beside the words is an icon, unless it listens for itself.
      new Set(inner.filter((part) => hasWords(part.textContent ?? '')).map(lettersIn)).add(lettersIn(element)).size ===
        1 &&
      inner.every((part) => !takesPresses(part) || ['', text].includes(tidy(part.textContent ?? '')))
    );
  }
}

const lettersIn = ({ textContent }: Element): string => (textContent ?? '').replace(/[^\p{L}\p{N}]/gu, '');

const isSetApart = (style: CSSStyleDeclaration): boolean =>
  [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight].some(
    (length) => Number.parseFloat(length) > 1,
  );

const isPlain = (node: PageNode): boolean =>
  node.role === 'text' || (node.role === 'group' && !!node.children?.every(isPlain));

const isAllBlocked = (node: PageNode): boolean =>
  node.states?.includes('blocked') || (node.role === 'group' && !!node.children?.every(isAllBlocked));

const textIdsIn = (node: PageNode): string[] =>
  node.role === 'text' || node.role === 'clickable' ? [node.id] : (node.children?.flatMap(textIdsIn) ?? []);

const controlsIn = (node: PageNode): PageNode[] =>
  isControl(node.role) && node.role !== 'clickable' ? [node] : (node.children?.flatMap(controlsIn) ?? []);

/** An image's description stands in where there are no words. */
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

/** A label's words are already the name of its control. */
function withoutOwnLabel(element: HTMLElement, children: PageNode[]): PageNode[] {
  const control = element instanceof HTMLLabelElement ? element.control : null;
  // A library shrinks a `select` to a dot and draws its own, which only the label's words can name.
  const isListed =
    control &&
    (control.localName === 'select'
      ? control.offsetHeight > 2
      : control.checkVisibility() || control.matches(RESTYLED));
  return isListed ? children.filter((child) => !isPlain(child)) : children;
}

/** The words that the browser draws on a control. What was typed into a field is not among them. */
function faceOf(element: HTMLElement): string {
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? '';
  return element instanceof HTMLInputElement && /^(?:button|submit|reset)$/.test(element.type) ? element.value : '';
}

export function portalOf(iframe: HTMLElement): NonNullable<PageNode['portal']> {
  const { x, y, width } = iframe.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(iframe);
  const scale = width / (iframe.offsetWidth || 1);
  return {
    x: x + (iframe.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: y + (iframe.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}
