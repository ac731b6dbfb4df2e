import type { Deadline } from '../../../system/deadline.js';
import { hasCode, toArgusError } from '../../../system/errors.js';
import { clip, quote } from '../../../tree/text.js';
import type { LogEntry, Logs } from '../../driver.js';
import { type LogSettings, logText, MergedErrors } from '../../error-log.js';
import type { Helper } from '../helper/helper.js';
import { ErrorClassifier } from './classify.js';
import { OutputStream } from './output-stream.js';

const MAX_ENTRIES = 2000;
const MAX_OTHER_LINES_SHOWN = 5;
const STREAMS = ['stdout', 'stderr'] as const;

/** What one process has printed. */
class ProcessLog {
  // A program's stdout is buffered, and so may pause in the middle of a line.
  readonly streams = { stdout: new OutputStream(false), stderr: new OutputStream(true) };
  readonly classifiers = { stdout: new ErrorClassifier('stdout'), stderr: new ErrorClassifier('stderr') };
  entries: LogEntry[] = [];
  dropped = 0;
  /** Why the last read failed. */
  failure: string | undefined;
  isUnsupported = false;

  constructor(readonly launch: string | undefined) {}

  get gap(): string | undefined {
    if (!this.launch) return 'Argus did not launch this app, so it cannot read what the app logs.';
    if (this.isUnsupported)
      return "This desktop's helper is too old to read what an app logs. Update it, or build the guest image again.";
    const hasSkipped = STREAMS.some((name) => this.streams[name].hasSkipped);
    return this.failure ?? (hasSkipped ? 'The app printed too much for all of it to be read.' : undefined);
  }

  /** Drops the oldest entries, and errors last, so that chatter never hides one. */
  trim(): void {
    let excess = this.entries.length - MAX_ENTRIES;
    if (excess <= 0) return;
    this.dropped += excess;
    this.entries = this.entries.filter(({ isError }) => isError || excess-- <= 0).slice(-MAX_ENTRIES);
  }
}

/** The log of a desktop app: all of its stderr, and the errors on its stdout. */
export class AppLog {
  readonly errors: MergedErrors;
  private process: ProcessLog;
  private reading: Promise<void> = Promise.resolve();

  constructor(
    private readonly helper: Pick<Helper, 'call'>,
    private readonly settings: LogSettings,
    launch: string | undefined,
  ) {
    this.errors = new MergedErrors(settings.maxErrors);
    this.process = new ProcessLog(launch);
  }

  /** Moves on to another process. */
  follow(launch: string | undefined): void {
    if (launch !== this.process.launch) this.process = new ProcessLog(launch);
  }

  get logs(): Logs {
    const { entries, dropped, gap } = this.process;
    return { errors: this.errors.log.entries, sinceRestart: { entries, dropped }, gap };
  }

  /** What get_errors says beside the errors. */
  get notes(): string[] {
    const others = this.process.entries.filter(({ isError, isDetail }) => !isError && !isDetail);
    const shown = others.slice(-MAX_OTHER_LINES_SHOWN).map(({ text }) => quote(clip(text, 200)));
    const rest = shown.length > 0 ? [`The last other lines on stderr, which are no errors: ${shown.join(', ')}`] : [];
    return [...this.errors.log.loss, ...rest];
  }

  /** Never throws: what cannot be read is a `gap`. Reads take turns, as each goes on from the one before. */
  refresh(deadline: Deadline): Promise<void> {
    const { process } = this;
    this.reading = this.reading.then(() => this.read(process, deadline));
    return this.reading;
  }

  private async read(process: ProcessLog, deadline: Deadline): Promise<void> {
    const { launch, streams } = process;
    if (!launch || process.isUnsupported || deadline.signal.aborted) return;
    try {
      const offsets = { stdout: streams.stdout.offset, stderr: streams.stderr.offset };
      const output = await this.helper.call('output', { launch, ...offsets }, deadline);
      for (const name of STREAMS) for (const line of streams[name].add(output[name])) this.add(process, name, line);
      process.trim();
      process.failure = undefined;
    } catch (error) {
      process.isUnsupported = hasCode(error, 'unsupported');
      process.failure = `What the app logs could not be read: ${toArgusError(error).message}`;
    }
  }

  private add(process: ProcessLog, stream: (typeof STREAMS)[number], line: string): void {
    const error = process.classifiers[stream].classify(line);
    if (!error && stream === 'stdout') return;
    const text = logText(line, this.settings.allowSensitiveReads);
    process.entries.push({ text, isError: !!error, isDetail: /^\s|^Traceback /.test(line) });
    if (error) this.errors.merge({ kind: error.kind, text, source: clip(error.source, 200), count: 1 });
  }
}
