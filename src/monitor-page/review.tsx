import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Filmstrip, MonitorRun, Review } from '../monitor/api.js';
import { goTo, linkTo, pagesOf, type Shown } from './address.js';
import { FindingCard, Index } from './finding.js';
import { BeforeAndAfter, Problem, Tag } from './parts.js';
import { useApi } from './requests.js';

// The views that only Argus's own runs have.

export function Findings({ run, address, revision }: Shown): JSX.Element {
  const { data, error } = useApi<Review>(`runs/${run}/review`, revision);
  const isLoaded = !!data;
  useEffect(() => {
    const card = isLoaded && document.getElementById(address.finding ?? '');
    if (!card) return;
    card.scrollIntoView();
    card.focus({ preventScroll: true });
  }, [address.finding, isLoaded]);
  return (
    <>
      <Problem>{error}</Problem>
      <p class="soft">{data?.about.join(' · ')}</p>
      {!!data?.findings.length && (
        <Index
          findings={data.index.flatMap((id) => data.findings.filter((finding) => finding.id === id))}
          linkTo={(finding) => linkTo({ ...address, finding })}
        />
      )}
      <Goals goals={data?.goals ?? []} />
      {data?.findings.length === 0 && <p class="empty">No finding has been recorded.</p>}
      {data?.findings.map((finding) => (
        <FindingCard key={finding.id} run={run} finding={finding} />
      ))}
    </>
  );
}

export const Goals = ({
  goals,
}: {
  goals: (MonitorRun['goals'][number] & { evidence?: string })[];
}): JSX.Element | null =>
  goals.length > 0 ? (
    <>
      <h4>Goals</h4>
      <table class="card" aria-label="Goals">
        <tbody>
          {goals.map(({ goal, status, evidence }, index) => (
            <tr key={index}>
              <td class="figure">
                <Tag of={status} />
              </td>
              <th>{goal ?? `Goal ${index + 1}`}</th>
              <td class="soft">{evidence}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  ) : null;

export function FilmstripView({ run, address, revision }: Shown): JSX.Element {
  const offsets = pagesOf(address);
  const setOffsets = (starts: unknown[]): void => goTo({ ...address, pages: starts.join('.') });
  const offset = Number(offsets.at(-1) ?? 0);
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
