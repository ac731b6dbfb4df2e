// Which step of a clean run saves, how, and what the app shows when that succeeds.
import { dirname } from 'node:path';
import { FAULTS, type FaultName } from '../actions/fault.js';
import { type Action, type ActionOf, definitionOf, typedIn, typesText } from '../actions/index.js';
import { type Assertion, isAssertion, subjectsOf } from '../assertions/index.js';
import { withoutNumbers } from '../assertions/shared/warnings.js';
import { messagesOf } from '../runner/active-fault.js';
import type { RunnableStep } from '../runner/written-steps.js';
import { COPIES_FOLDER } from '../system/argument-files.js';
import type { Snapshot } from '../tree/element.js';
import { clip } from '../tree/text.js';
import { occurrences, visibleLines } from '../tree/visible-text.js';
import type { SeenWrite, StepTrace, Trace } from './trace.js';

const MAX_SUCCESS_TEXTS = 2;
const MAX_SUCCESS_LENGTH = 100;
const MAX_USUAL = 50;

export interface Save {
  /** The positions of the step that saves, and of the restart after it. */
  at: number;
  restartAt: number;
  write: SeenWrite | undefined;
  /** A word by which the saving request differs from others to the same address. */
  word: string | undefined;
  changesStorage: boolean;
  /** For a scenario that does not say what success looks like: the texts that the save brought up. */
  derived: Assertion[];
  /** What showed from the save to the restart. */
  views: Snapshot[];
  messages: string[];
  /** The browser's own, which are among the messages. */
  dialogs: string[];
}

export const isLoad = (step: RunnableStep): boolean => !isAssertion(step) && !!definitionOf(step).loads;

/** The typed texts that an assertion looks for, which are the data. */
export function dataOf(steps: RunnableStep[]): string[] {
  const subjects = steps.filter(isAssertion).flatMap(subjectsOf);
  const typed = steps.flatMap((step) => (!isAssertion(step) && typesText(step) ? typedIn(step) : []));
  return typed
    .map((text) => text.trim())
    .filter((text) => text && subjects.some((one) => occurrences([one], text) + occurrences([text], one) > 0));
}

const changesStorage = ({ before, views }: StepTrace): boolean =>
  views.some(({ dataVersion }) => dataVersion !== before?.dataVersion);

/** Undefined if no step writes before a restart that an assertion follows. */
export function saveIn({ steps: traces }: Trace): Save | undefined {
  const steps = traces.map(({ step }) => step);
  const checked = steps.slice(0, Math.max(0, steps.findLastIndex(isAssertion)));
  const relaunch = checked.findLastIndex(({ kind }) => kind === 'relaunch');
  // Encodings leave a word of ASCII letters and digits as it is.
  const words = dataOf(steps).flatMap((text) => /[a-z]{3,}/i.exec(text)?.[0] ?? []);
  const wordIn = ({ content }: SeenWrite): string | undefined => words.find((word) => content.includes(word));
  const actions = traces
    .slice(0, Math.max(0, checked.findLastIndex(isLoad)))
    .filter(({ step }) => !isAssertion(step) && !isLoad(step));
  // After the last restart, a write without the data is more likely a sign-in.
  const earlier = actions.filter((one) => relaunch < 0 || traces.indexOf(one) < relaunch);
  const saving =
    actions.findLast(({ writes }) => writes.some((write) => wordIn(write) && !write.isLate)) ??
    actions.findLast(({ writes }) => writes.some(wordIn)) ??
    earlier.findLast((one) => one.writes.some(({ isLate }) => !isLate) || changesStorage(one)) ??
    earlier.findLast(({ writes }) => writes.length > 0);
  if (!saving) return undefined;

  const at = traces.indexOf(saving);
  const restartAt = steps.findIndex((step, index) => index > at && isLoad(step));
  const isDocument = (write: SeenWrite): boolean => write.kind === 'file' && write.path.startsWith(`${COPIES_FOLDER}/`);
  const writes = saving.writes.toSorted((a, b) => Number(a.isLate) - Number(b.isLate));
  // Beside the record itself, an app may save a list that names it.
  const isAddressed = (one: SeenWrite): boolean =>
    one.kind === 'request' && words.some((word) => one.url.includes(word));
  const write =
    writes.find(isAddressed) ??
    writes.find((one) => isDocument(one) && wordIn(one)) ??
    writes.find(wordIn) ??
    writes.find(isDocument) ??
    writes[0];
  const since = traces.slice(at, restartAt);
  const views = since.flatMap((one) => one.views);
  const messages = messagesOf(
    views,
    since.flatMap(({ passedMessages }) => passedMessages),
  );
  const dialogs = since.flatMap((one) => one.dialogs).filter(Boolean);
  return {
    ...{ at, restartAt, write, views, dialogs },
    word: write && wordIn(write),
    changesStorage: changesStorage(saving),
    derived: since.some(({ step }) => isAssertion(step)) ? [] : successTexts(saving),
    messages: [...new Set([...dialogs, ...messages].map((text) => clip(text, 1000)))].slice(0, MAX_USUAL),
  };
}

function successTexts({ before, views }: StepTrace): Assertion[] {
  const linesOf = (view: Snapshot | undefined): string[] => (view ? visibleLines(view) : []);
  const [earlier, last] = [linesOf(before), linesOf(views.at(-1))];
  const isSteady = (line: string): boolean =>
    !/\d/.test(line) && line.length <= MAX_SUCCESS_LENGTH && /\p{L}/u.test(line);
  return [...new Set(linesOf(views[0]))]
    .filter((line) => isSteady(line) && last.includes(line) && occurrences(earlier, line) === 0)
    .slice(0, MAX_SUCCESS_TEXTS)
    .map((text) => ({ kind: 'text_visible', text, within: 5 }));
}

/** Why a fault cannot touch this save, if it cannot. */
export function whyNotApplicable(name: FaultName, save: Save, steps: RunnableStep[]): string | undefined {
  const { write, at, restartAt } = save;
  if (name === 'storage_full') return save.changesStorage ? undefined : "The save does not use the browser's storage.";
  if (name === 'pressed_twice') {
    const step = steps[at] as Action;
    const presses = ['click', 'form', 'keys'].includes(step.kind) || (step.kind === 'type' && step.text.endsWith('\n'));
    return presses ? undefined : 'No button saves.';
  }
  if (FAULTS[name].on === 'web') return write ? undefined : 'The save sends no request.';
  const claims = !write?.isLate || steps.slice(at, restartAt).some(isAssertion);
  return name === 'killed_after_save' && !claims
    ? 'The app saves later by itself, and no assertion says that it claims to have saved.'
    : undefined;
}

export function faultFor(name: FaultName, { write, word, messages }: Save): ActionOf<'fault'> {
  const fault = {
    kind: 'fault',
    name,
    passes_if_reported: true,
    ...(messages.length > 0 && { usual: messages }),
  } as const;
  if (!write || name === 'storage_full' || name === 'killed_after_save') return fault;
  if (write.kind !== 'request') return { ...fault, folder: `~/${dirname(write.path)}`.replace(/\/\.$/, '') };
  // A record's number differs from run to run.
  const path = new URL(write.url).pathname.replace(/(?<=\/)(?!v\d+\b)[^/]+/g, (part) =>
    /\d/.test(part.replace(/%../g, '')) ? '*' : part,
  );
  return { ...fault, request: `${write.method} ${path}`, ...(word && { containing: word }) };
}

export const describeWrite = ({ write }: Save): string =>
  !write
    ? "the browser's storage"
    : write.kind === 'request'
      ? `${write.method} ${new URL(write.url).pathname}`
      : `~/${write.path}`;

/** Ids and times differ from run to run. */
export const steadyForm = (line: string): string => withoutNumbers(line).replace(/[\p{L}#-]*#[\p{L}#-]*/gu, '#');
