import { useEffect, useRef, useState } from 'preact/hooks';

const KEY = 'argus-token';

const isEntry = (): boolean => /^#(?:token|ticket)=/.test(location.hash);

/** Moves the token from the URL to storage, which new tabs share. A cookie would be sent to every other server on localhost. */
export async function takeToken(): Promise<void> {
  // A URL that differs only in its fragment does not reload the page.
  addEventListener('hashchange', () => isEntry() && location.reload());
  if (!isEntry()) return;
  const given = new URLSearchParams(location.hash.slice(1));
  const [token, ticket] = [given.get('token'), given.get('ticket')];
  history.replaceState(null, '', '/');
  const exchanged =
    ticket &&
    (await (await fetch('/api/ticket', { method: 'POST', headers: { authorization: `Bearer ${ticket}` } })).json())
      .token;
  if (token || exchanged) localStorage.setItem(KEY, token || exchanged);
}

/** Sends a POST if there is a body. Throws the server's error message. */
export async function request(path: string, body?: object): Promise<Response> {
  const response = await fetch(`/api/${path}`, {
    headers: { authorization: `Bearer ${localStorage.getItem(KEY)}` },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  }).catch(() => Promise.reject(new Error('The server is not responding.')));
  if (response.ok) return response;
  throw new Error((await response.json()).error);
}

export interface ApiResult<T> {
  data?: T;
  error?: string;
}

export const fetchResult = <T>(path: string, body?: object): Promise<ApiResult<T>> =>
  request(path, body)
    .then(async (response) => ({ data: await response.json() }))
    .catch((error: Error) => ({ error: error.message }));

/** Like `useApi`, but the last data stays when the server has ended. */
export function useLastData<T>(path: string, revision: unknown): ApiResult<T> {
  const { data, error } = useApi<T>(path, revision);
  const last = useRef(data);
  last.current = data ?? last.current;
  return { data: last.current, error };
}

/** Refetches when `revision` changes, one request at a time. Returns the previous result meanwhile. */
export function useApi<T>(path: string, revision: unknown): ApiResult<T> {
  const [state, setState] = useState<ApiResult<T> & { path?: string; revision?: unknown }>({});
  const isLoading = useRef(false);
  useEffect(() => {
    if (isLoading.current || (state.path === path && state.revision === revision)) return;
    isLoading.current = true;
    void fetchResult<T>(path).then((result) => {
      isLoading.current = false;
      setState({ ...result, path, revision });
    });
  }, [path, revision, state]);
  return state;
}

/** A counter that increments at this interval. */
export function useTicks(everyMs: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((count) => count + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return ticks;
}
