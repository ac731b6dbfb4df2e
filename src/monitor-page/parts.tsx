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

export const Tag = ({ of }: { of: string }): JSX.Element => (
  <span class="tag" data-of={of}>
    {statusLabel(of)}
  </span>
);

export const Problem = ({ children }: { children: string | undefined }): JSX.Element | null =>
  children ? (
    <p class="problem" role="alert">
      {children}
    </p>
  ) : null;

/** Fetched by script, because an `img` request cannot carry the token. */
export function Screenshot({ run, path, caption }: { run: string; path?: string; caption: string }): JSX.Element {
  const [source, setSource] = useState<string | null>();
  useEffect(() => {
    const url = path
      ? request(`runs/${run}/picture?${new URLSearchParams({ path })}`).then(
          async (response) => URL.createObjectURL(await response.blob()),
          () => null,
        )
      : Promise.resolve(null);
    void url.then(setSource);
    return () => void url.then((made) => made && URL.revokeObjectURL(made));
  }, [run, path]);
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
