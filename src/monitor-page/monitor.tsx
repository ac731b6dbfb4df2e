import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { MonitorEvent, MonitorStatus } from '../monitor/api.js';
import { plural } from '../tree/text.js';
import { ToolCharts } from './charts.js';
import { duration, Problem, Tag, timeOf } from './parts.js';
import { useApi, useTicks } from './requests.js';

const MAX_SHOWN = 50;

export function MonitorPage(): JSX.Element {
  const [calls, setCalls] = useState<MonitorEvent[]>([]);
  const [hasGap, setHasGap] = useState(false);
  const { data: status, error } = useApi<MonitorStatus>('status', useTicks(1000));
  useEffect(() => {
    const events = new EventSource('/api/events');
    events.addEventListener('gap', () => {
      setHasGap(true);
      setCalls([]);
    });
    events.onmessage = ({ data }) => {
      const event: MonitorEvent = JSON.parse(data);
      setCalls((known) =>
        [event, ...known.filter(({ call }) => call !== event.call)].sort((a, b) => b.call - a.call).slice(0, MAX_SHOWN),
      );
    };
    return () => events.close();
  }, []);
  return (
    <>
      <header class="top">
        <h1>Argus monitor</h1>
        {status && (
          <span class="soft">
            {status.profile} profile · session {status.session_state} · {plural(status.calls, 'call')} ·{' '}
            {plural(status.errors, 'error')}
          </span>
        )}
        {status && <Tag of={status.aborted ? 'stopped' : status.ready ? 'ready' : 'not ready'} />}
      </header>
      <main>
        <Problem>{error}</Problem>
        <section class="card">
          <ToolCharts tools={status?.tools ?? []} />
        </section>
        <h2>Latest calls</h2>
        <table class="card" aria-label="Latest calls" hidden={calls.length === 0}>
          <tbody>
            {calls.map(({ call, time, tool, type, stage, error_code, duration_ms }) => (
              <tr key={call}>
                <td class="figure soft">{timeOf(time)}</td>
                <td class="tool">{tool}</td>
                <td class="figure soft">{error_code}</td>
                <td class="figure">
                  {type === 'finished' ? (
                    <Tag of={error_code ? 'error' : 'completed'} />
                  ) : (
                    <Tag of={stage ?? 'queued'} />
                  )}
                </td>
                <td class="figure">{duration(duration_ms)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {hasGap && <p class="soft">Earlier events are no longer kept.</p>}
      </main>
    </>
  );
}
