import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Frame } from '../monitor/api.js';
import { request } from './requests.js';

// Components shared by several views.

const LABELS: Record<string, string> = { started: 'no answer yet', completed: 'ok' };

export const statusLabel = (status: string): string => LABELS[status] ?? status.replace('_', ' ');
export const timeOf = (iso: string): string => new Date(iso).toLocaleTimeString('sv');

export function duration(ms: number | null | undefined): string {
  if (ms === null || ms === undefined) return '';
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;
}

export const Tag = ({ of, label = statusLabel(of) }: { of: string; label?: string }): JSX.Element => (
  <span class="tag" data-of={of}>
    {label}
  </span>
);

export const Problem = ({ children }: { children: string | undefined }): JSX.Element | null =>
  children ? (
    <p class="problem" role="alert">
      {children}
    </p>
  ) : null;

/** A URL for a run's file, or null if there is none. Fetched by script, because an `img` or a link cannot carry the token. */
export function useFile(run: string, kind: 'picture' | 'test', path: string | undefined): string | null | undefined {
  const [source, setSource] = useState<string | null>();
  useEffect(() => {
    const url = path
      ? request(`runs/${run}/${kind}?${new URLSearchParams({ path })}`).then(
          async (response) => URL.createObjectURL(await response.blob()),
          () => null,
        )
      : Promise.resolve(null);
    void url.then(setSource);
    return () => void url.then((made) => made && URL.revokeObjectURL(made));
  }, [run, kind, path]);
  return source;
}

function Screenshot({ run, path, caption }: { run: string; path?: string; caption: string }): JSX.Element {
  const source = useFile(run, 'picture', path);
  return (
    <figure>
      <figcaption>
        {caption}
        {source === null && ': no screenshot'}
      </figcaption>
      {source && (
        <a href={source} target="_blank" rel="noreferrer">
          <img src={source} alt={caption} />
        </a>
      )}
    </figure>
  );
}

export const BeforeAndAfter = ({ run, frame }: { run: string; frame: Frame }): JSX.Element => (
  <div class="pair">
    <Screenshot run={run} path={frame.before} caption="Before" />
    <Screenshot run={run} path={frame.after} caption="After" />
  </div>
);
