// `argus roam`: short walks from a fresh start, so that whatever one finds is quick to replay.

import { type Action, describeAction } from '../../actions/index.js';
import { parseChord } from '../../actions/shared/chords.js';
import type { LoggedError } from '../../drivers/driver.js';
import type { Target } from '../../drivers/factory.js';
import type { Verdict } from '../../ledger/receipts.js';
import { FRESH_START } from '../../ledger/records.js';
import { title } from '../../locator/describe.js';
import { writeReports } from '../../reports/write.js';
import { wasRefused } from '../../runner/runner.js';
import { ArgusError, hasCode, messageOf } from '../../system/errors.js';
import { print } from '../../system/print.js';
import { findingLines, findingOf, recordBug } from '../../tools/findings.js';
import type { Snapshot } from '../../tree/element.js';
import { isListed } from '../../tree/listed.js';
import { clip, plural } from '../../tree/text.js';
import { type AppSettings, ScenarioApp } from '../app.js';
import type { Model } from '../model/model.js';
import { Explorer } from './explorer.js';
import { fromFailure, fromLayout, fromLog, fromModel, fromText, type Suspicion } from './suspicions.js';

const MAX_WALK_STEPS = 12;
const RECEIPT_TIMEOUT_S = 180;
const RECOVERABLE = [
  'not_actionable',
  'outcome_unknown',
  'timeout',
  'navigation_failed',
  'invalid_argument',
  'unsupported',
] as const;
const ESCAPE: Action = { kind: 'keys', chords: [parseChord('esc')] };

export interface RoamOptions {
  minutes: number;
  seed: number;
  maxActions?: number;
  maxFindings?: number;
  relaunch: boolean;
  keepFailed: boolean;
  model?: Model;
}

/** Returns the exit code. */
export async function roam(
  target: Target,
  settings: AppSettings,
  options: RoamOptions,
  signal: AbortSignal,
): Promise<number> {
  const app = new ScenarioApp({ ...settings, sessionTimeoutS: Number.POSITIVE_INFINITY }, signal);
  // Everything on a private desktop is this command's own.
  app.workspace.drivers.apps.mayKill = settings.desktop !== 'host';
  let isClean = false;
  try {
    await app.start(target, options.relaunch);
    const roamer = new Roamer(app, options);
    print(`Roaming for up to ${options.minutes} min with seed ${options.seed}. To stop: touch ${settings.abortFile}`);
    const failure = await roamer.roam().then(
      () => undefined,
      (error: unknown) => error as ArgusError,
    );
    const { paths } = await writeReports(app.session.run, settings, { ending: true });
    const { verdicts, explorer, actions } = roamer;
    const reproduced = verdicts.filter((verdict) => verdict === 'verified' || verdict === 'intermittent').length;
    isClean = reproduced === 0 && !failure;
    if (failure) print(`Stopped early: ${failure.message}`);
    print(
      `Report: ${paths.html}\n${plural(actions, 'action')} on ${explorer.triedCount} of ${plural(explorer.seen.size, 'control')}. ${plural(verdicts.length, 'finding')}, ${reproduced} reproduced.`,
    );
    if (reproduced > 0 || failure) return reproduced > 0 ? 1 : 2;
    return verdicts.some((verdict) => verdict !== 'not_reproduced') || actions === 0 ? 3 : 0;
  } finally {
    for (const note of await app.close({ keepDisk: options.keepFailed && !isClean })) print(note);
  }
}

class Roamer {
  readonly explorer: Explorer;
  readonly verdicts: Verdict[] = [];
  actions = 0;
  private readonly end: number;
  private readonly home: string;
  /** Each restart costs nobody's work. On the host, one would meet "Save changes?". */
  private readonly mayRestart: boolean;
  private readonly clearsHome: boolean;
  /** Symptoms that were recorded, and errors and views that were judged. */
  private readonly known = new Set<string | LoggedError>();
  private model: Model | undefined;

  constructor(
    private readonly app: ScenarioApp,
    private readonly options: RoamOptions,
  ) {
    this.explorer = new Explorer(options.seed);
    this.end = performance.now() + options.minutes * 60_000;
    const { url, supports } = app.session.driver;
    this.home = url;
    this.clearsHome = !!supports.display && app.workspace.drivers.apps.mayKill;
    this.mayRestart = !supports.display || this.clearsHome;
    this.model = options.model;
  }

  private get isOver(): boolean {
    const { maxActions = Infinity, maxFindings = Infinity } = this.options;
    return performance.now() > this.end || this.actions >= maxActions || this.verdicts.length >= maxFindings;
  }

  async roam(): Promise<void> {
    for (let before = -1; !this.isOver && this.actions > before; ) {
      if (before >= 0) await this.restart();
      before = this.actions;
      await this.walk();
    }
  }

  private async restart(): Promise<void> {
    const { driver } = this.app.session;
    const options = { reach: 'lifecycle', isSetup: true, timeoutS: RECEIPT_TIMEOUT_S } as const;
    await this.app.runInternal(FRESH_START, options, async (deadline) => {
      const restart = (): Promise<void> => driver.restart(deadline, { url: this.home });
      const starts = this.clearsHome ? await driver.freshStarts?.({ clearStorage: true }, deadline) : undefined;
      await (starts?.run(deadline, restart) ?? restart());
    });
    this.explorer.forgetLast();
  }

  private readonly describe = (action: Action | undefined): string =>
    action ? describeAction(action, this.app.session.driver.supports) : 'start';

  /** Ends at a finding or a dead end, and at its length if the app may be restarted. */
  private async walk(): Promise<void> {
    const { app } = this;

    const taken: Action[] = [];
    let before: Snapshot | undefined;
    while (true) {
      const last = taken.at(-1);
      try {
        const now = await app.observe();
        if (now.url && new URL(now.url).origin !== new URL(this.home).origin) return;
        const suspicions = await this.suspect(before, now, this.describe(last));
        // What shows from the start does not end a walk, or there would be none.
        if ((await this.record(suspicions, taken)) && last) return;
        if (this.isOver || (taken.length >= MAX_WALK_STEPS && this.mayRestart)) return;
        const action = this.explorer.next(now) ?? (now.url || last === ESCAPE || !last ? undefined : ESCAPE);
        if (!action) return;
        before = now;
        this.actions++;
        taken.push(action);
        await app.act(action, { atOnce: true });
        print(`  ${this.describe(action)}`);
      } catch (error) {
        if (wasRefused(error)) taken.pop();
        else if (hasCode(error, 'app_exited', 'app_not_responding'))
          return void (await this.record(fromFailure(error, this.describe(taken.at(-1))), taken));
        else if (!hasCode(error, ...RECOVERABLE)) throw error;
        else if (this.mayRestart) return;
      }
    }
  }

  private async suspect(before: Snapshot | undefined, now: Snapshot, after: string): Promise<Suspicion[]> {
    const isNew = (thing: string | LoggedError): boolean => !this.known.has(thing) && !!this.known.add(thing);
    const errors = this.app.session.driver.logs?.().errors.filter(isNew) ?? [];
    const found = [
      ...errors.flatMap((error) => fromLog(error, now.url)),
      ...fromText(before, now),
      ...(await fromLayout(this.app, isNew)),
    ];
    if (!this.model || found.length > 0 || !isNew(now.elements.filter(isListed).map(title).join())) return found;
    return fromModel(this.model, this.app, after).catch((error: unknown) => {
      if (error instanceof ArgusError && !hasCode(error, 'budget_exhausted', 'model_unavailable')) throw error;
      print(`Going on without the model. ${messageOf(error)}`);
      this.model = undefined;
      return [];
    });
  }

  /** Whether any was new. */
  private async record(suspicions: Suspicion[], taken: Action[]): Promise<boolean> {
    const fresh = suspicions.filter(({ title: reported }) => !this.known.has(reported) && this.known.add(reported));

    for (const { title: reported, severity, type, description, verify } of fresh) {
      const replay = taken.length > 0;
      const { data } = await this.app.call(
        { ...recordBug, timeoutS: RECEIPT_TIMEOUT_S },
        {
          title: clip(reported, 300),
          severity,
          evidence: { bug_type: type, description, steps: taken.map(this.describe) },
          verify: {
            ...verify,
            ...(!replay && !!verify.should && { steps: [] }),
            replay,
            minimize: replay && !verify.hang && this.mayRestart,
            clear_storage: this.clearsHome,
          },
        },
      );
      if (!data.duplicate_of) this.verdicts.push(data.verdict as Verdict);
      const finding = findingOf(this.app.session.run, String(data.finding_id));
      print(findingLines(finding, data.duplicate_of ? '' : 'Recorded ').join('\n'));
      if (!data.duplicate_of) for (const line of await this.app.exportScenario(finding.id)) print(line);
    }
    return fresh.length > 0;
  }
}
