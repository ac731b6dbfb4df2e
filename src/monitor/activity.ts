import { EventEmitter } from 'node:events';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { BUCKETS_MS, statisticsOf, type ToolStatistics } from '../ledger/statistics.js';
import type { Watcher } from '../tools/pipeline.js';
import type { MonitorEvent, MonitorStatus } from './api.js';

/** A server's activity as events and metrics. It sees only the names of tools and stages. */
export class Activity implements Watcher {
  readonly registry = new Registry();
  /** Emits `event`. */
  readonly updates = new EventEmitter().setMaxListeners(0);
  readonly active = new Map<number, MonitorStatus['active'][number]>();
  events: MonitorEvent[] = [];
  sessionState = 'idle';
  calls = 0;
  errors = 0;
  private readonly counter = new Counter({
    name: 'argus_tool_calls_total',
    help: 'Calls that have ended, by tool and outcome.',
    labelNames: ['tool', 'outcome'],
    registers: [this.registry],
  });
  private readonly durations = new Histogram({
    name: 'argus_tool_duration_seconds',
    help: 'How long calls took, with their wait in the queue.',
    labelNames: ['tool'],
    buckets: BUCKETS_MS.map((ms) => ms / 1000),
    registers: [this.registry],
  });
  private readonly activeGauge = new Gauge({
    name: 'argus_active_calls',
    help: 'Calls that are running or queued.',
    registers: [this.registry],
  });

  constructor(private readonly capacity: number) {}

  get newestId(): number {
    return this.events.at(-1)?.id ?? 0;
  }

  began(tool: string): ReturnType<Watcher['began']> {
    const [call, start] = [++this.calls, performance.now()];
    this.active.set(call, { call, tool, stage: 'started' });
    this.activeGauge.inc();
    this.emit({ type: 'started', call, tool });
    return {
      entered: (stage) => {
        this.active.set(call, { call, tool, stage });
        this.emit({ type: 'stage', call, tool, stage });
      },
      ended: (code, sessionState) => {
        const ms = performance.now() - start;
        this.active.delete(call);
        this.activeGauge.dec();
        this.sessionState = sessionState;
        if (code) this.errors++;
        this.counter.inc({ tool, outcome: code ?? 'completed' });
        this.durations.observe({ tool }, ms / 1000);
        this.emit({ type: 'finished', call, tool, error_code: code ?? null, duration_ms: Math.round(ms) });
      },
    };
  }

  statistics(): ToolStatistics[] {
    const finished = this.events.filter(({ type }) => type === 'finished');
    return statisticsOf(
      finished.map(({ tool, error_code, duration_ms = 0 }) => ({
        tool,
        status: error_code ? 'error' : 'completed',
        ms: [duration_ms],
      })),
    );
  }

  private emit(event: Omit<MonitorEvent, 'id' | 'time'>): void {
    this.events.push({ id: this.newestId + 1, time: new Date().toISOString(), ...event });
    if (this.events.length > this.capacity) this.events.shift();
    this.updates.emit('event');
  }
}
