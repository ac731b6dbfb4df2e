// What a reader is shown of a finding. The HTML report, the text formats and the dashboard all render this.
import { type Basis, isActionStep } from '../ledger/receipts.js';
import {
  type Evidence,
  type Finding,
  isScreenshot,
  SEVERITIES,
  type Step,
  type StoredScreenshot,
} from '../ledger/records.js';
import { describeCall, notRepeated } from '../ledger/wording.js';
import type { Rect } from '../tree/geometry.js';
import { readTest } from './exported-tests.js';
import { BASIS_MEANINGS, describeReceipt, describeResult, VERDICT_LABELS } from './wording.js';

export const MAX_ANIMATION_FRAMES = 14;
const MAX_SESSION_FRAMES = 4;
const FRAME_SECONDS = 1.5;
// In CSS pixels. A tall screenshot is scaled down to this height, but no narrower than this width.
const MAX_HEIGHT = 480;
const MIN_WIDTH = 280;

export interface Figure {
  caption: string;
  screenshot: Evidence;
  /** Inline styles: the size at which it is shown, and the place of the failing element in it. */
  sizeStyle?: string;
  markStyle?: string;
}

/** `style` has the part of the loop in which the frame shows. */
export interface AnimationFrame extends Figure {
  style: string;
}

export interface FindingView extends Pick<Finding, 'id' | 'title' | 'severity' | 'verdict' | 'expected' | 'actual'> {
  verdictLabel: string;
  /** Absent if the agent gave none. */
  type?: string;
  url: string;
  /** The address without the run's own origin. */
  page: string;
  /** Absent if it only repeats the title. */
  description?: string;
  steps: string[];
  /** The agent's own wording, where it differs. */
  reportedSteps: string[];
  minimalSteps: string[];
  check?: { expected?: string; actual?: string; result: string; basis?: Basis; basisMeaning?: string };
  figures: Figure[];
  /** Empty, or at least two frames. */
  animation: AnimationFrame[];
  tests: { path: string; name: string; isMissing: boolean; warning: string }[];
  /** How to get a test, if there is none. */
  testHint?: string;
}

/** The parts of a run that its findings refer to. */
export interface FindingSources {
  runId: string;
  folder: string;
  url: string;
  /** Every call, in order. */
  steps: Step[];
  screenshots: StoredScreenshot[];
  damaged?: ReadonlyMap<string, string>;
}

/** The release did not store whether its default was given or filled in, so there it counts as missing. */
export const givenType = ({ bug_type, type }: Finding): Finding['type'] | undefined =>
  bug_type ?? (type === 'ux_issue' ? undefined : type);

/** Its steps and address come from its scenario. Those of a version 1 finding are from where the session was. */
export const isDescribedByCheck = ({ check, receipt }: Finding): boolean => !!check && !!receipt?.expected;

export const checkedUrl = (finding: Finding): string | undefined =>
  isDescribedByCheck(finding) ? finding.url : finding.check && (finding.check.url ?? finding.url);

const rankOf = ({ severity, verdict }: FindingView): number =>
  SEVERITIES.indexOf(severity) + (verdict === 'not_reproduced' ? SEVERITIES.length : 0);

/** Keeps the given order within a severity. What was not reproduced comes last. */
export const bySeverity = (views: FindingView[]): FindingView[] => views.toSorted((a, b) => rankOf(a) - rankOf(b));

export function viewOf(finding: Finding, sources: FindingSources): FindingView {
  const { id, title, severity, verdict, description, expected, actual, receipt, tests = [] } = finding;
  const { steps_to_reproduce: steps, reported_steps: reported = [] } = finding;
  const url = checkedUrl(finding) ?? finding.url;
  const reason = receipt?.reason === receipt?.actual ? undefined : receipt?.reason;
  const files = tests.map((path) => ({
    path,
    name: path.replace(/.*\//s, ''),
    isMissing: readTest(sources.folder, path) === undefined,
    warning: finding.errored_tests?.includes(path) ? ' (its run ended in an error, so it may not show the bug)' : '',
  }));
  return {
    id,
    title,
    severity,
    verdict,
    verdictLabel: VERDICT_LABELS[verdict][0],
    type: givenType(finding)?.replaceAll('_', ' '),
    url,
    page: pageOf(url, sources.url),
    description: description === title ? undefined : description,
    expected,
    actual,
    steps,
    reportedSteps: reported.join('\n') === steps.join('\n') ? [] : reported,
    minimalSteps: receipt?.minimal_steps ?? [],
    check: receipt && {
      expected: receipt.expected,
      actual: receipt.actual,
      result: receipt.expected
        ? describeResult({ ...receipt, reason }) + notRepeated(finding.check)
        : describeReceipt(finding),
      basis: receipt.basis,
      basisMeaning: receipt.basis && BASIS_MEANINGS[receipt.basis],
    },
    ...figuresOf(finding, sources),
    tests: files,
    testHint: files.every(({ isMissing }) => isMissing) ? testHint(finding, sources.runId) : undefined,
  };
}

function testHint({ id, verdict }: Finding, runId: string): string {
  if (verdict === 'attested' || verdict === 'not_reproduced') return 'Only a finding that Argus reproduced has one.';
  const calls = verdict === 'verified' ? 'export_test' : 'record_bug with a verify clause and then export_test, both';
  return `To get one, have the agent call ${calls} with finding_id ${id}. A later session needs resume: ${runId}.`;
}

function pageOf(url: string, runUrl: string): string {
  if (!/^https?:/.test(url) || !URL.canParse(url) || !URL.canParse(runUrl)) return url;
  const { origin, pathname, search, hash } = new URL(url);
  return origin === new URL(runUrl).origin ? pathname + search + hash : url;
}

function figuresOf(finding: Finding, sources: FindingSources): Pick<FindingView, 'figures' | 'animation'> {
  const { receipt, screenshot, check } = finding;
  const stored = (path: string): Evidence =>
    sources.screenshots.find((each) => each.path === path) ?? { missing: `Its file is missing: ${path}` };
  const figure = (caption: string, evidence: Evidence, marked?: Rect): Figure =>
    figureOf(caption, intact(evidence, sources.damaged), marked);
  const isChecked = isScreenshot(screenshot) && screenshot.path === receipt?.screenshot;
  const recorded = screenshot && !isChecked ? [figure('When it was recorded', screenshot)] : [];
  if (!receipt?.screenshot) return { figures: recorded, animation: [] };

  const { basis, frames = [] } = receipt;
  const marked = basis && !sources.damaged?.has(receipt.screenshot) ? receipt.marked : undefined;
  const caption = `When Argus checked it${marked ? '. Red marks where it fails' : ''}`;
  const checked = figure(caption, stored(receipt.screenshot), marked);
  // The check does not repeat the session's writes, so only the session has pictures of them.
  const done = (basis && basis !== 'static' && check?.steps.filter(isActionStep).filter(({ isDone }) => isDone)) || [];
  const fromSession = done.slice(-MAX_SESSION_FRAMES).flatMap(({ call }) => {
    const step = typeof call === 'number' ? sources.steps[call - 1] : undefined;
    return isScreenshot(step?.after) ? figure(`From the session: ${describeCall(step)}`, step.after) : [];
  });
  const result = frames.length > 0 ? 'Result' : 'Result after a fresh start';
  const sequence = [
    ...fromSession,
    ...frames.map(({ caption, path }) => figure(caption, stored(path))),
    { ...checked, caption: receipt.actual ? `${result}: ${receipt.actual}` : result },
  ];
  return {
    figures: basis ? [checked, ...recorded] : [...recorded, checked],
    animation: basis && sequence.length > 1 ? timed(sequence.slice(-MAX_ANIMATION_FRAMES)) : [],
  };
}

/** Replaces a screenshot whose file is damaged with the reason. */
export const intact = <Given extends Evidence | undefined>(
  evidence: Given,
  damaged: FindingSources['damaged'],
): Given | Evidence =>
  isScreenshot(evidence) && damaged?.has(evidence.path)
    ? { missing: `Its file is ${damaged.get(evidence.path)}: ${evidence.path}` }
    : evidence;

function figureOf(caption: string, screenshot: Evidence, marked?: Rect): Figure {
  if (!isScreenshot(screenshot)) return { caption, screenshot };
  const { width, height, frame } = screenshot;
  const shown = Math.min(width, Math.max(MIN_WIDTH, Math.round((MAX_HEIGHT * width) / height)));
  return {
    caption,
    screenshot,
    sizeStyle: `max-width:${shown}px;aspect-ratio:${(width / height).toFixed(4)}`,
    markStyle: marked && placeIn(frame, marked),
  };
}

const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;

/** The inline style that lays a rectangle over an image of `whole`, at any scale. */
export const placeIn = (whole: Rect, { x, y, width, height }: Rect): string =>
  `left:${percent(x - whole.x, whole.width)};top:${percent(y - whole.y, whole.height)};width:${percent(width, whole.width)};height:${percent(height, whole.height)}`;

/** The last frame shows twice as long as the others. */
function timed(figures: Figure[]): AnimationFrame[] {
  const slots = figures.length + 1;
  return figures.map((figure, index) => {
    const end = index === figures.length - 1 ? slots : index + 1;
    const style = `--loop:${slots * FRAME_SECONDS}s;--from:${percent(index, slots)};--to:${percent(end, slots)}`;
    return { ...figure, style };
  });
}
