import type { JSX } from 'preact';
import { BUCKETS_MS, type ToolStatistics } from '../ledger/statistics.js';
import { plural } from '../tree/text.js';
import { duration } from './parts.js';

const BARS = [...BUCKETS_MS.map((ms) => (ms < 1000 ? `${ms} ms` : `${ms / 1000} s`)), 'more'];

export function ToolCharts({ tools }: { tools: ToolStatistics[] }): JSX.Element {
  const max = Math.max(1, ...tools.map(({ calls }) => calls));
  if (tools.length === 0) return <p class="empty">No call has been made yet.</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways on a narrow screen.
    <section class="card" aria-label="Calls by tool" tabIndex={0}>
      <table class="charts">
        <thead>
          <tr>
            <th>Tool</th>
            <th>Calls and errors</th>
            <th>
              Latency, up to
              <div class="bars axis">
                {BARS.map((label, index) => (
                  <span key={label}>{index % 2 === 0 && label}</span>
                ))}
              </div>
            </th>
            <th class="figure">Median</th>
            <th class="figure">95%</th>
            <th class="figure">Slowest</th>
          </tr>
        </thead>
        <tbody>
          {tools.map(({ tool, calls, errors, histogram, median_ms, p95_ms, max_ms }) => (
            <tr key={tool}>
              <th class="tool">{tool}</th>
              <td>
                <div class="share">
                  <span style={{ width: `${(100 * (calls - errors)) / max}%` }} />
                  <span class="failed" style={{ width: `${(100 * errors) / max}%` }} />
                </div>
                <span class="soft">
                  {plural(calls, 'call')}
                  {errors > 0 && `, ${plural(errors, 'error')}`}
                </span>
              </td>
              <td>
                <div class="bars">
                  {histogram.map((count, index) => (
                    <span
                      key={BARS[index]}
                      title={`${BARS[index]}: ${count}`}
                      style={{ height: `${count && Math.max(8, (100 * count) / Math.max(...histogram))}%` }}
                    />
                  ))}
                </div>
              </td>
              <td class="figure">{duration(median_ms)}</td>
              <td class="figure">{duration(p95_ms)}</td>
              <td class="figure">{duration(max_ms)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
