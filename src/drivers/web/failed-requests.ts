import type { Exchange } from './logs/network.js';

const CARRYING = ['fetch', 'xhr', 'script', 'document', 'eventsource'];

/** The requests since the last page load that may have been meant to bring content, and did not. */
export function failuresIn(log: Exchange[]): string[] {
  const loaded = log.findLastIndex(({ isMainDocument }) => isMainDocument);
  const failed = log.slice(loaded + 1).filter(({ type, status = 0, failure }) => {
    // For data, "not found" is an answer.
    const isRefused = status >= 400 && ((status !== 404 && status !== 410) || type === 'script');
    return CARRYING.includes(type) && (isRefused || (failure && failure !== 'net::ERR_ABORTED'));
  });
  return [
    ...new Set(
      failed.map(
        ({ method, url, status, failure }) =>
          `${status ?? failure} for ${method} ${URL.canParse(url) ? new URL(url).pathname : ''}`,
      ),
    ),
  ].slice(0, 20);
}
