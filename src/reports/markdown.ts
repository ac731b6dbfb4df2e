import { isScreenshot } from '../ledger/records.js';
import { escapeControls } from '../tree/text.js';
import { agentLines, checkLines, numbered } from './finding-text.js';
import type { FindingView } from './finding-view.js';
import { hrefOf } from './gallery.js';
import { groupByVerdict, type Report } from './report.js';
import { describeAttachment } from './wording.js';

/** Collapses text to one line, and escapes markup, mentions and links. */
const plain = (text: string): string =>
  escapeControls(text.replace(/\s+/g, ' '))
    .trim()
    .replace(/[\\`*_{}[\]<>#|~&!$@]|^[-+=]|:(?=\/\/)|(?<=^\d+)[.)]|(?<=www)\./g, '\\$&');

export { plain as plainMarkdown };

const bullets = (heading: string, items: string[]): string[] =>
  items.length > 0 ? [`## ${heading}`, items.map((item) => `- ${plain(item)}`).join('\n')] : [];

function findingIn(view: FindingView): string[] {
  const { id, title, severity, type, url, steps, figures, tests } = view;
  return [
    `### ${id}: ${plain(title)}`,
    [severity, type, `at ${plain(url)}`].filter(Boolean).join(', '),
    ...agentLines(view).map(plain),
    numbered(steps.map(plain)).join('\n'),
    ...checkLines(view).map(plain),
    ...figures.map(({ screenshot }) => (isScreenshot(screenshot) ? `![Evidence](${hrefOf(screenshot.path)})` : '')),
    ...tests.map(({ name, path, isMissing, warning }) =>
      isMissing ? '' : `Test: [${plain(name)}](${hrefOf(path)})${warning}`,
    ),
  ];
}

export function toMarkdown(report: Report): string {
  const { run, findings, coverage, observations, attachments, damaged, trail } = report;
  const groups = groupByVerdict(findings).flatMap(({ word, meaning, members }) => [
    `## Findings: ${word} (${members.length})`,
    meaning,
    ...members.flatMap(({ view }) => findingIn(view)),
  ]);
  const about = [
    run.url,
    run.build && `build ${run.build}`,
    `run ${report.runId}`,
    `${trail.length} actions`,
    !report.isFinished && 'not finished',
  ];
  const blocks = [
    `# Argus report: ${plain(run.app.name)}`,
    plain(about.filter(Boolean).join(', ')),
    ...(groups.length > 0 ? groups : ['No findings were recorded.']),
    ...bullets(
      'Goals',
      coverage.goals.map(
        ({ goal, status, evidence }) => `${goal}: ${status.replace('_', ' ')}${evidence ? `. ${evidence}` : ''}`,
      ),
    ),
    ...bullets('Constraints', run.constraints),
    ...bullets(
      'Observations',
      observations.map(({ title, evidence }) => `${title}: ${evidence}`),
    ),
    ...bullets('Attested evidence', attachments.map(describeAttachment)),
    ...bullets(
      'Damaged evidence',
      [...damaged].map(([path, problem]) => `${path} is ${problem}`),
    ),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
