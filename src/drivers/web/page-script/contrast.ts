// Exported Playwright tests get a copy of this file, so it imports nothing and its functions stand alone.

/**
 * Repaints one group of the nodes' texts for a screenshot, so that the browser itself works out images, opacity and
 * filters. A group shares its colour and background. `solid` fills the text's place with its colour, and any other
 * `paint` is a colour for its letters. Without `paint`, the page is put back.
 */
export function paintText(
  nodes: Node[],
  { group = 0, paint }: { group?: number; paint?: string },
): { groups: number; doubt?: string } {
  const state = window as unknown as Record<symbol, (() => void)[] | undefined>;
  const UNDO = Symbol.for('argus.contrast');
  for (const step of state[UNDO] ?? []) step();
  const undo: (() => void)[] = [];
  state[UNDO] = undo;
  const parentOf = (node: Node): Element | undefined =>
    (node as Element).assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;
  const lineage = (element?: Element): Element[] => (element ? [element, ...lineage(parentOf(element))] : []);
  const ownerOf = (node: Node): Element => (node instanceof Element ? node : (parentOf(node) as Element));
  const isHint = (node: Node): boolean => node instanceof Element && node.matches(':placeholder-shown');
  const styleOf = (node: Node): CSSStyleDeclaration =>
    getComputedStyle(ownerOf(node), isHint(node) ? '::placeholder' : undefined);

  /** Text nodes, and the controls whose text the browser draws. */
  function textsIn(node: Node): Node[] {
    if (node instanceof Text)
      return /[^\s\p{Extended_Pictographic}\p{Default_Ignorable_Code_Point}]/u.test(node.data) &&
        styleOf(node).visibility === 'visible'
        ? [node]
        : [];
    if (!(node instanceof Element)) return [];
    if (node.matches('[type=checkbox], [type=radio]'))
      return nodes.includes(node) ? [...((node as HTMLInputElement).labels ?? [])].flatMap(textsIn) : [];
    const { display, overflow } = getComputedStyle(node);
    const isForScreenReaders = overflow !== 'visible' && node.getBoundingClientRect().width <= 1;
    if (display !== 'contents' && (!node.checkVisibility({ opacityProperty: true }) || isForScreenReaders)) return [];
    if (node.matches('input, select, textarea'))
      return (node as HTMLInputElement).value || isHint(node) || node.matches('select') ? [node] : [];
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return (assigned.length > 0 ? assigned : [...(node.shadowRoot ?? node).childNodes]).flatMap(textsIn);
  }

  const groups = new Map<string, Node[]>();
  for (const text of nodes.flatMap(textsIn)) {
    const layers = lineage(ownerOf(text)).map((element) => {
      const { backgroundColor, backgroundImage, opacity } = getComputedStyle(element);
      return backgroundColor + backgroundImage + opacity;
    });
    const key = [text.nodeName, styleOf(text).webkitTextFillColor, ...new Set(layers)].join();
    groups.set(key, [...(groups.get(key) ?? []), text]);
  }
  const texts = [...groups.values()][group] ?? [];
  const [first] = texts;
  if (!paint || !first) return { groups: groups.size };

  const [owner, style] = [ownerOf(first), styleOf(first)];
  const hintOpacity = isHint(first) ? Number(style.opacity) : 1;
  const colour = `color-mix(in srgb, ${style.webkitTextFillColor} ${hintOpacity * 100}%, transparent)`;
  const isPicture =
    owner instanceof SVGElement || lineage(owner).some((one) => getComputedStyle(one).backgroundClip === 'text');
  const isOutlined = style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px';
  for (const pane of lineage(owner)) {
    const { scrollLeft: left, scrollTop: top } = pane;
    undo.push(() => pane.scrollTo({ left, top, behavior: 'instant' }));
  }
  const boxed = lineage(owner).find((element) => getComputedStyle(element).display !== 'contents');
  boxed?.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });

  const [letters, fill] = paint === 'solid' ? ['transparent', colour] : [paint, 'transparent'];
  const highlight = new Highlight();
  for (const text of texts) {
    if (text instanceof HTMLElement) {
      const before = text.style.cssText;
      text.style.cssText += `; transition: none !important; -webkit-text-fill-color: ${letters} !important; box-shadow: inset 0 0 0 999px ${fill} !important`;
      undo.push(() => {
        // The transition stays off until the old look is back.
        text.style.cssText = `${before}; transition: none !important`;
        text.getAnimations();
        text.style.cssText = before;
        if (text.getAttribute('style') === '') text.removeAttribute('style');
      });
    } else {
      const range = new Range();
      range.selectNodeContents(text);
      highlight.add(range);
    }
  }
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`::highlight(argus-contrast) { color: ${letters}; background-color: ${fill} }`);
  for (const root of new Set(texts.map((text) => ownerOf(text).getRootNode() as Document))) {
    root.adoptedStyleSheets.push(sheet);
    undo.push(() => {
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
    });
  }
  CSS.highlights.set('argus-contrast', highlight);
  undo.push(() => CSS.highlights.delete('argus-contrast'));
  const doubt = isPicture ? 'picture' : isOutlined ? 'outline' : undefined;
  return { groups: groups.size, doubt };
}

/**
 * The WCAG contrast under the letters, from four PNGs in base64: with the text `black`, `white`, `transparent` and
 * `solid`. Nearly all of the text reaches `low`, and a quarter of it stays at or under `high`.
 */
export async function contrastIn(screenshots: string[]): Promise<{ low: number; high: number } | undefined> {
  async function decode(png: string): Promise<Uint8ClampedArray> {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext('2d') as OffscreenCanvasRenderingContext2D;
    pen.drawImage(image, 0, 0);
    return pen.getImageData(0, 0, image.width, image.height).data;
  }
  const [black = [], white = [], behind = [], solid = []] = await Promise.all(screenshots.map(decode));
  const luminance = (pixels: ArrayLike<number>, at: number): number =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, channel) => {
      const level = (pixels[at + channel] ?? 0) / 255;
      return sum + weight * (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
    }, 0.05);
  // The letters are where the first two differ.
  const inkAt = (at: number): number => Math.abs((white[at + 1] ?? 0) - (black[at + 1] ?? 0));
  let most = 0;
  for (let at = 0; at < black.length; at += 4) most = Math.max(most, inkAt(at));
  if (most < 4) return undefined;
  const ratios: number[] = [];
  for (let at = 0; at < black.length; at += 4) {
    const ratio = inkAt(at) > most / 2 && luminance(solid, at) / luminance(behind, at);
    if (ratio) ratios.push(Math.max(ratio, 1 / ratio));
  }
  ratios.sort((a, b) => a - b);
  const [low = 1, high = 1] = [0.1, 0.25].map((share) => ratios[Math.floor(ratios.length * share)]);
  return { low, high };
}
