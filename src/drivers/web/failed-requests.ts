import type { Snapshot } from '../../tree/element.js';
import type { NetworkEntry } from './logs/network.js';

const CONTENT_TYPES = ['fetch', 'xhr', 'script', 'document', 'eventsource'];

/** The requests since the last page load that may have been meant to bring content, and did not. */
export function failuresIn(log: NetworkEntry[]): Snapshot['failures'] {
  const loaded = log.findLastIndex(({ isMainDocument }) => isMainDocument);
  const failed = log.slice(loaded + 1).flatMap(({ type, status, failure, method, url }) => {
    // For data, "not found" is an answer.
    const isRefused = status && status >= 400 && ((status !== 404 && status !== 410) || type === 'script');
    if (!CONTENT_TYPES.includes(type) || !(isRefused || (failure && failure !== 'net::ERR_ABORTED'))) return [];
    return [{ cause: String(status ?? failure), method, pathname: URL.canParse(url) ? new URL(url).pathname : '' }];
  });
  return [...new Map(failed.map((request) => [JSON.stringify(request), request])).values()].slice(0, 20);
}
