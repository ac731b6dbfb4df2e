// `argus-mcp --monitor-port`: read-only. Without its token, it exposes no data from the app or the agent.

import { once } from 'node:events';
import { type SSEStreamingApi, streamSSE } from 'hono/streaming';
import type { Run } from '../ledger/run.js';
import { VERDICT_LABELS } from '../reports/wording.js';
import { coverageOf } from '../session/coverage.js';
import { PanicStop } from '../session/panic.js';
import { Activity } from './activity.js';
import type { MonitorRun, MonitorStatus } from './api.js';
import { type Listening, listenOnLoopback, newApp } from './loopback.js';
import { hasToken, newToken } from './token.js';

const MAX_SUBSCRIBERS = 32;

export interface MonitorSettings {
  monitorPort: number | undefined;
  eventCapacity: number;
}

export class Monitor {
  readonly activity: Activity;
  /** The server is taking calls. */
  isServing = false;
  readonly token = newToken();
  private runs: { newestRun?: Run } = {};
  private readonly panic: PanicStop;
  private subscribers = 0;

  constructor(
    private readonly settings: MonitorSettings & { profile: string; abortFile: string },
    private readonly version: string,
  ) {
    this.activity = new Activity(settings.eventCapacity);
    this.panic = new PanicStop(settings.abortFile);
  }

  showRunsOf(workspace: { newestRun?: Run }): void {
    this.runs = workspace;
  }

  listen(port: number): Promise<Listening> {
    const { registry } = this.activity;
    const app = newApp('monitor')
      .get('/healthz', (context) => context.json({ ok: true }))
      .get('/readyz', (context) => {
        const { ready, aborted } = this.status();
        return context.json({ ready, aborted }, ready ? 200 : 503);
      })
      .get('/api/status', (context) => context.json(this.status()))
      .get('/api/run', (context) => context.json(this.newestRun(hasToken(context, this.token))))
      .get('/metrics', async (context) =>
        context.body(await registry.metrics(), 200, { 'content-type': registry.contentType }),
      )
      .get('/api/events', (context) => {
        const last = context.req.header('last-event-id') ?? '0';
        if (!/^\d{1,15}$/.test(last)) return context.json({ error: "Last-Event-ID must be an event's id." }, 400);
        // Hono answers HEAD by dropping the body, which would never be read or closed.
        if (context.req.method === 'HEAD') return context.body(null, 200, { 'content-type': 'text/event-stream' });
        if (this.subscribers >= MAX_SUBSCRIBERS)
          return context.json({ error: `There are ${MAX_SUBSCRIBERS} subscribers already.` }, 503);
        this.subscribers++;
        return streamSSE(context, (stream) => this.follow(stream, Number(last)).finally(() => this.subscribers--));
      });
    return listenOnLoopback(app, port);
  }

  private newestRun(withWords: boolean): MonitorRun {
    const run = this.runs.newestRun;
    return {
      goals: (run ? coverageOf(run).goals : []).map(({ goal, status }) => ({ status, ...(withWords && { goal }) })),
      findings: (run?.all('finding') ?? []).map(({ id, severity, verdict, title }) => ({
        id,
        severity,
        verdict,
        verdictLabel: VERDICT_LABELS[verdict][0],
        ...(withWords && { title }),
      })),
    };
  }

  private status(): MonitorStatus {
    const { activity } = this;
    const aborted = this.panic.isOn;
    return {
      schema_version: 1,
      version: this.version,
      profile: this.settings.profile,
      ready: this.isServing && !aborted,
      aborted,
      session_state: activity.sessionState,
      uptime_seconds: Math.round(process.uptime()),
      calls: activity.calls,
      errors: activity.errors,
      active: [...activity.active.values()],
      tools: activity.statistics(),
    };
  }

  /** Subscribers read one shared buffer at their own pace. A slow one gets a gap event and costs no memory. */
  private async follow(stream: SSEStreamingApi, after: number): Promise<void> {
    const { activity } = this;
    const closed = new AbortController();
    stream.onAbort(() => closed.abort());
    await stream.write(': connected\n\n');
    for (let last = after; !closed.signal.aborted; ) {
      const oldest = activity.events[0]?.id ?? 1;
      const event = activity.events[last + 1 - oldest];
      // An id above the newest comes from an earlier server process.
      if (last + 1 < oldest || last > activity.newestId) {
        const gap = { after: last, resumes_at: oldest };
        last = oldest - 1;
        await stream.writeSSE({ event: 'gap', data: JSON.stringify(gap) });
      } else if (event) {
        last = event.id;
        await stream.writeSSE({ id: String(event.id), data: JSON.stringify(event) });
      } else await once(activity.updates, 'event', { signal: closed.signal }).catch(() => {});
    }
  }
}
