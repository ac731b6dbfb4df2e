// `argus bisect`: the first commit at which a scenario fails.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openOutputFolder } from '../../ledger/output-folder.js';
import { causeOf, OUTCOMES, type ScenarioResult } from '../../reports/scenarios.js';
import { PanicStop } from '../../session/panic.js';
import { Deadline, unlessAborted } from '../../system/deadline.js';
import { ArgusError, type ErrorCode } from '../../system/errors.js';
import { print } from '../../system/print.js';
import { expand } from '../../system/variables.js';
import { clip, plural, tidy } from '../../tree/text.js';
import type { AppSettings } from '../app.js';
import { readScenario, type Scenario } from '../format/scenario.js';
import { play } from '../play.js';
import { isListening, Servers } from '../setup/servers.js';
import { ShellCommand } from '../setup/shell-command.js';
import { type Mark, Worktree } from './worktree.js';

const BUILD_TIMEOUT_MS = 3_600_000;
const HASH_LENGTH = 7;
const MAX_REASON_LENGTH = 200;
// These say nothing about a commit, and would skip every other one too.
const STOPS: (ErrorCode | string | undefined)[] = [
  'aborted',
  'cancelled',
  'storage_failed',
  'browser_unavailable',
  'desktop_unavailable',
];

export interface BisectOptions {
  good: string;
  bad: string;
  build?: string;
  relaunch: boolean;
}

interface Tested {
  mark: Mark;
  why: string;
  result?: ScenarioResult;
}

/** Returns the exit code. */
export async function bisect(
  file: string,
  given: AppSettings,
  options: BisectOptions,
  signal: AbortSignal,
): Promise<number> {
  // Its baselines lie beside it, in the user's tree.
  const scenario = { ...readScenario(file), file: resolve(file) };
  requireBisectable(scenario);
  const outputDir = resolve(openOutputFolder(given.outputDir));
  const settings = {
    ...given,
    outputDir,
    abortFile: resolve(given.abortFile),
    fileRoots: given.fileRoots.map((root) => resolve(root)),
  };
  const tree = new Worktree(options);
  const tested = new Map<string, Tested>();
  const test = async (commit: string): Promise<Tested> => {
    const known = tested.get(commit);
    if (known) return known;
    signal.throwIfAborted();
    await requireNoServer(scenario);
    tree.checkOut(commit);
    const found = await testCheckout(tree.folder, scenario, settings, options, signal);
    tested.set(commit, found);
    const line = tree.describe(commit).join().replace(commit, commit.slice(0, HASH_LENGTH));
    print(`${found.mark.padEnd(4)} ${line}${found.why && `\n       ${clip(tidy(found.why), MAX_REASON_LENGTH)}`}`);
    return found;
  };
  try {
    for (const [end, wanted] of [
      ['good', 'pass'],
      ['bad', 'fail'],
    ] as const) {
      const { mark, why } = await test(tree[end]);
      if (mark === end) continue;
      const cause = `The scenario has to ${wanted} at the ${end} commit, ${options[end]}, and it does not. ${why}`;
      const next =
        mark === 'skip'
          ? 'Each commit is a fresh checkout, so --build has to install and build what it needs.'
          : `Give another --${end}. Uncommitted changes are not tested.`;
      throw new ArgusError('invalid_argument', cause.trim(), next);
    }
    for (let { next } = tree; next; { next } = tree) tree.mark(next, (await test(next)).mark);
    const { suspects } = tree;
    const [first = '', other] = suspects;
    if (other) {
      print(
        `Skipped commits hide the first bad one. It is one of these ${suspects.length}:\n  ${tree.describe(...suspects).join('\n  ')}`,
      );
      return OUTCOMES.inconclusive.exitCode;
    }
    const [{ result: failure, why }, { result: parent }] = [await test(first), await test(tree.parentOf(first))];
    const screenshot = (label: string, { picture }: Partial<ScenarioResult> = {}): string =>
      `${label}: ${picture ? join(outputDir, picture) : 'none could be taken'}`;
    const isOther = failure?.line !== tested.get(tree.bad)?.result?.line;
    print(
      [
        `First bad commit: ${tree.describe(first)}`,
        why,
        ...(isOther
          ? [`It fails at another step than ${options.bad} does, so a later commit may break that one.`]
          : []),
        screenshot('Screenshot', failure),
        screenshot('Screenshot of its parent', parent),
        `${plural(tested.size, 'commit')} tested.`,
      ].join('\n'),
    );
    return 0;
  } finally {
    tree.remove();
  }
}

function requireBisectable({ file, steps, target, serve }: Scenario): void {
  const sentence = steps.find(({ step }) => step.kind === 'sentence');
  if (sentence) {
    const cause = `${file}:${sentence.line}: A model may follow a sentence differently at each commit.`;
    throw new ArgusError('unsupported', cause, 'Write plain steps.');
  }
  const isServed = 'url' in target && !/^\.\.?\/|^[^:]*\.html?$/.test(target.url);
  if (isServed && !serve) {
    const cause = `${file} has no \`serve\`, so every commit would be tested against the same server.`;
    throw new ArgusError(
      'invalid_argument',
      cause,
      'Add serve: {command, url}, which starts the server from the checkout.',
    );
  }
}

async function requireNoServer({ serve }: Scenario): Promise<void> {
  if (!serve || !(await isListening(expand(serve.url)))) return;
  const cause = `A server is already answering at ${serve.url}, and it does not run the commit under test.`;
  throw new ArgusError('not_actionable', cause, 'Stop it, or give the scenario another port.');
}

async function testCheckout(
  folder: string,
  scenario: Scenario,
  settings: AppSettings,
  { build, relaunch }: BisectOptions,
  signal: AbortSignal,
): Promise<Tested> {
  if (!existsSync(folder)) return { mark: 'skip', why: 'The working folder does not exist there.' };
  process.chdir(folder);
  process.env.PWD = folder;
  const failure = build && (await whyNotBuilt(build, settings, signal));
  if (failure) return { mark: 'skip', why: failure };
  const servers = new Servers();
  const fixed = { update: false, forceQuit: false, keepFailed: false, needsScreenshot: true, onStep() {} };
  const model = (): Promise<never> => Promise.reject(new Error('a sentence was refused before'));
  const result = await play(scenario, { ...fixed, settings, signal, relaunch, servers, model }).finally(() =>
    servers.stopAll(),
  );
  signal.throwIfAborted();
  const { outcome, code, message = '' } = result;
  if (STOPS.includes(code)) throw new ArgusError(code as ErrorCode, message, '');
  const mark = outcome === 'passed' ? 'good' : outcome === 'failed' ? 'bad' : 'skip';
  return { mark, result, why: outcome === 'passed' ? '' : causeOf(result) };
}

async function whyNotBuilt(line: string, { abortFile }: AppSettings, signal: AbortSignal): Promise<string | undefined> {
  const command = new ShellCommand(line);
  try {
    await Deadline.within(2 * BUILD_TIMEOUT_MS, (deadline) =>
      new PanicStop(abortFile).guard(deadline, () =>
        deadline.waitUpTo(BUILD_TIMEOUT_MS, unlessAborted(signal, command.ended)),
      ),
    );
    const { isSuccess, words = 'did not end within an hour' } = command.ending ?? {};
    return isSuccess ? undefined : `The build ${words}. ${command.printed}`;
  } finally {
    await command.stop();
  }
}
