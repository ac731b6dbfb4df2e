import { Deadline } from '../../../system/deadline.js';
import { ArgusError } from '../../../system/errors.js';
import { EFFECTS, type Method, type Params, PROTOCOL_VERSION, type Result } from '../protocol/methods.js';
import { type HelperCommand, HelperProcess } from './process.js';

const START_TIMEOUT_MS = 14_000;
const RELEASE_TIMEOUT_MS = 3000;

export type Platform = Result<'hello'>['platform'];

interface Running {
  process: HelperProcess;
  platform: Platform;
}

/** A helper that is started on first use, and again whenever it was lost. No request is ever resent. */
export class Helper {
  private running: Promise<Running> | undefined;
  private isClosed = false;

  /** `slowdown` is how much longer than usual its machine may take over anything. */
  constructor(
    private readonly command: () => Promise<HelperCommand>,
    readonly slowdown = (): number => 1,
  ) {}

  async call<M extends Method>(method: M, params: Params<M>, deadline: Deadline): Promise<Result<M>> {
    const { process } = await deadline.wait(this.ensure());
    try {
      return await process.call(method, params, deadline);
    } catch (error) {
      if (process.lost && EFFECTS.has(method)) await this.releaseHeldInput();
      throw error;
    }
  }

  async platform(deadline: Deadline): Promise<Platform> {
    return (await deadline.wait(this.ensure())).platform;
  }

  /** Ends this helper, so that the next call gets a fresh one. */
  async restart(): Promise<void> {
    const running = this.running;
    this.running = undefined;
    await (await running?.catch(() => undefined))?.process.close();
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.restart();
  }

  private ensure(): Promise<Running> {
    const usable = (running: Running): Running | Promise<Running> => (running.process.lost ? this.start() : running);
    this.running = this.running?.then(usable, () => this.start()) ?? this.start();
    return this.running;
  }

  private async start(): Promise<Running> {
    if (this.isClosed) throw new ArgusError('cancelled', 'The server is shutting down.', 'Start it again.');
    const process = new HelperProcess(await this.command(), this.slowdown());
    try {
      const hello = await Deadline.within(START_TIMEOUT_MS * this.slowdown(), (deadline) =>
        process.call('hello', { protocol: PROTOCOL_VERSION }, deadline),
      );
      return { process, platform: hello.platform };
    } catch (error) {
      await process.close();
      throw error;
    }
  }

  /** At once, not with the next call: until then the person's own mouse would drag. */
  private async releaseHeldInput(): Promise<void> {
    // If this fails too, the error that is on its way to the caller already says what was lost.
    await Deadline.within(RELEASE_TIMEOUT_MS * this.slowdown(), (deadline) => this.call('release', {}, deadline)).catch(
      () => {},
    );
  }
}
