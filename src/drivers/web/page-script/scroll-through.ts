import { isScroller } from './clipping.js';
import { everyElement } from './dom.js';
import { documentVersion } from './hooks.js';

const MAX_SCROLL_MS = 1000;
const nativeTimeout = setTimeout.bind(window);

// Scroll and intersection events come with a frame, and a list may draw its rows in the one after.
const twoFrames = (): Promise<void> =>
  new Promise((done) => {
    requestAnimationFrame(() => requestAnimationFrame(() => done()));
    nativeTimeout(done, 100);
  });

/** Scrolls the page and every pane, a view at a time, until the document changes. False if nothing could move. */
export async function sweep(way: 1 | -1): Promise<boolean> {
  const panes = everyElement().filter(
    (element) =>
      element.scrollHeight > element.clientHeight + 1 &&
      element.localName !== 'textarea' &&
      isScroller(element, getComputedStyle(element)),
  );
  const all = new Set([document.scrollingElement ?? document.documentElement, ...panes]);
  const [version, stopAt] = [documentVersion(), performance.now() + MAX_SCROLL_MS];
  let hasMoved = false;
  while (version === documentVersion() && performance.now() < stopAt) {
    const moved = [...all].filter((pane) => {
      const top = pane.scrollTop;
      pane.scrollBy({ top: way * Math.min(pane.clientHeight, innerHeight) * 0.9, behavior: 'instant' });
      return Math.abs(pane.scrollTop - top) >= 1;
    });
    if (moved.length === 0) break;
    hasMoved = true;
    await twoFrames();
  }
  return hasMoved;
}
