// Exported Playwright tests get a copy of this file, so it imports nothing and holds one function.

/**
 * Why the nodes cannot be seen whole, if so. What scrolling would bring into view can be seen.
 * For an iframe, `inner` is the `area` that this returned inside it.
 */
export function checkVisibility(
  nodes: Node[],
  inner?: number[],
): { problem?: string; doubt?: string; area?: number[] } {
  type Box = [left: number, top: number, right: number, bottom: number];
  /** A word, or the box of an element. `from` is the first element that can clip it. */
  type Piece = { box: Box; owner: Element; from?: Element; isText: boolean };
  const SIDES = ['left', 'top', 'right', 'bottom'] as const;
  const CONTROLS = 'button, input, select, textarea';
  const [TOLERANCE, MIN_COVER_ALPHA, MIN_COVERED_SHARE, MAX_PIECES] = [1.5, 0.3, 0.25, 3000];
  const root = document.documentElement;
  const css = (element: Element, pseudo?: string): CSSStyleDeclaration => getComputedStyle(element, pseudo);
  const px = (length: string): number => Number.parseFloat(length) || 0;
  const boxOf = ({ left, top, right, bottom }: DOMRect): Box => [left, top, right, bottom];
  const parentOf = (node: Node): Element | undefined =>
    (node as Element).assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;
  const lineage = (element?: Element): Element[] => (element ? [element, ...lineage(parentOf(element))] : []);
  const nameOf = ({ localName, id, classList }: Element): string =>
    localName + (/^[#.][\w-]{1,40}$/.exec(id ? `#${id}` : `.${classList[0] ?? ''}`)?.[0] ?? '');
  const alphaOf = (colour: string): number => Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
  const opacityOf = (element: Element): number => lineage(element).reduce((all, one) => all * +css(one).opacity, 1);
  const holds = ([left, top, right, bottom]: Box, x: number, y: number): boolean =>
    x >= left && x <= right && y >= top && y <= bottom;
  const hasBox = (element: Element): boolean => !/^(inline|contents)$/.test(css(element).display);
  // The overflow of one of these belongs to the viewport.
  const pageRoot = css(root).overflow === 'visible' ? (document.body ?? root) : root;

  /** The side on which a box sticks out furthest, on the given axes. */
  function overhang(box: Box, limit: Box, axes: boolean[], tolerance = TOLERANCE) {
    const all = SIDES.map((side, at) => ({ side, at, by: ((box[at] ?? 0) - (limit[at] ?? 0)) * (at < 2 ? -1 : 1) }));
    const [worst] = all.filter(({ at, by }) => axes[at % 2] && by > tolerance).sort((a, b) => b.by - a.by);
    return worst && { ...worst, words: `${Math.ceil(worst.by)} px past the ${worst.side} edge of` };
  }

  function innerBox(element: Element, withoutPadding = false): Box {
    const [rect, style] = [element.getBoundingClientRect(), css(element)];
    const scale = rect.width / ((element as HTMLElement).offsetWidth || rect.width || 1);
    return boxOf(rect).map((edge, at) => {
      const padding = withoutPadding ? px(style.getPropertyValue(`padding-${SIDES[at]}`)) : 0;
      return edge + (px(style.getPropertyValue(`border-${SIDES[at]}-width`)) + padding) * (at < 2 ? scale : -scale);
    }) as Box;
  }

  /** The element that lays this one out. A positioned element escapes those in between. */
  function containerOf(element: Element): Element | undefined {
    if (element.matches(':modal, :popover-open')) return css(element).position === 'fixed' ? undefined : root;
    const { position } = css(element);
    if (position !== 'fixed' && position !== 'absolute') return parentOf(element);
    const found = lineage(parentOf(element)).find((outer) => {
      const { transform, translate, filter, backdropFilter, contain, willChange, position: own } = css(outer);
      const isLayer = [transform, translate, filter, backdropFilter].some((value) => value !== 'none');
      const isAnchor = position === 'absolute' && own !== 'static';
      return isLayer || isAnchor || /paint|layout|strict|content|transform/.test(contain + willChange);
    });
    return found ?? (position === 'fixed' ? undefined : root);
  }
  const containers = (element?: Element): Element[] => (element ? [element, ...containers(containerOf(element))] : []);

  /** Placed by the author, who may well mean it to stick out: a badge, a menu, a slide. */
  function isPlaced(element: Element): boolean {
    const { position, top, left, transform, translate, float, margin } = css(element);
    const isMoved =
      transform !== 'none' || translate !== 'none' || (position === 'relative' && !!(px(top) || px(left)));
    return isMoved || /absolute|fixed/.test(position) || float !== 'none' || margin.includes('-');
  }

  /** Text for screen readers, a closed panel, or a slide that waits outside its frame. */
  function isPutAway(element: Element): boolean {
    const [style, rect] = [css(element), element.getBoundingClientRect()];
    if (style.display === 'contents') return false;
    if (!element.checkVisibility() || style.opacity === '0') return true;
    if (style.overflow !== 'visible' && Math.min(rect.width, rect.height) <= TOLERANCE) return true;
    if (/^rect\([01]px,? [01]px/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath)) return true;
    if (!isPlaced(element)) return false;
    const frame = containers(containerOf(element)).find((outer) => /hidden|clip/.test(css(outer).overflow));
    const [left, top, right, bottom] = frame ? innerBox(frame) : [-scrollX, -scrollY, Infinity, Infinity];
    return rect.right <= left || rect.left >= right || rect.bottom <= top || rect.top >= bottom;
  }

  function wordsOf(text: Text, owner: Element): Piece[] {
    const [style, range] = [css(owner), document.createRange()];
    if (style.visibility !== 'visible' || px(style.textIndent) < -999 || px(style.fontSize) === 0) return [];
    return [...text.data.matchAll(/\S+/g)].slice(0, MAX_PIECES + 1).flatMap(({ 0: word, index }) => {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      return [...range.getClientRects()].flatMap(({ left, top, right, bottom, width, height }): Piece[] => {
        // A font's box is taller than its letters, and a tight line may cut the rest off unnoticed.
        const box: Box = [left, top + height / 4, right - Math.max(0, px(style.letterSpacing)), bottom - height / 4];
        return width > 0 ? [{ box, owner, from: owner, isText: true }] : [];
      });
    });
  }

  function piecesOf(node: Node, isTarget: boolean): Piece[] {
    const parent = parentOf(node);
    if (node.nodeType === Node.TEXT_NODE) return parent ? wordsOf(node as Text, parent) : [];
    if (!(node instanceof Element) || (!isTarget && isPutAway(node))) return [];
    const isReplaced = node.matches(`${CONTROLS}, img, svg, canvas, video, iframe`);
    const isBoxed = isTarget ? (isReplaced || hasBox(node)) && !isPutAway(node) : node.matches(CONTROLS);
    const own = { box: boxOf(node.getBoundingClientRect()), owner: node, from: containerOf(node), isText: false };
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const children = assigned.length > 0 ? assigned : [...(node.shadowRoot ?? node).childNodes];
    const isShut = (child: Node): boolean => node.matches('details:not([open])') && child.nodeName !== 'SUMMARY';
    const labels = isTarget && node.matches('[type=checkbox], [type=radio]') && (node as HTMLInputElement).labels;
    const parts = node.matches('select, textarea') ? [] : [...children, ...(labels || [])];
    return [
      ...(isBoxed && css(node).visibility === 'visible' ? [own] : []),
      ...parts.flatMap((child) => (isShut(child) ? [] : piecesOf(child, false))),
    ];
  }

  /** The browser draws these itself. What is typed into a field scrolls, so it does not count. */
  function cutCaption({ owner, isText }: Piece): string | undefined {
    const input = owner instanceof HTMLInputElement ? owner : undefined;
    const caption = /^(button|submit|reset)$/.test(input?.type ?? '')
      ? input?.value
      : !input?.value && input?.placeholder;
    const isDropdown = owner instanceof HTMLSelectElement && !owner.multiple;
    const text = isDropdown ? owner.selectedOptions[0]?.label : caption;
    const pen = !isText && text ? new OffscreenCanvas(1, 1).getContext('2d') : null;
    if (!pen || !text) return undefined;
    const style = css(owner, input?.placeholder ? '::placeholder' : undefined);
    pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const lacks = pen.measureText(text).width - owner.clientWidth + px(css(owner).paddingLeft);
    const wraps = css(owner).whiteSpace === 'normal' && owner.scrollWidth <= owner.clientWidth && !input?.placeholder;
    return lacks > TOLERANCE && !wraps ? `has text that is cut off by ${Math.ceil(lacks)} px` : undefined;
  }

  function hasEdge(element: Element, side: string): boolean {
    const style = css(element);
    const behind = lineage(parentOf(element)).find((outer) => alphaOf(css(outer).backgroundColor) > 0);
    const pageColour = behind ? css(behind).backgroundColor : 'rgb(255, 255, 255)';
    const border = (part: string): string => style.getPropertyValue(`border-${side}-${part}`);
    const isFilled = alphaOf(style.backgroundColor) > 0 && style.backgroundColor !== pageColour;
    return isFilled || (px(border('width')) > 0 && alphaOf(border('color')) > 0);
  }

  /** Moves a box along one axis to where scrolling would put it. */
  function scrollInto(box: Box, limit: Box, axis: 0 | 1): void {
    const [end, size] = [(axis + 2) as 2 | 3, (box[axis + 2] ?? 0) - box[axis]];
    box[axis] = Math.max(limit[axis], Math.min(box[axis], limit[end] - size));
    box[end] = Math.min(limit[end], box[axis] + size);
  }

  const shown: Box[] = [];
  function cutOff(piece: Piece): string | undefined {
    const [box, chain] = [[...piece.box] as Box, containers(piece.from)];
    const subject = piece.isText ? 'has text that' : nodes.includes(piece.owner) ? '' : 'has a control that';
    const says = (what: string): string => `${subject} ${what}`.trim();
    const block = piece.isText ? chain.find(hasBox) : undefined;
    let mayStickOut = !piece.isText && isPlaced(piece.owner);
    for (const outer of chain.filter((one) => one !== root && one !== pageRoot)) {
      const [style, limit, name] = [css(outer), innerBox(outer), nameOf(outer)];
      // A cell that spans rows lies outside its own row.
      if (hasBox(outer) && !/^table-(row|.*group)/.test(style.display)) {
        const overflow = [style.overflowX, style.overflowY];
        const scrolls = overflow.map((value) => /auto|scroll/.test(value));
        const isContained = /paint|strict|content/.test(style.contain);
        const clips = overflow.map((value, axis) => !scrolls[axis] && (value !== 'visible' || isContained));
        const hasEllipsis = outer === block && style.textOverflow === 'ellipsis' && !/flex|grid/.test(style.display);
        const line = innerBox(outer, true);
        line[0] += Math.min(0, px(style.textIndent));
        if (hasEllipsis && overhang(box, line, [!!clips[0]], 0.25)) return says('is cut off with an ellipsis');
        const cut = overhang(box, limit, clips);
        if (cut?.side === 'bottom' && px(style.webkitLineClamp))
          return says(`is cut off after line ${style.webkitLineClamp}`);
        if (cut) return says(`is clipped: it reaches ${cut.words} ${name}`);
        // A wrapper as tall as the window often lets the page run on below it.
        const spills = [
          overflow[0] === 'visible',
          overflow[1] === 'visible' && limit[3] - limit[1] < innerHeight * 0.8,
        ];
        const spill =
          !mayStickOut && outer !== document.body && overhang(box, boxOf(outer.getBoundingClientRect()), spills);
        if (spill && hasEdge(outer, spill.side))
          return says(`is outside its container: it reaches ${spill.words} ${name}`);
        for (const axis of [0, 1] as const) if (scrolls[axis]) scrollInto(box, limit, axis);
      }
      mayStickOut ||= isPlaced(outer);
    }
    const view: Box = [0, 0, innerWidth, innerHeight];
    const isLocked = [css(pageRoot).overflowX, css(pageRoot).overflowY].map((value) => /hidden|clip/.test(value));
    const width = Math.min(innerWidth, root.clientWidth || innerWidth);
    const page: Box = [-scrollX, -scrollY, width - scrollX, isLocked[1] ? innerHeight : Infinity];
    const isFixed = !chain.includes(root);
    const out = overhang(box, isFixed ? view : page, [true, true]);
    const sideways = out && out.at % 2 === 0 && !isFixed && !isLocked[0] && root.scrollWidth > width;
    if (out) return says(`reaches ${out.words} the viewport${sideways ? ', so the page scrolls sideways' : ''}`);
    scrollInto(box, view, 1);
    shown.push(box);
    return cutCaption(piece);
  }

  /** Whether an element draws something at a point that hides what is under it. */
  function paintsAt(element: Element, x: number, y: number): boolean {
    const opacity = opacityOf(element);
    const isFilled = ({ backgroundColor, backgroundImage }: CSSStyleDeclaration): boolean =>
      alphaOf(backgroundColor) * opacity >= MIN_COVER_ALPHA || backgroundImage.includes('url(');
    if (opacity < MIN_COVER_ALPHA) return false;
    // Outside its own box, the hit was on something that it generates, such as a link stretched over a card.
    if (![...element.getClientRects()].some((rect) => holds(boxOf(rect), x, y)))
      return element.matches(':modal') || ['::before', '::after'].some((pseudo) => isFilled(css(element, pseudo)));
    if (element.matches('img, video, iframe') || isFilled(css(element))) return true;
    const texts = [...element.childNodes].filter((child) => child instanceof Text);
    return (
      alphaOf(css(element).color) > 0 &&
      texts.some((text) => wordsOf(text, element).some(({ box }) => holds(box, x, y)))
    );
  }

  function coverAt({ owner, isText }: Piece, x: number, y: number): string | undefined {
    const own = lineage(owner);
    const drawn = own.find((element) => css(element).display !== 'contents') ?? owner;
    const stack = (drawn.getRootNode() as Document).elementsFromPoint(x, y);
    const depth = stack.indexOf(drawn);
    const shaped = depth < 0 && isText && own.find((element) => css(element).clipPath !== 'none');
    if (shaped) return `clipped by the clip-path of ${nameOf(shaped)}`;
    // Hit tests skip what a dialog has made inert.
    const above = depth < 0 ? stack.filter((one) => one.closest(':modal, [aria-modal=true]')) : stack.slice(0, depth);
    // A field's wrapper draws its label, its icons or a custom box over it.
    const wrapper = owner.matches('input, select, textarea') ? parentOf(owner) : undefined;
    const isDecoration = (one: Element): boolean =>
      !!wrapper?.contains(one) && !one.matches(CONTROLS) && one.clientHeight <= Math.max(owner.clientHeight + 4, 32);
    const isOwn = (one: Element): boolean => own.includes(one) || (!isText && lineage(one).includes(owner));
    const cover = above.find((one) => !isOwn(one) && !isDecoration(one) && paintsAt(one, x, y));
    return cover && `covered by ${nameOf(cover)}`;
  }

  const scrolled = new Map<Element, ScrollToOptions>();
  /** Scrolls only what a user could, to put a point of the piece at a share of each pane's height. */
  function scrollTo(piece: Piece, pointNow: () => [number, number], share: number): void {
    for (const outer of containers(piece.from).filter((one) => one === root || one !== pageRoot)) {
      const pane = outer === root ? (document.scrollingElement ?? root) : outer;
      const { overflowX, overflowY } = css(outer === root ? pageRoot : outer);
      const can = (overflow: string): boolean =>
        (outer === root ? /auto|scroll|visible/ : /auto|scroll/).test(overflow);
      if (!can(overflowX) && !can(overflowY)) continue;
      const [left, top, right, bottom] = outer === root ? [0, 0, innerWidth, innerHeight] : innerBox(outer);
      const [x, y] = pointNow();
      if (!scrolled.has(pane)) scrolled.set(pane, { left: pane.scrollLeft, top: pane.scrollTop, behavior: 'instant' });
      const [dx, dy] = [x - left - (right - left) * share, y - top - (bottom - top) * share];
      pane.scrollBy({ left: can(overflowX) ? dx : 0, top: can(overflowY) ? dy : 0, behavior: 'instant' });
    }
  }

  /** A point counts only if no scrolling frees it, as it may lie under a sticky header just now. */
  function covered(piece: Piece, origin: DOMRect): string | undefined {
    const [left, top, right, bottom] = piece.box;
    const grid = [0.1, 0.3, 0.5, 0.7, 0.9];
    const shares = piece.isText ? [0.15, 0.5, 0.85].map((x) => [x, 0.5]) : grid.flatMap((y) => grid.map((x) => [x, y]));
    const covers = shares.flatMap(([across = 0, down = 0]) => {
      const pointNow = (): [number, number] => {
        const [now, pane] = [piece.owner.getBoundingClientRect(), piece.isText && scrolled.get(piece.owner)];
        const dx = now.x - origin.x + (pane ? (pane.left ?? 0) - piece.owner.scrollLeft : 0);
        const dy = now.y - origin.y + (pane ? (pane.top ?? 0) - piece.owner.scrollTop : 0);
        return [left + (right - left) * across + dx, top + (bottom - top) * down + dy];
      };
      let cover: string | undefined;
      for (const share of [undefined, 0.5, 0.85, 0.15]) {
        if (share) scrollTo(piece, pointNow, share);
        const [x, y] = pointNow();
        const panes = containers(piece.from).filter((one) => one !== pageRoot && /auto|scroll/.test(css(one).overflow));
        if (
          ![[0, 0, innerWidth, innerHeight] as Box, ...panes.map((pane) => innerBox(pane))].every((box) =>
            holds(box, x, y),
          )
        )
          continue;
        cover = coverAt(piece, x, y);
        if (!cover) break;
      }
      return cover ?? [];
    });
    const isCovered = covers.length > (piece.isText ? 0 : shares.length * MIN_COVERED_SHARE);
    return isCovered ? `${piece.isText ? 'has text that is' : 'is'} ${covers[0]}` : undefined;
  }

  function firstCovered(pieces: Piece[]): string | undefined {
    const origins = pieces.map(({ owner }) => owner.getBoundingClientRect());
    // What lets clicks through can still hide things.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync('* { pointer-events: auto !important }');
    document.adoptedStyleSheets.push(sheet);
    try {
      for (const [at, piece] of pieces.entries()) {
        const problem = covered(piece, origins[at] as DOMRect);
        if (problem) return problem;
      }
      return undefined;
    } finally {
      document.adoptedStyleSheets.pop();
      for (const [pane, position] of scrolled) pane.scrollTo(position);
    }
  }

  const all = nodes.flatMap((node) => piecesOf(node, true));
  const [first] = all;
  if (!first) return { doubt: 'has nothing that is drawn' };
  if (inner) {
    const [x, y] = innerBox(first.owner, true);
    const scale = (first.box[2] - first.box[0]) / (first.owner as HTMLElement).offsetWidth;
    first.box = inner.map((edge, at) => edge * scale + (at % 2 ? y : x)) as Box;
  }
  const pieces = all.slice(0, MAX_PIECES);
  const problem = pieces.map(cutOff).find(Boolean) ?? firstCovered(pieces);
  // The box around something that is turned is larger than it.
  const isTurned = ({ owner }: Piece): boolean =>
    lineage(owner).some((one) => css(one).rotate !== 'none' || Math.abs(new DOMMatrix(css(one).transform).b) > 0.01);
  if (problem) return pieces.some(isTurned) ? { doubt: 'is rotated, so its edges cannot be measured' } : { problem };
  if (all.length > MAX_PIECES) return { doubt: `has over ${MAX_PIECES} words. Name a part of it` };
  return { area: SIDES.map((_, at) => (at < 2 ? Math.min : Math.max)(...shown.map((box) => box[at] ?? 0))) };
}
