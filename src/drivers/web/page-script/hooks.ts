// What the DOM does not tell afterwards: closed shadow roots, which of them animate, and who listens for clicks and pictures.
const MAX_AWAITED_IMAGES = 200;
const PRESS_EVENTS = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'touchstart']);

const closedRoots = new WeakMap<Element, ShadowRoot>();
const listening = new WeakSet<object>();
/** With when a script began to listen for each. */
const awaitedImages = new Map<HTMLImageElement, number>();
const animatedRoots = new Set<ShadowRoot>();
let version = 0;
const observer = new MutationObserver(() => version++);
const EVERY_CHANGE = { subtree: true, childList: true, characterData: true, attributes: true };

/** Replaces a built-in with a proxy, which to the page still looks like the built-in. */
export function wrap<Owner extends object, Self = Owner>(
  owner: Owner,
  name: keyof Owner,
  around: (proceed: (args: unknown[]) => unknown, args: unknown[], self: Self) => unknown,
): void {
  owner[name] = new Proxy(owner[name] as (...args: unknown[]) => unknown, {
    apply: (original, self, args) => around((given) => Reflect.apply(original, self, given), args, self),
  }) as Owner[keyof Owner];
}

export function installHooks(): void {
  observer.observe(document, EVERY_CHANGE);
  wrap(Element.prototype, 'attachShadow', (proceed, args, host) => {
    const root = proceed(args) as ShadowRoot;
    closedRoots.set(host, root);
    observer.observe(root, EVERY_CHANGE);
    for (const type of ['transitionrun', 'animationstart']) root.addEventListener(type, () => animatedRoots.add(root));
    return root;
  });
  wrap(Element.prototype, 'animate', (proceed, args, element) => {
    const root = element.getRootNode();
    if (root instanceof ShadowRoot) animatedRoots.add(root);
    return proceed(args);
  });
  wrap(EventTarget.prototype, 'addEventListener', (proceed, args, target) => {
    if (target && PRESS_EVENTS.has(args[0] as string)) listening.add(target);
    if (args[0] === 'load' && target instanceof HTMLImageElement) awaitImage(target);
    return proceed(args);
  });
}

export const shadowOf = (element: Element): ShadowRoot | undefined => element.shadowRoot ?? closedRoots.get(element);

export const takesPresses = (element: Element): boolean => listening.has(element) || !!(element as HTMLElement).onclick;

function awaitImage(image: HTMLImageElement): void {
  if (awaitedImages.size >= MAX_AWAITED_IMAGES) awaitedImages.clear();
  awaitedImages.set(image, performance.now());
}

/** Pictures that stay hidden while they load. A page may hold back a whole dialog for one. */
export const hiddenLoadingImages = (since: number): number =>
  [...awaitedImages].filter(
    ([image, at]) =>
      at >= since && !image.complete && image.isConnected && image.loading !== 'lazy' && !image.checkVisibility(),
  ).length;

/** The document's own list leaves out those in shadow roots. */
export function animations(): Animation[] {
  for (const root of animatedRoots) if (root.getAnimations().length === 0) animatedRoots.delete(root);
  return [document, ...animatedRoots].flatMap((root) => root.getAnimations());
}

export function documentVersion(): number {
  if (observer.takeRecords().length > 0) version++;
  return version;
}
