import { basename } from 'node:path';
import { withStorageErrors, writeOrRemove } from '../system/files.js';
import { plural } from '../tree/text.js';
import type { CheckedItem } from './ci-files.js';
import { embedded, hrefOf } from './gallery.js';
import { junitOf } from './junit.js';
import { html, type Markup } from './markup.js';
import { pageOf } from './style.js';
import { writeUniqueJson } from './write.js';

/** Ordered by precedence for the exit code. */
export const OUTCOMES = {
  error: { exitCode: 2, words: 'could not run', junit: 'error', style: 'error' },
  failed: { exitCode: 1, words: 'failed', junit: 'failure', style: 'fail' },
  inconclusive: { exitCode: 3, words: 'could not tell', junit: 'error', style: 'intermittent' },
  passed: { exitCode: 0, words: 'passed', junit: 'passed', style: 'pass' },
} as const;
export type Outcome = keyof typeof OUTCOMES;

export interface StepResult {
  line: number;
  words: string;
  outcome: Outcome;
  seconds: number;
  message?: string;
}

export interface ScenarioResult {
  file: string;
  name: string;
  outcome: Outcome;
  seconds: number;
  /** Ends with the first step that did not pass. */
  steps: StepResult[];
  notes: string[];
  run_id?: string;
  line?: number;
  message?: string;
  code?: string;
  /** What the app showed instead. */
  shown?: string[];
  /** Signs that this was an error page or a sign-in form. */
  view?: { status?: number; asksToSignIn: boolean };
  /** Relative to the output folder. */
  picture?: string;
  report?: string;
}

const counts = (results: ScenarioResult[]): [Outcome, number][] =>
  (['passed', 'failed', 'inconclusive', 'error'] as const).map((outcome) => [
    outcome,
    results.filter((result) => result.outcome === outcome).length,
  ]);

export const summaryLine = (results: ScenarioResult[]): string =>
  counts(results)
    .filter(([, count], index) => index < 2 || count > 0)
    .map(([outcome, count]) => `${count} ${OUTCOMES[outcome].words}`)
    .join(', ');

/** `notes.test.yaml:7: "Saved" is not visible.` */
export function causeOf({ file, name, steps, line, message = '' }: ScenarioResult): string {
  // A file that could not be read has no name of its own, and the parser's message gives the file and line.
  return name === file && steps.length === 0 ? message : `${file}${line ? `:${line}` : ''}: ${message}`;
}

export const SUITE = 'Argus scenarios';

export const checkedItemOf = (result: ScenarioResult): CheckedItem => ({
  name: result.name,
  classname: result.file,
  outcome: OUTCOMES[result.outcome].junit,
  seconds: result.seconds,
  message: `${OUTCOMES[result.outcome].words}: ${causeOf(result)}`,
  details: result.shown?.join('\n'),
  output: result.notes.join('\n'),
  rule: 'scenario',
  place: { file: result.file, line: result.line },
  steps: result.steps.map(({ words }) => words),
});

function article(result: ScenarioResult, sourceOf: (picture: string) => string): Markup {
  const { name, file, outcome, seconds, steps, notes, shown, picture, report, run_id } = result;
  const tag = (of: Outcome): Markup => html`<span class="tag ${OUTCOMES[of].style}">${OUTCOMES[of].words}</span>`;
  const rows = steps.map(
    (step) =>
      html`<tr><td>${tag(step.outcome)}</td><td>${step.words}${step.outcome === 'passed' && html`<p class="soft">${step.message}</p>`}</td><td class="soft figure">line ${step.line}</td><td class="soft figure">${step.seconds.toFixed(2)} s</td></tr>`,
  );
  return html`<article>
<header><h3>${name}</h3>${tag(outcome)}<span class="soft">${file} · ${seconds.toFixed(1)} s${run_id && ` · run ${run_id}`}</span></header>
${outcome !== 'passed' && html`<p class="${OUTCOMES[outcome].style}">${causeOf(result)}</p>`}
${notes.map((note) => html`<p class="soft">${note}</p>`)}
${steps.length > 0 && html`<details${outcome !== 'passed' && html` open`}><summary>${plural(steps.length, 'step')}</summary><table>${rows}</table></details>`}
<div class="pair">${picture && html`<figure><figcaption>When it stopped</figcaption><img src="${sourceOf(picture)}" alt="The app when the scenario stopped"></figure>`}${shown && html`<div><div class="soft">What the app showed</div><pre>${shown.join('\n')}</pre></div>`}</div>
${report && html`<p><a href="${hrefOf(basename(report))}">Every action, with screenshots</a></p>`}
</article>`;
}

export function writeScenarioReports(
  folder: string,
  results: ScenarioResult[],
  seconds: number,
  isPortable: boolean,
): Record<'html' | 'junit' | 'json', string> {
  const rank = ({ outcome }: ScenarioResult): number => Object.keys(OUTCOMES).indexOf(outcome);
  const sourceOf = (picture: string): string => (isPortable ? embedded(folder, picture) : hrefOf(picture));
  const json = {
    format_version: 1,
    generated_at: new Date().toISOString(),
    seconds,
    summary: Object.fromEntries(counts(results)),
    scenarios: results,
  };
  return withStorageErrors('The result cannot be written', () => {
    const page = pageOf(
      `Argus scenarios: ${summaryLine(results)}`,
      html`<header><div class="soft">Argus scenarios</div><h1>${summaryLine(results)}</h1><div class="soft">${new Date().toLocaleString('sv')} · ${seconds.toFixed(1)} s</div></header>
<main>${results.toSorted((a, b) => rank(a) - rank(b)).map((result) => article(result, sourceOf))}</main>`,
    );
    const base = writeUniqueJson(folder, 'scenarios', `${JSON.stringify(json, undefined, 2)}\n`);
    const paths = { html: `${base}.html`, junit: `${base}.junit.xml`, json: `${base}.json` };
    writeOrRemove(paths.html, page);
    writeOrRemove(paths.junit, junitOf(SUITE, results.map(checkedItemOf), seconds));
    return paths;
  });
}
