// Document-level queries: links, timings and storage.

import { clip, tidy } from '../../../tree/text.js';
import type { PageApi } from '../page-api.js';
import { allElements } from './dom.js';

export function links(): ReturnType<PageApi['links']> {
  const anchors = allElements()
    .filter((element) => element instanceof HTMLAnchorElement)
    .filter(({ href }) => href);
  return anchors.map(({ href, hash, textContent }) => {
    // A fragment with a slash is a route, which needs no anchor.
    const isJump = href === location.href.split('#')[0] + hash && /^#(?!top$)[\w-]+$/.test(hash);
    const name = hash.slice(1);
    const hasAnchor = isJump
      ? !!document.getElementById(name) || document.getElementsByName(name).length > 0
      : undefined;
    return { url: href, text: clip(tidy(textContent ?? ''), 80), hasAnchor };
  });
}

function buffered<Entry>(type: string): Entry[] {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries as Entry[];
}

export function timings(): Record<string, number> {
  const [page] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const resources = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const shifts = buffered<{ value: number; hadRecentInput: boolean }>('layout-shift').filter(
    ({ hadRecentInput }) => !hadRecentInput,
  );
  const milestones = {
    first_byte_ms: page?.responseStart,
    first_paint_ms: performance.getEntriesByName('first-contentful-paint')[0]?.startTime,
    largest_paint_ms: buffered<PerformanceEntry>('largest-contentful-paint').at(-1)?.startTime,
    dom_ready_ms: page?.domContentLoadedEventEnd,
    load_ms: page?.loadEventEnd,
    slowest_resource_ms: Math.max(0, ...resources.map(({ duration }) => duration)),
  };
  return {
    // Events that have not happened yet read as 0 and are omitted.
    ...Object.fromEntries(
      Object.entries(milestones).flatMap(([name, time]) => (time ? [[name, Math.round(time)]] : [])),
    ),
    layout_shift_total: Number(shifts.reduce((sum, { value }) => sum + value, 0).toFixed(3)),
    requests: resources.length + 1,
    transferred_bytes: resources.reduce((sum, { transferSize }) => sum + transferSize, page?.transferSize ?? 0),
    elements: document.getElementsByTagName('*').length,
  };
}

export const storage: PageApi['storage'] = (kind, { clear, set = [], remove } = {}) => {
  const store = kind === 'local' ? localStorage : sessionStorage;
  if (clear) store.clear();
  for (const [key, value] of set) store.setItem(key, value);
  if (remove !== undefined) store.removeItem(remove);
  const keys = Array.from({ length: store.length }, (_, index) => store.key(index) ?? '');
  return keys.sort().map((key) => [key, store.getItem(key) ?? '']);
};
