import { type Finding, isScreenshot } from '../ledger/records.js';
import { describeAttachment, describeReceipt, groupByVerdict, type Report } from './report.js';

/** Collapses text to one line, and escapes markup, mentions and links. */
const plain = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*_{}[\]<>#|~&!$@]|^[-+=]|:(?=\/\/)|(?<=^\d+)[.)]|(?<=www)\./g, '\\$&');

const bullets = (heading: string, items: string[]): string[] =>
  items.length > 0 ? [`## ${heading}`, items.map((item) => `- ${plain(item)}`).join('\n')] : [];

function findingIn(finding: Finding): string[] {
  const { id, title, severity, type, url, description, expected, actual, screenshot } = finding;
  return [
    `### ${id}: ${plain(title)}`,
    `${severity}, ${type.replaceAll('_', ' ')}, at ${plain(url)}`,
    description === title ? '' : plain(description),
    expected ? `Expected: ${plain(expected)}` : '',
    actual ? `Actual: ${plain(actual)}` : '',
    finding.steps_to_reproduce.map((step, index) => `${index + 1}. ${plain(step)}`).join('\n'),
    plain(describeReceipt(finding)),
    isScreenshot(screenshot) ? `![Evidence](${encodeURI(screenshot.path)})` : '',
  ];
}

export function toMarkdown(report: Report): string {
  const { run, findings, coverage, observations, attachments, damaged, trail } = report;
  const groups = groupByVerdict(findings).flatMap(({ word, meaning, members }) => [
    `## Findings: ${word} (${members.length})`,
    meaning,
    ...members.flatMap(findingIn),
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
