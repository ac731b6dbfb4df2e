import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Filmstrip, Review } from '../monitor/api.js';
import { FindingCard, Index } from './finding.js';
import { BeforeAndAfter, Problem, Tag } from './parts.js';
import { useApi } from './requests.js';

// The views that only Argus's own runs have.

interface Shown {
  run: string;
  revision: string;
}

export function Findings({ run, revision }: Shown): JSX.Element {
  const { data, error } = useApi<Review>(`runs/${run}/review`, revision);
  return (
    <>
      <Problem>{error}</Problem>
      <p class="soft">{data?.about.join(' · ')}</p>
      {!!data?.findings.length && (
        <Index findings={data.index.flatMap((id) => data.findings.filter((finding) => finding.id === id))} />
      )}
      {!!data?.goals.length && <h4>Goals</h4>}
      {!!data?.goals.length && (
        <table class="card" aria-label="Goals">
          <tbody>
            {data.goals.map(({ goal, status, evidence }) => (
              <tr key={goal}>
                <td class="figure">
                  <Tag of={status} />
                </td>
                <th>{goal}</th>
                <td class="soft">{evidence}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {data?.findings.length === 0 && <p class="empty">No finding has been recorded.</p>}
      {data?.findings.map((finding) => (
        <FindingCard key={finding.id} run={run} finding={finding} />
      ))}
    </>
  );
}

export function FilmstripView({ run, revision }: Shown): JSX.Element {
  const [offsets, setOffsets] = useState([0]);
  const offset = offsets.at(-1) ?? 0;
  const { data, error } = useApi<Filmstrip>(`runs/${run}/filmstrip?offset=${offset}`, revision);
  const end = offset + (data?.frames.length ?? 0);
  return (
    <>
      <Problem>{error}</Problem>
      {data?.total === 0 && <p class="empty">No action has been taken yet.</p>}
      {data?.frames.map((frame) => (
        <article class="card" key={frame.number}>
          <h3>
            {frame.summary} <span class="soft">call {frame.number}</span>
          </h3>
          <BeforeAndAfter run={run} frame={frame} />
        </article>
      ))}
      <div class="filters">
        {offset > 0 && (
          <button type="button" onClick={() => setOffsets(offsets.slice(0, -1))}>
            Earlier
          </button>
        )}
        {data && end < data.total && (
          <button type="button" onClick={() => setOffsets([...offsets, end])}>
            Later
          </button>
        )}
      </div>
    </>
  );
}
