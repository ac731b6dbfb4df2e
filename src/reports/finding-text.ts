import type { FindingView } from './finding-view.js';

const labelled = (label: string, text: string | undefined): string[] => (text ? [`${label}: ${text}`] : []);

export const numbered = (steps: string[]): string[] => steps.map((step, index) => `${index + 1}. ${step}`);

export const agentLines = ({ description, expected, actual }: FindingView): string[] => [
  ...(description ? [description] : []),
  ...labelled('Expected', expected),
  ...labelled('Actual', actual),
];

export const checkLines = ({ check }: FindingView): string[] => [
  ...labelled('Argus expected', check?.expected),
  ...labelled('Argus found', check?.actual),
  ...(check?.result ? [check.result] : []),
  ...labelled('Basis', check?.basis && `${check.basis}. ${check.basisMeaning}`),
];

/** A finding as plain text, without its title. */
export const findingText = (view: FindingView): string =>
  [
    ...agentLines(view),
    `Page: ${view.url}`,
    ...numbered(view.steps),
    ...checkLines(view),
    ...view.tests.flatMap(({ path, isMissing, warning }) => (isMissing ? [] : `Test: ${path}${warning}`)),
  ].join('\n');
