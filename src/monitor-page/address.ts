// What the dashboard shows is kept in the URL's fragment, so that it survives a reload and can be linked.
import { useEffect, useState } from 'preact/hooks';

export type Address = Partial<
  Record<'run' | 'view' | 'call' | 'finding' | 'search' | 'tool' | 'status' | 'pages', string>
>;

/** What each view of a run is given. `run` is its id, escaped for a URL. */
export interface Shown {
  run: string;
  address: Address;
  revision: string;
}

const current = (): Address => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const linkTo = (address: Address): string =>
  `#${new URLSearchParams(Object.entries(address).filter(([, value]) => value))}`;

/** With `replace`, Back skips the address that is left. */
export function goTo(address: Address, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', linkTo(address));
  dispatchEvent(new Event('popstate'));
}

export function useAddress(): Address {
  const [address, setAddress] = useState(current);
  useEffect(() => {
    const update = (): void => setAddress(current());
    // A child's effect may have changed it already.
    update();
    addEventListener('popstate', update);
    return () => removeEventListener('popstate', update);
  }, []);
  return address;
}

/** Where each page after the first begins. */
export const pagesOf = ({ pages = '' }: Address): string[] => pages.match(/\d+/g) ?? [];
