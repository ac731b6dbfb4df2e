import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { MonitorEvent, MonitorRun, MonitorStatus } from '../monitor/api.js';
import { plural } from '../tree/text.js';
import { ToolCharts } from './charts.js';
import { duration, Problem, Tag, timeOf } from './parts.js';
import { useLastData, useTicks } from './requests.js';
import { Goals } from './review.js';

const MAX_SHOWN = 50;

export function MonitorPage(): JSX.Element {
  const [calls, setCalls] = useState<MonitorEvent[]>([]);
  const { data: status, error } = useLastData<MonitorStatus>('status', useTicks(1000));
  const { data: run } = useLastData<MonitorRun>('run', `${status?.calls} ${status?.active.length}`);
  const charted = status?.tools.reduce((sum, tool) => sum + tool.calls, 0) ?? 0;
  useEffect(() => {
    const events = new EventSource('/api/events');
    events.addEventListener('gap', () => setCalls([]));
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
        {status && <Tag of={error ? 'offline' : status.aborted ? 'stopped' : status.ready ? 'ready' : 'not ready'} />}
      </header>
      <main>
        <Problem>{error && status ? `${error} This is the last that it reported.` : error}</Problem>
        {run && <RunSummary run={run} />}
        {status && <ToolCharts tools={status.tools} />}
        {status && charted < status.calls - status.active.length && (
          <p class="soft">The chart covers the last {plural(charted, 'call')}.</p>
        )}
        <h2 hidden={calls.length === 0}>Latest calls</h2>
        <table class="card" aria-label="Latest calls" hidden={calls.length === 0}>
          <tbody>
            {calls.map(({ call, time, tool, type, stage, error_code, duration_ms }) => (
              <tr key={call}>
                <td class="figure soft">{timeOf(time)}</td>
                <td class="tool">{tool}</td>
                <td class="soft">{error_code}</td>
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
        {(calls[0]?.call ?? 0) > calls.length && (
          <p class="soft">
            These are the last {calls.length} of {calls[0]?.call} calls. <code>argus dashboard</code> shows those of
            each session.
          </p>
        )}
      </main>
    </>
  );
}

function RunSummary({ run: { findings, goals } }: { run: MonitorRun }): JSX.Element {
  const lacksWords = findings.some(({ title }) => !title) || goals.some(({ goal }) => !goal);
  return (
    <>
      {findings.length > 0 && <h4>Findings</h4>}
      <table class="card" aria-label="Findings" hidden={findings.length === 0}>
        <tbody>
          {findings.map(({ id, title, severity, verdict, verdictLabel }) => (
            <tr key={id}>
              <td class="figure">
                <Tag of={severity} />
              </td>
              <th>{title ? `${id}: ${title}` : id}</th>
              <td class="figure">
                <Tag of={verdict} label={verdictLabel} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Goals goals={goals} />
      {lacksWords && (
        <p class="soft">
          For their titles, open the address with a token that the server printed on stderr, or run{' '}
          <code>argus dashboard</code>.
        </p>
      )}
    </>
  );
}
