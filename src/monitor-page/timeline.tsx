import type { JSX } from 'preact';
import type { CallSummary } from '../ledger/history.js';
import type { CallPage } from '../monitor/api.js';
import { goTo, pagesOf, type Shown } from './address.js';
import { CallView } from './call.js';
import { duration, Problem, statusLabel, Tag, timeOf } from './parts.js';
import { useApi } from './requests.js';

const STATUSES: CallSummary['status'][] = ['completed', 'error', 'started', 'cancelled', 'unanswered'];

export function Timeline({ run, address, revision, tools }: Shown & { tools: string[] }): JSX.Element {
  const { search = '', tool = '', status = '' } = address;
  const [filter, pages, chosen] = [{ search, tool, status }, pagesOf(address), Number(address.call) || undefined];
  const setPages = (starts: unknown[]): void => goTo({ ...address, pages: starts.join('.') });
  const query = new URLSearchParams({ ...filter, ...(pages.length > 0 && { before: String(pages.at(-1)) }) });
  const { data, error } = useApi<CallPage>(`runs/${run}/calls?${query}`, revision);
  const bound = (name: keyof typeof filter): { value: string; onInput: (event: Event) => void } => ({
    value: filter[name],
    onInput: ({ currentTarget }) =>
      goTo({ ...address, [name]: (currentTarget as HTMLInputElement).value, pages: '' }, { replace: true }),
  });
  const close = (): void => {
    document.querySelector<HTMLElement>('.calls [aria-current=true]')?.focus();
    goTo({ ...address, call: '' });
  };
  return (
    <div class="timeline">
      <div>
        <div class="filters">
          <input
            type="search"
            aria-label="Search"
            placeholder="Search arguments and results"
            maxLength={200}
            {...bound('search')}
          />
          <select aria-label="Tool" {...bound('tool')}>
            <option value="">All tools</option>
            {tools.toSorted().map((tool) => (
              <option key={tool}>{tool}</option>
            ))}
          </select>
          <select aria-label="Status" {...bound('status')}>
            <option value="">Any status</option>
            {STATUSES.map((status) => (
              <option key={status} value={status}>
                {statusLabel(status)}
              </option>
            ))}
          </select>
        </div>
        <Problem>{error}</Problem>
        <ol class="card calls" aria-label="Calls">
          {data?.calls.map(({ number, started_at, tool, summary, status, ms }) => (
            <li key={number}>
              <button
                type="button"
                aria-current={number === chosen}
                onClick={() => goTo({ ...address, call: String(number) })}
              >
                <span class="soft">{timeOf(started_at)}</span>
                <span class="tool">{tool}</span>
                <span class="soft">{summary}</span>
                <Tag of={status} />
                <span class="figure">{duration(ms)}</span>
              </button>
            </li>
          ))}
        </ol>
        {data?.calls.length === 0 && <p class="empty">No calls match.</p>}
        <div class="filters">
          {pages.length > 0 && (
            <button type="button" onClick={() => setPages(pages.slice(0, -1))}>
              Newer
            </button>
          )}
          {data?.more && (
            <button type="button" onClick={() => setPages([...pages, data.calls.at(-1)?.number ?? 0])}>
              Older
            </button>
          )}
        </div>
      </div>
      {chosen && (
        <CallView
          key={chosen}
          run={run}
          number={chosen}
          onClose={close}
          revision={data?.calls.find(({ number }) => number === chosen)?.status}
        />
      )}
    </div>
  );
}
