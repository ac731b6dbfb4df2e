// `argus roam`: short walks from a fresh start, so that whatever one finds is quick to replay.

import type { Move } from '../../actions/index.js';
import { parseChord } from '../../actions/shared/chords.js';
import { ScreenStage } from '../../drivers/desktop/stage.js';
import { WebDriver } from '../../drivers/web/driver.js';
import type { LoggedError } from '../../drivers/web/logs/errors.js';
import type { Verdict } from '../../ledger/receipts.js';
import { title } from '../../locator/describe.js';
import { writeReports } from '../../reports/write.js';
import { ArgusError, hasCode, messageOf } from '../../system/errors.js';
import { print } from '../../system/print.js';
import { recordBug } from '../../tools/findings.js';
import type { Snapshot } from '../../tree/element.js';
import { isListed } from '../../tree/listed.js';
import { clip, plural } from '../../tree/text.js';
import { inWords } from '../../verify/step-words.js';
import { type AppSettings, ScenarioApp, wasRefused } from '../app.js';
import type { Target } from '../format/scenario.js';
import type { Model } from '../model/model.js';
import { Explorer } from './explorer.js';
import { fromFailure, fromLead, fromModel, fromText, type Suspicion } from './suspicions.js';

const MAX_WALK_STEPS = 12;
const RECEIPT_TIMEOUT_S = 180;
const ESCAPE: Move = { kind: 'keys', chords: [parseChord('esc')] };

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
  app.workspace.apps.mayKill = settings.desktop !== 'host';
  let isClean = false;
  try {
    await app.start(target, options.relaunch);
    const roamer = new Roamer(app, options);
    print(`Roaming for up to ${options.minutes} min with seed ${options.seed}. To stop: touch ${settings.abortFile}`);
    const failure = await roamer.roam().then(
      () => undefined,
      (error: unknown) => error as ArgusError,
    );
    const { paths } = await writeReports(app.session.run, { isPortable: settings.portableReport, ending: true });
    const { verdicts, explorer, actions } = roamer;
    const reproduced = verdicts.filter((verdict) => verdict === 'verified' || verdict === 'intermittent').length;
    isClean = reproduced === 0 && !failure;
    if (failure) print(`Stopped early: ${failure.message}`);
    print(
      `Report: ${paths.html}\n${plural(actions, 'action')} on ${explorer.triedCount} of ${plural(explorer.seen.size, 'control')}. ${plural(verdicts.length, 'finding')}, ${reproduced} reproduced.`,
    );
    return reproduced > 0
      ? 1
      : failure
        ? 2
        : verdicts.some((verdict) => verdict !== 'not_reproduced') || actions === 0
          ? 3
          : 0;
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
  /** Symptoms that were recorded, leads and views that were judged. */
  private readonly known = new Set<string | LoggedError>();
  private model: Model | undefined;

  constructor(
    private readonly app: ScenarioApp,
    private readonly options: RoamOptions,
  ) {
    this.explorer = new Explorer(options.seed);
    this.end = performance.now() + options.minutes * 60_000;
    this.home = app.session.surface.subject.url;
    this.model = options.model;
  }

  private get isOver(): boolean {
    const { maxActions = Infinity, maxFindings = Infinity } = this.options;
    return performance.now() > this.end || this.actions >= maxActions || this.verdicts.length >= maxFindings;
  }

  async roam(): Promise<void> {
    for (let before = -1; !this.isOver && this.actions > before; ) {
      if (before >= 0) await this.startAfresh();
      before = this.actions;
      await this.walk();
    }
  }

  private async startAfresh(): Promise<void> {
    const { stage, workspace } = this.app;
    await this.app.perform(
      'fresh_start',
      { reach: 'lifecycle', isSetup: true, timeoutS: RECEIPT_TIMEOUT_S },
      async ({ deadline }) => {
        if (stage instanceof ScreenStage && workspace.apps.mayKill)
          stage.whileDown = () => workspace.desktop.clearHome();
        await stage.restart(deadline, stage instanceof ScreenStage ? undefined : { url: this.home });
        return { message: 'Started it afresh.', data: {} };
      },
    );
    this.explorer.forgetLast();
  }

  /** Ends at a finding, a dead end or its length. On the host it goes on, as a restart would meet "Save changes?". */
  private async walk(): Promise<void> {
    const { app } = this;
    const isEndless = app.session.surface.kind === 'screen' && !app.workspace.apps.mayKill;
    const taken: Move[] = [];
    let before: Snapshot | undefined;
    while (true) {
      const last = taken.at(-1);
      try {
        const now = await app.observe();
        if (now.url && new URL(now.url).origin !== new URL(this.home).origin) return;
        const suspicions = await this.suspect(before, now, last ? inWords(last) : 'start');
        // What shows from the start does not end a walk, or there would be none.
        if ((await this.record(suspicions, taken)) && last) return;
        if (this.isOver || (taken.length >= MAX_WALK_STEPS && !isEndless)) return;
        const move = this.explorer.next(now) ?? (now.url || last === ESCAPE || !last ? undefined : ESCAPE);
        if (!move) return;
        before = now;
        this.actions++;
        taken.push(move);
        await app.act(move, { atOnce: true });
        print(`  ${inWords(move)}`);
      } catch (error) {
        if (wasRefused(error)) taken.pop();
        else if (hasCode(error, 'app_exited', 'app_not_responding'))
          return void (await this.record(
            fromFailure(error, taken.length > 0 ? inWords(taken.at(-1) as Move) : 'start'),
            taken,
          ));
        else if (
          !hasCode(
            error,
            'not_actionable',
            'outcome_unknown',
            'timeout',
            'navigation_failed',
            'invalid_argument',
            'unsupported',
          )
        )
          throw error;
        else if (!isEndless) return;
      }
    }
  }

  private async suspect(before: Snapshot | undefined, now: Snapshot, after: string): Promise<Suspicion[]> {
    const { surface } = this.app.session;
    const isNew = (thing: string | LoggedError): boolean => !this.known.has(thing) && !!this.known.add(thing);
    const errors = surface instanceof WebDriver ? surface.browsing.errors.log.entries.filter(isNew) : [];
    const found = [...errors.flatMap((lead) => fromLead(lead, now.url)), ...fromText(before, now)];
    if (!this.model || found.length > 0 || !isNew(now.elements.filter(isListed).map(title).join())) return found;
    return fromModel(this.model, this.app, after).catch((error: unknown) => {
      if (error instanceof ArgusError && !hasCode(error, 'budget_exhausted', 'model_unavailable')) throw error;
      print(`Going on without the model. ${messageOf(error)}`);
      this.model = undefined;
      return [];
    });
  }

  /** Whether any was new. */
  private async record(suspicions: Suspicion[], taken: Move[]): Promise<boolean> {
    const { workspace, session } = this.app;
    const fresh = suspicions.filter(({ title: said }) => !this.known.has(said) && this.known.add(said));
    const isOwnDesktop = session.surface.kind === 'screen' && workspace.apps.mayKill;
    for (const { title: said, severity, type, description, verify } of fresh) {
      const replay = taken.length > 0;
      const { text, data } = await this.app.call(
        { ...recordBug, timeoutS: RECEIPT_TIMEOUT_S },
        {
          title: clip(said, 300),
          severity,
          evidence: { bug_type: type, description, steps: taken.map(inWords) },
          verify: {
            ...verify,
            replay,
            minimize: replay && !verify.hang && (isOwnDesktop || session.surface.kind === 'web'),
            clear_storage: isOwnDesktop,
          },
        },
      );
      if (!data.duplicate_of) this.verdicts.push(data.verdict as Verdict);
      print(
        text
          .split('\n')
          .filter((line) => /^(?:Recorded|Receipt|Fewest)/.test(line))
          .join('\n'),
      );
    }
    return fresh.length > 0;
  }
}
