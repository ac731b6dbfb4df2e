import type { Step } from '../ledger/records.js';
import type { Run } from '../ledger/run.js';
import { maskedArguments } from '../runner/typed-texts.js';
import { Queue } from '../session/queue.js';
import { type Session, usesBudget } from '../session/session.js';
import type { Workspace } from '../session/workspace.js';
import { closest } from '../steps/parse.js';
import { Deadline } from '../system/deadline.js';
import { ArgusError, type ErrorCode, toArgusError } from '../system/errors.js';
import { clip, quote } from '../tree/text.js';
import { parseArguments } from './arguments.js';
import { toolsOf } from './catalog.js';
import { Compactor } from './compact.js';
import { hasDesktopTools, hasWebTools, type Profile } from './profiles.js';
import { refusedStep } from './refused-step.js';
import { type Envelope, type Failure, type ResponseMode, render, type ToolResult } from './result.js';
import { report } from './sessions.js';
import type { Answer, Context, Tool } from './tool.js';

export interface PipelineSettings {
  profile: Profile;
  responseMode: ResponseMode;
  callTimeoutS: number;
  webCallTimeoutS: number;
  queueTimeoutS: number;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** Called as each phase begins. The names are fixed, and never hold anything from the app. */
  onStage?: (stage: string) => void;
}

/** Is notified of every call, without its arguments or its result. */
export interface Watcher {
  began(tool: string): {
    entered(stage: string): void;
    ended(code: ErrorCode | undefined, session: Envelope['session_state']): void;
  };
}

interface Call {
  tool: Tool;
  args: Record<string, unknown>;
  signal: AbortSignal;
  enter: (stage: string) => void;
  receivedAt: number;
  /** What is left of the call that this one is inside. */
  remainingMs?: number;
  typedSecret?: boolean;
  isRecorded?: boolean;
}

// Two fresh starts take long, and many clients give up at 60 s.
const RESTART_TIMEOUT_S = 50;
// A call that has waited for longer than a client does still gets this much.
const MIN_TIMEOUT_MS = 5000;
const MAX_RESULT_KEPT_LENGTH = 10_000;

const cancelled = (): ArgusError => new ArgusError('cancelled', 'The call was cancelled.', 'Observe before you go on.');

/** Dialogs, new tabs and errors are reported with whichever result comes next. */
function withEvents(outcome: Answer | Failure, events: string[]): Answer | Failure {
  return events.length > 0 ? { ...outcome, message: [outcome.message, ...events].filter(Boolean).join('\n') } : outcome;
}

/** The pipeline for every caller: validate, queue, guard, record, run, record, redact, render. */
export class Pipeline {
  readonly tools: Tool[];
  private readonly queue: Queue;
  private readonly compactor = new Compactor();
  private readonly running = new Set<AbortController>();

  constructor(
    readonly workspace: Workspace,
    private readonly settings: PipelineSettings,
    private readonly watcher?: Watcher,
  ) {
    this.tools = toolsOf(settings.profile);
    this.queue = new Queue(settings.queueTimeoutS * 1000);
  }

  /** By name for a tool of the profile. Scenarios bring tools of their own. */
  async call(asked: string | Tool, given: unknown, { signal, onStage }: CallOptions = {}): Promise<ToolResult> {
    const name = typeof asked === 'string' ? asked : asked.name;
    // A name that is no tool's is the caller's own text.
    const watched = this.watcher?.began(this.tools.some((tool) => tool.name === name) ? name : 'unknown');
    const stages: string[] = [];
    const enter = (stage: string): void => {
      stages.push(stage);
      onStage?.(stage);
      watched?.entered(stage);
    };
    const controller = new AbortController();
    if (signal?.aborted) controller.abort(cancelled());
    const cancel = (): void => controller.abort(cancelled());
    signal?.addEventListener('abort', cancel);
    this.running.add(controller);
    const runBefore = this.workspace.session?.run.id;
    let outcome: Answer | Failure;
    let call: Call | undefined;
    try {
      const tool = typeof asked === 'string' ? this.find(name) : asked;
      const own: Call = {
        tool,
        args: parseArguments(tool, given),
        signal: controller.signal,
        enter,
        receivedAt: performance.now(),
      };
      call = own;
      enter('queued');
      outcome = await (tool.reach === 'status' ? this.record(own) : this.queue.run(own.signal, () => this.record(own)));
    } catch (error) {
      const { code, message, next, data } = toArgusError(error);
      outcome = { code, message, next, data };
      if (typeof asked === 'string' && !call?.isRecorded) this.recordRefusal(name, given, outcome);
    } finally {
      this.running.delete(controller);
      signal?.removeEventListener('abort', cancel);
    }
    const { session, vault } = this.workspace;
    outcome = withEvents(outcome, stages.includes('running') ? this.workspace.takeEvents() : []);
    const { responseMode } = this.settings;
    const { image, code, observe, ...reply } = outcome as Partial<Answer & Failure>;
    const isCompact = responseMode === 'compact' || responseMode === 'delta';
    if (isCompact && observe) reply.data = { ...reply.data, observation: observe() };
    const redacted = { ...vault.redact(reply), ...(code ? { code } : { image }) } as Answer | Failure;
    const session_state = session ? (session.isExpired ? 'expired' : 'active') : 'idle';
    watched?.ended(code, session_state);
    const circumstances = {
      operation: clip(name, 100),
      session_state,
      run_id: session?.run.id ?? runBefore ?? null,
      stages,
    } as const;
    const result = render(redacted, circumstances, responseMode);
    const how = { isRefresh: !observe, withDeltas: responseMode === 'delta' };
    const typedSecret = call && !call.tool.secrets && !call.tool.withSteps ? undefined : !!call?.typedSecret;
    return { ...(isCompact ? this.compactor.shrink(result, how) : result), typedSecret };
  }

  /** Cancels running calls and closes everything. Returns the report of a session that was left open. */
  async close(): Promise<string | undefined> {
    for (const controller of this.running) controller.abort(cancelled());
    await this.queue.drained();
    try {
      return (await report(this.workspace, { ending: false }))?.paths.html;
    } finally {
      await this.workspace.close();
    }
  }

  private find(name: string): Tool {
    const tool = this.tools.find((candidate) => candidate.name === name);
    if (tool) return tool;
    const home = this.missingProfileFor(name);
    const meant = closest(
      clip(name, 100),
      this.tools.map((one) => one.name),
    );
    throw new ArgusError(
      'invalid_argument',
      `There is no tool ${quote(clip(name, 100))} in the ${this.settings.profile} profile.`,
      home
        ? `A person can start the server with --tool-profile ${home}.`
        : `${meant ? `Did you mean ${meant}? ` : ''}Use one from the list of tools.`,
    );
  }

  private readonly missingProfileFor = (name: string): Profile | undefined => {
    const tool = toolsOf('full').find((candidate) => candidate.name === name);
    if (!tool || this.tools.includes(tool)) return undefined;
    const { profile } = this.settings;
    // A smaller one would take away the desktop or the web.
    return hasWebTools(profile) && hasDesktopTools(profile) ? 'full' : tool.profiles[0];
  };

  /** It waits its turn, as the number of a running call must stay the newest. The reply does not wait for that. */
  private recordRefusal(name: string, given: unknown, failure: Failure): void {
    const { session } = this.workspace;
    const step = refusedStep(name, given, failure);
    if (session) this.queue.append(() => this.workspace.session === session && session.run.put('step', step));
  }

  private readonly callInside = (tool: Tool, { signal, remainingMs }: Deadline): Promise<Answer> =>
    this.record({ tool, args: {}, signal, enter() {}, receivedAt: performance.now(), remainingMs });

  /** The intent is stored before anything happens, and the outcome whatever happens. */
  private async record(call: Call): Promise<Answer> {
    const { tool, args } = call;
    const { session } = this.workspace;
    this.requireSession(tool);
    const step: Step = {
      tool: tool.name,
      status: 'started',
      acts: tool.reach === 'input' || tool.reach === 'lifecycle',
      isSetup: tool.isSetup,
      timestamp: new Date().toISOString(),
      arguments: Object.fromEntries(
        Object.entries(maskedArguments(args, tool.withSteps)).filter(([name]) => !tool.secrets?.includes(name)),
      ),
    };
    // An action waits for it too, but only just before its input.
    if (tool.reach !== 'status' && tool.reach !== 'input') await session?.pendingScreenshot;
    if (tool.reach === 'input') session?.requireBudget();
    // A status call may come in the middle of another, whose number must stay the newest.
    // A start belongs to the run that it begins.
    const number = tool.reach === 'status' || tool.reach === 'start' ? undefined : session?.run.put('step', step);
    call.isRecorded = true;
    const start = performance.now();
    const secretsBefore = session?.secretsTyped;
    let reply = '';
    try {
      const { listed, ...answer } = await this.guard(call, step);
      if (listed) this.workspace.session?.numberedLines.note(listed);
      reply = [answer.message, ...(answer.listing ?? [])].filter(Boolean).join('\n');
      Object.assign(step, { status: 'completed', summary: step.summary ?? answer.message.split('\n')[0] });
      return answer;
    } catch (error) {
      const { code, message, next, data } = toArgusError(error);
      reply = `[${code}] ${message}\n${next}`;
      Object.assign(step, { status: 'error', error_code: code, summary: message, delivered: data.delivered });
      throw error;
    } finally {
      step.duration_ms = Math.round(performance.now() - start);
      call.typedSecret = session?.secretsTyped !== secretsBefore;
      if (session && usesBudget(step)) session.actionsUsed++;
      const { run } = (tool.reach !== 'start' && session) || this.workspace.session || {};
      if (tool.reach !== 'status') this.recordOutcome(run, step, number, reply);
      if (session?.driver.supports.actionScreenshots === 'background' && step.acts)
        session.pendingScreenshot = Promise.all([
          session.pendingScreenshot,
          this.screenshotAfter(session, step, number),
        ]).then(() => {});
    }
  }

  private requireSession({ needs }: Tool): void {
    const kind = this.workspace.session?.driver.supports.kind;
    if (needs === 'nothing' || (kind && (needs === 'session' || needs === kind))) return;
    const starters = this.tools.filter(
      ({ reach, profiles }) => reach === 'start' && (needs === 'session' || profiles.includes(needs)),
    );
    throw new ArgusError(
      'no_session',
      kind ? `This tool needs a ${needs} session, and the open one is a ${kind} session.` : 'No session is open.',
      `Call ${starters.map(({ name }) => name).join(' or ')} first.`,
    );
  }

  private async screenshotAfter(session: Session, step: Step, number: number | undefined): Promise<void> {
    if (step.status !== 'completed' && !step.delivered) return;
    step.after = await session.evidence(step.tool, { reuse: true });
    try {
      session.run.put('step', step, number);
    } catch {
      // The next call writes to the same ledger, and reports what is wrong with it.
    }
  }

  private recordOutcome(run: Run | undefined, step: Step, number: number | undefined, reply: string): void {
    const { status, summary, isSetup } = step;
    // What a script returns, and what a person has allowed the agent to read, may be secret.
    const mayKeepResult = !isSetup && !this.workspace.settings.allowSensitiveReads;
    try {
      const stored = run?.put('step', step, number);
      if (mayKeepResult) run?.put('result', { text: clip(reply, MAX_RESULT_KEPT_LENGTH) }, stored);
    } catch (error) {
      throw toArgusError(error).withDetail(
        `The call itself ${status === 'completed' ? 'did run' : 'had failed'}: ${summary}`,
      );
    }
  }

  private guard({ tool, args, signal, enter, receivedAt, remainingMs = Infinity }: Call, step: Step): Promise<Answer> {
    const { workspace, callInside, missingProfileFor } = this;
    const { session, panic } = workspace;
    const declared = tool.profiles.includes('screen') || tool.needs === 'screen' ? 'callTimeoutS' : 'webCallTimeoutS';
    const setting = (tool.needs === 'session' && session?.driver.supports.timeout) || declared;
    const seconds = Math.max(this.settings[setting], tool.timeoutS ?? (tool.restarts ? RESTART_TIMEOUT_S : 0));
    const slowdown = setting === 'callTimeoutS' ? workspace.drivers.desktop.slowdown : 1;
    const limitMs = seconds * 1000 * slowdown;
    // The client's own timeout runs while the call waits in the queue.
    const clientMs =
      Math.max(limitMs, RESTART_TIMEOUT_S * 1000) - Math.floor((performance.now() - receivedAt) / 100) * 100;
    return Deadline.within(
      Math.min(limitMs, Math.max(clientMs, MIN_TIMEOUT_MS), Math.round(remainingMs)),
      (deadline) => {
        signal.throwIfAborted();
        signal.addEventListener('abort', () => deadline.stop(signal.reason));
        const context = { workspace, session, deadline, step, enter, callInside, missingProfileFor };
        const run = async (): Promise<Answer> => {
          enter('running');
          const work = (): Promise<Answer> =>
            step.acts ? this.withScreenshots(tool, args, context) : tool.handler(args, context);
          return tool.isSetup && session ? session.setUp(step, deadline, work) : work();
        };
        if (tool.reach === 'status' || tool.reach === 'record') return run();
        return panic.guard(deadline, () => (session && tool.reach !== 'start' ? session.guard(deadline, run) : run()));
      },
    );
  }

  private async withScreenshots(
    tool: Tool,
    args: Record<string, unknown>,
    context: Context<'nothing'>,
  ): Promise<Answer> {
    const { session, step, deadline } = context;
    if (session?.driver.supports.actionScreenshots !== 'around') return tool.handler(args, context);
    const take = (name: string): ReturnType<typeof session.evidence> => session.evidence(name, { reuse: true });
    try {
      const notes = tool.reach === 'input' ? ((await session.driver.prepare?.(deadline)) ?? []) : [];
      step.before = await take('before');
      const answer = await tool.handler(args, context);
      return { ...answer, message: [answer.message, ...notes].join('\n') };
    } finally {
      step.after = await take('after');
      // Without a screenshot from before, nothing was done, so the two are the same.
      step.before ??= step.after;
    }
  }
}
