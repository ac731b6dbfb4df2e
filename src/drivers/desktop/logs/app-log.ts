import type { Deadline } from '../../../system/deadline.js';
import { hasCode, toArgusError } from '../../../system/errors.js';
import { clip, quote } from '../../../tree/text.js';
import type { LogEntry, Logs } from '../../driver.js';
import { type LogSettings, logText, MergedErrors } from '../../error-log.js';
import { wasKilled } from '../../exit.js';
import type { Helper } from '../helper/helper.js';
import { type Result, STREAMS } from '../protocol/methods.js';
import { ErrorClassifier, type ErrorLine } from './classify.js';
import { OutputStream } from './output-stream.js';
import { classifyEntry, describeCrash } from './system-log.js';

const MAX_ENTRIES = 2000;
const MAX_OTHER_LINES_SHOWN = 5;
const CRASH_REPORT_TIMEOUT_MS = 60_000;

/** What one process has logged. */
class ProcessLog {
  // A program's stdout is buffered, and so may pause in the middle of a line.
  readonly streams = { stdout: new OutputStream(false), stderr: new OutputStream(true) };
  readonly classifiers = { stdout: new ErrorClassifier('stdout'), stderr: new ErrorClassifier('stderr') };
  entries: LogEntry[] = [];
  dropped = 0;
  /** Why the last read failed. */
  failure: string | undefined;
  isUnsupported = false;
  system: { end: number; gap?: string } = { end: 0 };
  /** When it was first seen to have crashed, on a system that writes a report some time after that. */
  crashedAt: number | undefined;
  hasCrashReport = false;

  constructor(readonly launch: string | undefined) {}

  get gap(): string | undefined {
    if (!this.launch) return 'Argus did not launch this app, so it cannot read what the app logs.';
    if (this.isUnsupported)
      return "This desktop's helper is too old to read what an app logs. Update it, or build the guest image again.";
    const hasSkipped = STREAMS.some((name) => this.streams[name].hasSkipped);
    return (
      this.failure ?? this.system.gap ?? (hasSkipped ? 'The app printed too much for all of it to be read.' : undefined)
    );
  }

  get awaitsCrashReport(): boolean {
    const { crashedAt = -Infinity, hasCrashReport } = this;
    return !hasCrashReport && performance.now() - crashedAt < CRASH_REPORT_TIMEOUT_MS;
  }

  /** Drops the oldest entries, and errors last, so that chatter never hides one. */
  trim(): void {
    let excess = this.entries.length - MAX_ENTRIES;
    if (excess <= 0) return;
    this.dropped += excess;
    this.entries = this.entries.filter(({ isError }) => isError || excess-- <= 0).slice(-MAX_ENTRIES);
  }
}

/** The log of a desktop app: all of its stderr, the errors on its stdout and in the system's log, and its crash reports. */
export class AppLog {
  readonly errors: MergedErrors;
  private process: ProcessLog;
  /** Earlier processes, whose crash reports are still to come. */
  private crashed: ProcessLog[] = [];
  /** The session's other apps. */
  private others: ProcessLog[] = [];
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
    if (launch === this.process.launch) return;
    this.crashed.push(this.process);
    this.process = new ProcessLog(launch);
  }

  /** Goes to another app. The errors of the one before still count. */
  switchTo(launch: string | undefined): void {
    const all = [this.process, ...this.others];
    this.process = all.find((process) => process.launch === launch) ?? new ProcessLog(launch);
    this.others = all.filter((process) => process !== this.process);
  }

  get logs(): Logs {
    const { entries, dropped, gap } = this.process;
    return { errors: this.errors.log.entries, sinceRestart: { entries, dropped }, gap };
  }

  /** What get_errors says beside the errors. */
  get notes(): string[] {
    const others = this.process.entries.filter(({ isError, isDetail }) => !isError && !isDetail);
    const shown = others.slice(-MAX_OTHER_LINES_SHOWN).map(({ text }) => quote(clip(text, 200)));
    const rest = shown.length > 0 ? [`The last other lines in its log, which are no errors: ${shown.join(', ')}`] : [];
    const isAwaited = [this.process, ...this.crashed].some(({ awaitsCrashReport }) => awaitsCrashReport);
    const awaited = isAwaited ? ['The system has not written the crash report yet. Call again in a few seconds.'] : [];
    return [...this.errors.log.loss, ...awaited, ...rest];
  }

  /** Never throws: what cannot be read is a `gap`. Reads take turns, as each goes on from the one before. */
  refresh(deadline: Deadline): Promise<void> {
    this.crashed = this.crashed.filter(({ awaitsCrashReport }) => awaitsCrashReport);
    for (const process of [...this.crashed, ...this.others, this.process])
      this.reading = this.reading.then(() => this.read(process, deadline));
    return this.reading;
  }

  private async read(process: ProcessLog, deadline: Deadline): Promise<void> {
    const { launch, streams } = process;
    if (!launch || process.isUnsupported || deadline.signal.aborted) return;
    try {
      const offsets = { stdout: streams.stdout.offset, stderr: streams.stderr.offset, system: process.system.end };
      const output = await this.helper.call('output', { launch, ...offsets }, deadline);
      for (const name of STREAMS) {
        for (const line of streams[name].add(output[name])) {
          const error = process.classifiers[name].classify(line);
          if (error || name === 'stderr') this.add(process, line, error);
        }
      }
      this.addFromSystem(process, output);
      process.trim();
      process.failure = undefined;
    } catch (error) {
      process.isUnsupported = hasCode(error, 'unsupported');
      process.failure = `What the app logs could not be read: ${toArgusError(error).message}`;
    }
  }

  private addFromSystem(process: ProcessLog, { system, exit, crash }: Result<'output'>): void {
    for (const entry of system?.entries ?? []) this.add(process, entry.message, classifyEntry(entry));
    if (system) process.system = { end: system.end, gap: process.system.gap ?? system.gap };
    if (exit?.signal && !wasKilled(exit.signal)) process.crashedAt ??= performance.now();
    if (crash && !process.hasCrashReport)
      this.add(process, describeCrash(crash), { kind: 'exception', source: crash.path });
    process.hasCrashReport ||= !!crash;
  }

  private add(process: ProcessLog, line: string, error: ErrorLine | undefined): void {
    const text = logText(line, this.settings.allowSensitiveReads);
    process.entries.push({ text, isError: !!error, isDetail: /^\s|^Traceback /.test(line) });
    if (error) this.errors.merge({ kind: error.kind, text, source: clip(error.source, 200), count: 1 });
  }
}
