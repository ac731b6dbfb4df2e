import { CONTROLS } from '../tree/text.js';
import { findingText } from './finding-text.js';
import { givenType } from './finding-view.js';
import { html, type Markup } from './markup.js';
import type { Report } from './report.js';

export interface TestCase {
  name: string;
  classname: string;
  outcome: 'passed' | 'failure' | 'error' | 'skipped';
  message: string;
  details?: string;
  /** Shown whatever the outcome. */
  output?: string;
  seconds?: number;
}

// XML does not allow these characters, even escaped.
const FORBIDDEN = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const plain = (text: string): string => text.replace(CONTROLS, '\ufffd');

// Jenkins fails a build whose report has no test case.
const NOTHING: TestCase = { name: 'Nothing was checked', classname: 'argus', outcome: 'skipped', message: '' };
const NO_FINDINGS: TestCase = { name: 'No findings', classname: 'argus', outcome: 'passed', message: '' };

export function junitOf(suite: string, given: TestCase[], seconds: number): string {
  const cases = given.length > 0 ? given : [NOTHING];
  const count = (outcome: TestCase['outcome']): number => cases.filter((each) => each.outcome === outcome).length;
  const totals = html`tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" time="${seconds}"`;
  const testCase = ({ name, classname, outcome, message, details = '', output, seconds: time }: TestCase): Markup =>
    html`    <testcase name="${plain(name)}" classname="${plain(classname)}"${time !== undefined && html` time="${time}"`}>${outcome !== 'passed' && html`<${outcome} message="${plain(message)}">${plain(details)}</${outcome}>`}${output && html`<system-out>${plain(output)}</system-out>`}</testcase>\n`;
  const xml = html`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite name="${plain(suite)}" ${totals} skipped="${count('skipped')}">
${cases.map(testCase)}  </testsuite>
</testsuites>
`;
  return xml.source.replace(FORBIDDEN, '\ufffd');
}

export function toJunit({ run, findings, durationSeconds }: Report): string {
  const cases = findings.map((finding): TestCase => {
    const { verdict, title, severity, view } = finding;
    const label = verdict === 'verified' ? 'PROVEN' : verdict === 'not_reproduced' ? 'REFUTED' : 'UNVERIFIED';
    return {
      name: `[${label}] ${title}`,
      classname: `argus.${givenType(finding) ?? 'finding'}`,
      outcome: label === 'REFUTED' ? 'skipped' : 'failure',
      message: `${severity}, ${verdict}`,
      details: findingText(view),
    };
  });
  return junitOf(`Argus: ${run.url}`, cases.length > 0 ? cases : [NO_FINDINGS], durationSeconds);
}
