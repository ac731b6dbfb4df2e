// Notices writes that make no HTTP request.
import { wrap } from './hooks.js';

const MAX_HASHED_LENGTH = 20_000;

let writes = 0;

export function watchWrites(): void {
  const count = (proceed: (args: unknown[]) => unknown, args: unknown[]): unknown => {
    writes++;
    return proceed(args);
  };
  for (const name of ['put', 'add', 'delete', 'clear'] as const) wrap(IDBObjectStore.prototype, name, count);
  wrap(WebSocket.prototype, 'send', count);
}

function hashOf(text: string): number {
  let hash = text.length;
  const step = Math.ceil(text.length / MAX_HASHED_LENGTH);
  for (let at = 0; at < text.length; at += step) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}

/** Storage is hashed, because an assignment such as `localStorage.notes = text` calls nothing that can be wrapped. */
export function dataVersion(): string {
  try {
    const stored = [localStorage, sessionStorage].flatMap((store) => Object.entries(store)).flat();
    return `${writes} ${stored.reduce((sum, text) => (sum + hashOf(text)) | 0, hashOf(document.cookie))}`;
  } catch {
    // A sandboxed frame has no storage.
    return String(writes);
  }
}
