import { constants } from 'node:os';
import type { ScreenAction } from '../../actions/index.js';
import { formatChord, typedCharacter } from '../../actions/shared/chords.js';
import { ViewHistory } from '../../assertions/shared/view-history.js';
import { imageJob } from '../../images/images.js';
import type { Deadline } from '../../system/deadline.js';
import { ArgusError } from '../../system/errors.js';
import { createSnapshot, type Snapshot, type UiElement } from '../../tree/element.js';
import { plural, quote } from '../../tree/text.js';
import type { ActionObserver, ActionResult, Driver, Screenshot, Subject } from '../driver.js';
import { sequenceOf } from './keys.js';
import { type Command, type Exit, Program } from './program.js';

const FIRST_OUTPUT_MS = 2000;
const ECHO_WAIT_MS = 300;
// Between two writes the panic stop is heard, and a lone escape is not taken for the start of a sequence.
const PAUSE_MS = 15;
const PIECES = /[^\r]{1,64}|\r/gu;
const NOT_RUNNABLE = [126, 127];

export const endingOf = ({ code, signal }: Exit): string =>
  signal ? `ended with ${signal}` : `exited with code ${code}`;

/** As a shell reports it: 130 after Ctrl-C. */
export const codeOf = ({ code, signal }: Exit): number | undefined =>
  signal ? 128 + constants.signals[signal as NodeJS.Signals] : code;

/** A program in a terminal. Its tree is a window with a text for each line. */
export class TerminalDriver implements Driver<ScreenAction> {
  readonly kind = 'terminal';
  readonly seen = new ViewHistory();
  readonly subject: Subject;
  private current: Program | undefined;

  constructor(
    private readonly command: Command,
    private readonly redact: (text: string) => string,
  ) {
    const name = [command.command, ...(command.args ?? [])].join(' ');
    this.subject = { url: `terminal://${encodeURIComponent(name.toWellFormed())}`, id: redact(name), name };
  }

  get program(): Program {
    return this.current as Program;
  }

  async start(deadline: Deadline): Promise<void> {
    await this.close();
    this.current = await Program.start(this.command);
    await this.program.settle(deadline, { firstMs: FIRST_OUTPUT_MS, timeoutMs: FIRST_OUTPUT_MS });
    if (NOT_RUNNABLE.includes(this.program.exit?.code ?? 0))
      throw new ArgusError(
        'app_not_found',
        `The command could not be run: ${quote(this.program.lines().join(' '))}`,
        'Check its name and PATH.',
      );
  }

  async observe(): Promise<Snapshot> {
    const snapshot = this.read();
    this.seen.add(snapshot);
    return snapshot;
  }

  read(): Snapshot {
    const lines = this.program.lines();
    const element = (id: string, role: 'window' | 'text', name: string): UiElement => ({
      id,
      role,
      name,
      aliases: [],
      states: new Set(),
      children: [],
    });
    const window = {
      ...element('window', 'window', 'terminal'),
      children: lines.map((line, row) => element(`row ${row}`, 'text', line)),
    };
    return {
      ...createSnapshot([window], this.program.hasLostLines ? ['The oldest lines have scrolled away.'] : []),
      lines,
    };
  }

  async picture(): Promise<Screenshot> {
    const drawn = await imageJob('drawText', this.program.rows(this.redact), this.command.columns);
    return { ...drawn, frame: { x: 0, y: 0, width: drawn.width, height: drawn.height }, covered: false };
  }

  /** Throws if it has ended. */
  requireRunning(): void {
    const { exit } = this.program;
    if (exit)
      throw new ArgusError('app_exited', `The program has ${endingOf(exit)}.`, 'relaunch starts it again.', {
        exit_code: exit.code,
        exit_signal: exit.signal,
      });
  }

  async act(action: ScreenAction, deadline: Deadline, observer: ActionObserver): Promise<ActionResult> {
    if (action.kind !== 'type' && action.kind !== 'keys')
      throw new ArgusError('unsupported', 'A terminal takes only text and keys.', 'Use type or press.');
    this.requireRunning();
    const { program } = this;
    const before = this.read();
    const pieces =
      action.kind === 'type'
        ? (action.text.replace(/\r?\n/g, '\r').match(PIECES) ?? [])
        : action.chords.map((chord) => sequenceOf(chord, program.applicationCursorKeys));
    const typed = action.kind === 'type' ? action.text.trim() : action.chords.map(typedCharacter).join('');
    const asksForSecret = /pass(?:word|phrase|code)|\bpin\b|secret|token/i.test(before.lines?.at(-1) ?? '');
    if (asksForSecret) observer.secret(typed);
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) await deadline.sleep(PAUSE_MS);
      deadline.signal.throwIfAborted();
      program.write(piece);
    }
    await program.settle(deadline, { firstMs: ECHO_WAIT_MS });
    const after = await this.observe();
    // A terminal has no secure field. What it does not echo may be a password.
    const times = ({ lines = [] }: Snapshot): number => lines.join('\n').split(typed).length;
    const isHarmless = !typed || (!asksForSecret && (action.kind === 'keys' || times(after) > times(before)));
    if (isHarmless) observer.harmless();
    const summary =
      action.kind === 'keys' && isHarmless
        ? `Pressed ${action.chords.map(formatChord).join(' ')}`
        : `Typed ${isHarmless ? plural([...typed].length, 'character') : 'text'}`;
    return {
      summary,
      method: 'terminal',
      notes: program.exit ? [`The program has ${endingOf(program.exit)}.`] : [],
      before,
      after,
    };
  }

  async close(): Promise<void> {
    await this.current?.close();
  }
}
