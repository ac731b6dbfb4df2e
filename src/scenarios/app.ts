// One app, driven for a command through the same pipeline as an agent's calls.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import type { Move } from '../actions/index.js';
import type { DesktopDriver } from '../drivers/desktop/driver.js';
import { ScreenStage } from '../drivers/desktop/stage.js';
import type { Stage } from '../drivers/stage.js';
import { TerminalDriver } from '../drivers/terminal/driver.js';
import { terminalStage } from '../drivers/terminal/stage.js';
import { addressOf } from '../drivers/web/access.js';
import type { WebDriver } from '../drivers/web/driver.js';
import { WebStage } from '../drivers/web/stage.js';
import type { Session } from '../session/session.js';
import { Workspace, type WorkspaceSettings } from '../session/workspace.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError, type ErrorCode, hasCode } from '../system/errors.js';
import { Pipeline, type PipelineSettings } from '../tools/pipeline.js';
import { type Answer, type Context, defineTool, type Tool } from '../tools/tool.js';
import { performed } from '../tools/views.js';
import type { Snapshot } from '../tree/element.js';
import type { Target } from './format/scenario.js';

export type AppSettings = WorkspaceSettings & PipelineSettings;
export type Told = { text: string; data: Record<string, unknown> };
type Traits = Pick<Tool, 'reach' | 'timeoutS' | 'isSetup'>;

const START_TIMEOUT_S = 90;
const LATE_TARGET_MS = 5000;

export class ScenarioApp {
  readonly workspace: Workspace;
  /** What has been done, oldest first. */
  readonly moves: Move[] = [];
  private readonly pipeline: Pipeline;
  private current: Stage | undefined;

  constructor(
    settings: AppSettings,
    readonly signal: AbortSignal,
  ) {
    // Whoever runs a scenario has approved the files of its project.
    const own = {
      ...settings,
      profile: 'full',
      responseMode: 'compatible',
      fileRoots: [...settings.fileRoots, process.cwd()],
    } satisfies AppSettings;
    this.workspace = new Workspace(own);
    this.pipeline = new Pipeline(this.workspace, own);
  }

  get session(): Session {
    return this.workspace.session as Session;
  }

  get stage(): Stage {
    return this.current as Stage;
  }

  /** What comes back is redacted, and so is a failure, which is thrown. */
  async call(tool: string | Tool, args: object = {}): Promise<Told> {
    const { text, envelope } = await this.pipeline.call(tool, args, { signal: this.signal });
    const { data = {}, error_code, recovery = [] } = envelope ?? {};
    if (error_code) throw new ArgusError(error_code as ErrorCode, String(data.message), recovery.join(' '), data);
    return { text, data };
  }

  /** Work that no tool offers, under the same guards and in the same ledger. */
  perform(name: string, traits: Traits, handler: (context: Context<'session'>) => Promise<Answer>): Promise<Told> {
    const about = { name, title: name, description: name, profiles: [], effect: 'destructive', world: 'open' } as const;
    const needs = (traits.reach === 'start' ? 'nothing' : 'session') as 'session';
    return this.call(
      defineTool({ ...about, ...traits, needs, input: z.object({}), handler: (_, context) => handler(context) }),
    );
  }

  /** The same for work whose result stays in this process, and so needs no redacting. */
  async obtain<T>(name: string, traits: Traits, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    let result: T | undefined;
    await this.perform(name, traits, async ({ deadline }) => {
      result = await work(deadline);
      return { message: name, data: {} };
    });
    return result as T;
  }

  async start(target: Target, mayRelaunch: boolean): Promise<void> {
    const { workspace } = this;
    const starting = { reach: 'start', timeoutS: START_TIMEOUT_S } as const;
    if (target.platform === 'web') {
      const url =
        /^\.\.?\/|^[^:]*\.html?$/.test(target.url) && existsSync(target.url)
          ? pathToFileURL(target.url).href
          : target.url;
      await this.call('start_session', {
        url,
        viewport_width: target.width,
        viewport_height: target.height,
        include_observation: false,
      });
      this.current = new WebStage(this.session.surface as WebDriver);
      this.noteAddress(addressOf(url, undefined, workspace.settings));
    } else if (target.platform === 'screen') {
      await workspace.desktop.prepare();
      const { app } = await this.obtain('launch', starting, async (deadline) => {
        await workspace.desktop.requireUsable(deadline);
        return ScreenStage.launch(workspace.apps, { target: target.app, args: target.args }, mayRelaunch, deadline);
      });
      await this.call('start_screen_session', { target_app: String(app.pid) });
      this.current = new ScreenStage(workspace.apps, this.session.surface as DesktopDriver);
    } else {
      if (workspace.desktop.name === 'vm' || workspace.desktop.name === 'remote')
        throw new ArgusError(
          'unsupported',
          'A command would run on this machine, and not where the desktop is.',
          'Run this scenario without --desktop vm and --helper-command.',
        );
      const surface = new TerminalDriver(target, workspace.vault.redact);
      await this.obtain('start_terminal_session', starting, async (deadline) => {
        await workspace.replaceSession(
          await workspace.createSession(surface, { goals: [], constraints: [], time_budget_minutes: 0 }),
        );
        await surface.start(deadline);
      });
      this.current = terminalStage(surface);
    }
  }

  observe(): Promise<Snapshot> {
    return this.obtain('observe', { reach: 'look' }, (deadline) => this.session.surface.observe(deadline));
  }

  /** A page is waited for by its own surface. A desktop app's control gets the same patience here, unless `atOnce`. */
  async act(given: Move, { atOnce = false } = {}): Promise<Told> {
    const move = withWholePaths(given);
    const { surface } = this.session;
    const address =
      move.kind === 'navigate' ? addressOf(move.url, surface.subject.url, this.workspace.settings) : undefined;
    if (move.kind === 'relaunch') {
      const told = await this.perform(
        'relaunch',
        { reach: 'lifecycle', timeoutS: START_TIMEOUT_S },
        async ({ deadline, step }) => {
          step.action = move;
          await this.stage.act(move, deadline);
          await surface.observe(deadline);
          return { message: 'Started it afresh.', data: {} };
        },
      );
      this.moves.push(move);
      return told;
    }
    const end = performance.now() + (surface.kind === 'screen' && !atOnce ? LATE_TARGET_MS : 0);
    const told = await this.perform(move.kind, { reach: 'input' }, async (context) => {
      for (;;) {
        try {
          return await performed(move, context);
        } catch (error) {
          if (!wasRefused(error) || error.code === 'ambiguous' || performance.now() > end) throw error;
          await context.deadline.sleep(200);
        }
      }
    });
    this.moves.push(move);
    this.noteAddress(address);
    return told;
  }

  /** A private desktop takes its apps with it. On the host, the app is asked to quit. Returns what to tell. */
  async close({ keepDisk = false } = {}): Promise<string[]> {
    const { workspace, current } = this;
    const left: string[] = [];
    try {
      if (current instanceof ScreenStage && workspace.desktop.kind === 'host')
        await this.obtain('quit', { reach: 'look', timeoutS: START_TIMEOUT_S }, (deadline) =>
          current.quit(deadline),
        ).catch((error: ArgusError) => left.push(`The app was left running. ${error.message.split('\n')[0]}`));
      left.push(...(await workspace.collect({ keepDisk })));
      await workspace.session?.pendingScreenshot;
      workspace.session?.run.claim(new Date());
    } finally {
      await workspace.close();
    }
    return left;
  }

  private noteAddress(address: string | undefined): void {
    if (this.current instanceof WebStage) this.current.asked = address;
  }
}

/** The interface had no such target, and nothing reached the app. */
export const wasRefused = (error: unknown): error is ArgusError =>
  hasCode(error, 'no_match', 'ambiguous', 'not_actionable') && !error.data.delivered;

function withWholePaths(move: Move): Move {
  if (move.kind === 'upload') return { ...move, paths: move.paths.map((path) => resolve(path)) };
  return move.kind === 'drop' ? { ...move, path: resolve(move.path) } : move;
}
