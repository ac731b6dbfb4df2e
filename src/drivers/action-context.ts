import type { Action, ActionOf } from '../actions/index.js';
import { targetOf } from '../locator/record.js';
import { type RecordedElement, writeRecorded } from '../locator/recorded-syntax.js';
import type { ResolveOptions } from '../locator/resolve.js';
import { diff, diffLines } from '../outline/diff.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError } from '../system/errors.js';
import type { Snapshot, UiElement } from '../tree/element.js';
import { contains, type Point } from '../tree/geometry.js';
import type { ActionObserver, ActionResult, PixelChange } from './driver.js';

const CHANGES_BUDGET = 3000;

/** A driver's code for each action that it supports. Each waits until the app is idle, and returns what was done, in words. */
export type Handlers<Context, Memory> = {
  [Kind in Action['kind']]?: (context: Context, action: ActionOf<Kind>, memory: Memory) => Promise<string>;
};

// Actions whose whole result may be a new look. Typing shows in the tree.
const COMPARED: Action['kind'][] = ['click', 'click_at', 'keys', 'drag', 'drag_onto'];

export async function dispatch<Context, Memory>(
  handlers: Handlers<Context, Memory>,
  context: Context,
  action: Action,
  memory: Memory,
): Promise<string> {
  const handler = handlers[action.kind] as (context: Context, action: Action, memory: Memory) => Promise<string>;
  if (!(context instanceof ActionContext)) return handler(context, action, memory);
  context.guesses = action.guesses ? 'mild' : undefined;
  context.comparesPixels = !!context.observer.comparesPixels && COMPARED.includes(action.kind);
  const summary = await handler(context, action, memory);
  // The input has been delivered, so a screenshot that fails must not fail the action.
  context.pixels = await context.compareLook().catch(() => undefined);
  return summary;
}

/** One action under way: what the app looks like now, and what input it has had so far. */
export abstract class ActionContext<Own extends Snapshot> {
  /** The input that was delivered, in words. After a failure, this is what must not be repeated. */
  readonly done: string[] = [];
  readonly notes: string[] = [];
  readonly methods = new Set<string>();
  /** For each description that matched only loosely, the recorded form of its element. */
  readonly meanings = new Map<string, string>();
  now: Own;
  guesses: ResolveOptions['guesses'];
  comparesPixels = false;
  pixels: PixelChange | undefined;
  /** The id of the element that the pointer went to. */
  pointerOn: string | undefined;
  private readonly targets = new Map<string, { id: string; recorded: RecordedElement }>();

  constructor(
    readonly deadline: Deadline,
    public observer: ActionObserver,
    readonly before: Own,
  ) {
    this.now = before;
  }

  /** Waits until the app is idle, and takes a new snapshot. */
  abstract settle(): Promise<Own>;

  /** What the screenshots show, if the elements show nothing. */
  abstract compareLook(): Promise<PixelChange | undefined>;

  resolving(options: ResolveOptions = {}): ResolveOptions {
    return { guesses: this.guesses, ...options };
  }

  meaningOf(description: string): string {
    return this.meanings.get(description) ?? description;
  }

  /** Tells the observer which element of the present snapshot a description meant. */
  noteTarget(description: string, element: UiElement, options: ResolveOptions = {}): UiElement {
    if (!this.observer.located || this.targets.get(description)?.id === element.id) return element;
    const { recorded, ...target } = targetOf(this.now, element, description, options);
    this.targets.set(description, { id: element.id, recorded });
    this.observer.located(description, {
      ...target,
      isGuess: target.isGuess && !!this.guesses,
      recorded: writeRecorded(recorded),
    });
    return element;
  }

  recordedAs(description: string): RecordedElement | undefined {
    return this.targets.get(description)?.recorded;
  }

  pointAt(at: Point): void {
    this.pointerOn = this.now.elements.findLast(({ frame }) => frame && contains(frame, at))?.id;
  }

  result(summary: string): ActionResult {
    const { methods, notes, before, now, pixels, meanings } = this;
    return {
      summary,
      method: [...methods].join(', '),
      notes: [...new Set(notes)],
      before,
      after: now,
      pixels,
      meanings,
    };
  }

  /** Adds to a failure the input that had been sent, and where its outcome is unknown, what has changed. */
  async explain(error: unknown): Promise<unknown> {
    if (!(error instanceof ArgusError)) return error;
    const delivered = this.done.join(', then ');
    const explained = delivered ? error.withDetail(`Before that, Argus had ${delivered}.`, { delivered }) : error;
    const after = error.code === 'outcome_unknown' && (await this.settle().catch(() => undefined));
    if (!after) return explained;
    const { lines } = diffLines(after, diff(this.before, after), CHANGES_BUDGET);
    const changes = lines.length > 0 ? ['Changes since then:', ...lines].join('\n') : 'No element has changed so far.';
    return explained.withDetail(changes, { changes: lines });
  }
}
