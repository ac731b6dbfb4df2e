/** The upper bounds of the latency histogram's buckets. A final bucket holds the rest. */
export const BUCKETS_MS = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000];

export interface ToolStatistics {
  tool: string;
  calls: number;
  errors: number;
  /** Null until a call has been answered. */
  median_ms: number | null;
  p95_ms: number | null;
  max_ms: number | null;
  histogram: number[];
}

/** Sorted by call count. Percentiles use the nearest-rank method. */
export function statisticsOf(samples: { tool: string; status: string; ms: (number | null)[] }[]): ToolStatistics[] {
  const ofTool = (tool: string): ToolStatistics => {
    const own = samples.filter((sample) => sample.tool === tool);
    const all = own.flatMap(({ ms }) => ms);
    const times = new Float64Array(all.filter((ms) => ms !== null)).sort();
    const at = (share: number): number | null => times[Math.ceil(times.length * share) - 1] ?? null;
    const upTo = [...BUCKETS_MS, Number.POSITIVE_INFINITY].map((end) => times.findLastIndex((ms) => ms <= end) + 1);
    return {
      tool,
      calls: all.length,
      errors: own.reduce((sum, { status, ms }) => sum + (status === 'error' ? ms.length : 0), 0),
      median_ms: at(0.5),
      p95_ms: at(0.95),
      max_ms: at(1),
      histogram: upTo.map((count, index) => count - (upTo[index - 1] ?? 0)),
    };
  };
  return [...new Set(samples.map(({ tool }) => tool))].map(ofTool).sort((a, b) => b.calls - a.calls);
}
