import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { CallDetail } from '../monitor/api.js';
import { BeforeAndAfter, duration, Problem, Tag } from './parts.js';
import { Replay } from './replay.js';
import { useApi } from './requests.js';

interface Props {
  run: string;
  number: number;
  revision: unknown;
  onClose(): void;
}

export function CallView({ run, number, revision, onClose }: Props): JSX.Element {
  const path = `runs/${run}/calls/${number}`;
  const { data: call, error } = useApi<CallDetail>(path, revision);
  const panel = useRef<HTMLElement>(null);
  // It comes after up to 100 rows, which a keyboard would have to pass.
  useEffect(() => panel.current?.focus({ preventScroll: true }), []);
  const onKeyDown = ({ key, target }: KeyboardEvent): void => {
    if (key === 'Escape' && !(target as Element).closest('dialog')) onClose();
  };
  return (
    <aside class="card" aria-label="Call" tabIndex={-1} ref={panel} onKeyDown={onKeyDown}>
      <button type="button" class="close" onClick={onClose}>
        Close
      </button>
      <Problem>{error}</Problem>
      {call && (
        <>
          <h3>
            <span class="tool">{call.tool}</span> <Tag of={call.status} />{' '}
            <span class="soft">
              call {number} · {duration(call.ms)}
            </span>
          </h3>
          {call.cuts.map((note) => (
            <p class="notice" key={note}>
              {note}
            </p>
          ))}
          <h4>Arguments</h4>
          <pre>{JSON.stringify(call.arguments, undefined, 2)}</pre>
          <h4>Result</h4>
          <pre>{call.result ?? 'No result yet.'}</pre>
          {call.images.map((image) => (
            <img key={image} src={image} alt="Part of the result" />
          ))}
          {'refusal' in call.replay ? (
            <p class="replay soft">It cannot be replayed. {call.replay.refusal}</p>
          ) : (
            <Replay path={path} call={call} plan={call.replay} />
          )}
          {call.frames && <BeforeAndAfter run={run} frame={call.frames} />}
        </>
      )}
    </aside>
  );
}
