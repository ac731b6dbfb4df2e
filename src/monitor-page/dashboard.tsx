import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ToolStatistics } from '../ledger/statistics.js';
import type { Heartbeat, RunList } from '../monitor/api.js';
import { plural } from '../tree/text.js';
import { type Address, goTo, useAddress } from './address.js';
import { ToolCharts } from './charts.js';
import { Problem, Tag } from './parts.js';
import { request, useApi, useTicks } from './requests.js';
import { FilmstripView, Findings } from './review.js';
import { Timeline } from './timeline.js';

const HEARTBEAT_MS = 400;
const RUNS_PER_PAGE = 50;

export function DashboardPage(): JSX.Element {
  const { data: heartbeat, error } = useApi<Heartbeat>('pulse', useTicks(HEARTBEAT_MS));
  return (
    <>
      <header class="top">
        <h1>Argus</h1>
        <Tag of={heartbeat ? 'live' : 'offline'} />
        <PanicButton heartbeat={heartbeat} />
      </header>
      <Problem>{error}</Problem>
      {heartbeat && <Runs revision={heartbeat.revision} />}
    </>
  );
}

/** Shown even when no database can be read. */
function PanicButton({ heartbeat }: { heartbeat: Heartbeat | undefined }): JSX.Element {
  const [error, setError] = useState<string>();
  if (heartbeat?.aborted)
    return (
      <strong class="panic" role="status">
        Argus is stopped. To let it act again, run <code>rm {heartbeat.abort_file}</code>
      </strong>
    );
  const stop = (): void =>
    void request('panic', {}).catch((failure: Error) => setError(`Argus was not stopped. ${failure.message}`));
  return (
    <span class="panic">
      <Problem>{error}</Problem>
      <button type="button" class="danger" onClick={stop}>
        Stop Argus
      </button>
    </span>
  );
}

function Runs({ revision }: { revision: string }): JSX.Element {
  const [max, setMax] = useState(RUNS_PER_PAGE);
  const address = useAddress();
  const query = new URLSearchParams({ most: String(max), with: address.run ?? '' });
  const { data, error } = useApi<RunList>(`runs?${query}`, revision);
  const run = address.run ? data?.runs.find(({ id }) => id === address.run) : data?.runs[0];
  // Pin the selection, so that a new run does not replace the one being viewed.
  useEffect(() => {
    if (run && !address.run) goTo({ run: run.id }, { replace: true });
  }, [run, address.run]);
  return (
    <div class="columns">
      <nav aria-label="Runs">
        {data?.runs.map(({ id, name, started_at, calls, errors, own }) => (
          <button type="button" key={id} aria-current={id === run?.id} onClick={() => goTo({ run: id })}>
            <strong>{name}</strong>
            <span class="soft">
              {new Date(started_at).toLocaleString('sv').slice(5, 16)} · {own ? 'Argus' : 'wrapped'}
            </span>
            <span class="soft">
              {plural(calls, 'call')}
              {errors > 0 && <span class="bad">, {plural(errors, 'error')}</span>}
            </span>
          </button>
        ))}
        {data?.more && (
          <button type="button" onClick={() => setMax(max + RUNS_PER_PAGE)}>
            Older runs
          </button>
        )}
      </nav>
      <main>
        <Problem>{error ?? data?.problems.join(' ')}</Problem>
        {run && <RunView key={run.id} run={run} address={{ ...address, run: run.id }} revision={revision} />}
        {!run && !!data?.runs.length && (
          <p class="empty">This run is not on record. Its folder may have been removed.</p>
        )}
        {data?.runs.length === 0 && (
          <p class="empty">
            Nothing is recorded yet. Start a session with Argus, or put <code>argus wrap --</code> before any MCP
            server's command.
          </p>
        )}
      </main>
    </div>
  );
}

function RunView({
  run,
  address,
  revision,
}: {
  run: RunList['runs'][number];
  address: Address;
  revision: string;
}): JSX.Element {
  const views = ['Timeline', 'Tools', ...(run.own ? ['Findings', 'Filmstrip'] : [])];
  const view = views.find((name) => name.toLowerCase() === address.view) ?? 'Timeline';
  const show = (name: string): void => goTo({ run: run.id, view: name.toLowerCase() });
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent): void => {
    const step = { ArrowLeft: views.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    const tab = (currentTarget as HTMLElement).children[(views.indexOf(view) + step) % views.length] as HTMLElement;
    tab.focus();
    tab.click();
  };
  // The id is used in URLs, and the database is untrusted.
  const shown = { run: encodeURIComponent(run.id), address, revision };
  const { data: tools = [] } = useApi<ToolStatistics[]>(`runs/${shown.run}/statistics`, revision);
  return (
    <>
      <h2>
        {run.name} <span class="soft">{run.id}</span>
      </h2>
      <div role="tablist" onKeyDown={onKeyDown}>
        {views.map((name) => (
          <button type="button" role="tab" key={name} aria-selected={name === view} onClick={() => show(name)}>
            {name}
          </button>
        ))}
      </div>
      {view === 'Timeline' && <Timeline {...shown} tools={tools.map(({ tool }) => tool)} />}
      {view === 'Tools' && <ToolCharts tools={tools} />}
      {view === 'Findings' && <Findings {...shown} />}
      {view === 'Filmstrip' && <FilmstripView {...shown} />}
    </>
  );
}
