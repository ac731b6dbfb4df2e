// One app, driven for a command through the same pipeline as an agent's calls.
import { type Action, definitionOf } from '../actions/index.js';
import { capabilitiesOf, type Target } from '../drivers/factory.js';
import type { Session } from '../session/session.js';
import { Workspace, type WorkspaceSettings } from '../session/workspace.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError, type ErrorCode, toArgusError } from '../system/errors.js';
import { writeTest } from '../tools/export.js';
import { findingOf } from '../tools/findings.js';
import { Pipeline, type PipelineSettings } from '../tools/pipeline.js';
import { startSession } from '../tools/sessions.js';
import { reachOf, TARGET_TIMEOUT_MS } from '../tools/steps/action-call.js';
import { type Answer, type Context, type InternalOptions, internalTool, type Tool } from '../tools/tool.js';
import { actionView } from '../tools/views.js';
import type { Snapshot } from '../tree/element.js';

export type AppSettings = WorkspaceSettings & PipelineSettings;
export type Reply = { text: string; data: Record<string, unknown> };

const START_TIMEOUT_S = 90;

export class ScenarioApp {
  readonly workspace: Workspace;
  private readonly pipeline: Pipeline;

  constructor(
    settings: AppSettings,
    readonly signal: AbortSignal,
  ) {
    // Whoever runs a scenario has approved the files of its project.
    const fileRoots = [...settings.fileRoots, process.cwd()];
    const own: AppSettings = { ...settings, profile: 'full', responseMode: 'compatible', fileRoots };
    this.workspace = new Workspace(own);
    this.pipeline = new Pipeline(this.workspace, own);
  }

  get session(): Session {
    return this.workspace.session as Session;
  }

  /** What comes back is redacted, and so is a failure, which is thrown. */
  async call(tool: Tool, args: object = {}): Promise<Reply> {
    const { text, envelope } = await this.pipeline.call(tool, args, { signal: this.signal });
    const { data = {}, error_code, recovery = [] } = envelope ?? {};
    if (error_code) throw new ArgusError(error_code as ErrorCode, String(data.message), recovery.join(' '), data);
    return { text, data };
  }

  /** Work that no tool offers, under the same guards and in the same ledger. */
  perform(
    name: string,
    options: InternalOptions,
    handler: (context: Context<'session'>) => Promise<Answer>,
  ): Promise<Reply> {
    return this.call(internalTool(name, options, handler));
  }

  /** The same for work whose result stays in this process, and so needs no redacting. */
  async runInternal<T>(name: string, options: InternalOptions, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    let result: T | undefined;
    await this.perform(name, options, async ({ deadline }) => {
      result = await work(deadline);
      return { message: name, data: {} };
    });
    return result as T;
  }

  async start(target: Target, mayRelaunch: boolean): Promise<void> {
    const { drivers } = this.workspace;
    await drivers.prepare(target);
    const timeoutS = capabilitiesOf(target).process ? START_TIMEOUT_S * drivers.desktop.slowdown : undefined;
    const brief = { goals: [], constraints: [], time_budget_minutes: 0 };
    await this.runInternal('start', { reach: 'start', timeoutS }, (deadline) =>
      startSession(this.workspace, drivers.open(target, mayRelaunch, deadline), brief, deadline),
    );
  }

  observe(): Promise<Snapshot> {
    return this.runInternal('observe', { reach: 'look' }, (deadline) => this.session.runner.observe(deadline));
  }

  /** The target gets some seconds to appear, unless `atOnce`. With `guesses`, part of a command's label acts. */
  act(given: Action, { atOnce = false, guesses = false } = {}): Promise<Reply> {
    const action = { ...given, ...definitionOf(given).withAbsolutePaths?.(given), ...(guesses && { guesses }) };
    const reach = reachOf(action);
    const timeoutS = reach === 'input' ? undefined : START_TIMEOUT_S + (action.kind === 'wait' ? action.seconds : 0);
    return this.perform(action.kind, { reach, timeoutS }, async ({ session, step, deadline }) => {
      const result = await session.perform(action, step, deadline, atOnce ? 0 : TARGET_TIMEOUT_MS);
      return reach === 'input' ? actionView(result, step) : { message: `${result.summary}.`, data: {} };
    });
  }

  /** Writes a verified finding as a scenario, with these `before` and `serve`. Returns a line for the user. */
  async exportScenario(id: string, commands?: object): Promise<string[]> {
    const finding = findingOf(this.session.run, id);
    if (finding.verdict !== 'verified') return [];
    return writeTest(this, finding, 'scenario', commands).then(
      ({ path }) => [`Test: ${path}`],
      (error: unknown) => [toArgusError(error).message],
    );
  }

  /** A private desktop ends with its apps. On the host, the app is asked to quit. Returns notes for the user. */
  async close({ keepDisk = false } = {}): Promise<string[]> {
    const { workspace } = this;
    const quit = workspace.session?.driver.quit?.bind(workspace.session.driver);
    const notes: string[] = [];
    try {
      if (quit && workspace.settings.desktop === 'host')
        await this.runInternal('quit', { reach: 'look', timeoutS: START_TIMEOUT_S }, quit).catch((error: ArgusError) =>
          notes.push(`The app was left running. ${error.message.split('\n')[0]}`),
        );
      notes.push(...(await workspace.collect({ keepDisk })));
      await workspace.session?.pendingScreenshot;
      workspace.session?.run.claim(new Date());
    } finally {
      await workspace.close();
    }
    return notes;
  }
}
