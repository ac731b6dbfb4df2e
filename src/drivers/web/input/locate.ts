import type { Locator } from '../../../actions/shared/recorded-input.js';
import { title } from '../../../locator/describe.js';
import { contextLabels, parseDescription } from '../../../locator/grammar.js';
import type { RecordedElement } from '../../../locator/recorded-syntax.js';
import { type ResolveOptions, resolve } from '../../../locator/resolve.js';
import { findTarget } from '../../../locator/target.js';
import { leadAlike } from '../../../locator/twins.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import type { Point } from '../../../tree/geometry.js';
import { rowOf } from '../../../tree/neighbours.js';
import { normalize, quote } from '../../../tree/text.js';
import { isContextLost } from '../failures.js';
import type { Alignment, HitTestResult } from '../page-api.js';
import type { Host } from '../snapshot.js';
import { scrollThrough } from '../waiting.js';
import type { WebActionContext } from './context.js';
import { type LooseOptions, noteLooseMatch } from './loose-target.js';

// How long a target gets to appear, to be enabled or to be uncovered: on a busy page, and on an idle one.
const BUSY_TIMEOUT_MS = 5000;
const IDLE_TIMEOUT_MS = 300;
const POLL_MS = 50;
// A sticky header or footer covers one edge, and a pane's own scrolling may not reach the middle.
const ALIGNMENTS: Alignment[] = ['stay', 'center', 'end', 'start'];
const MAX_HOVER_DEPTH = 4;

export interface Aimed {
  element: UiElement;
  /** The element's, or that of the part of its text that was named. */
  id: string;
  host: Host;
  /** In the top frame's viewport. */
  at: Point;
  locator?: Locator;
}

export interface LocateOptions extends LooseOptions {
  typing?: boolean;
}

/** Waits while the page has pending work that could still produce the target. */
class AutoWait {
  private readonly startedAt = performance.now();
  private busyAt = this.startedAt;

  constructor(private readonly context: WebActionContext) {}

  async isBusy(): Promise<boolean> {
    const { tab, deadline } = this.context;
    const { requests, timers, busy } = await tab.ask(tab.page.mainFrame(), deadline, 'pending', BUSY_TIMEOUT_MS);
    // An app may stay blank until its script has started.
    const isBlank = !this.context.now.elements.some(({ name, role, parent }) => parent && name && role !== 'image');
    return busy || requests + timers > 0 || tab.isLoading(0) || isBlank;
  }

  /** False once there is no point in looking again. */
  async wait(): Promise<boolean> {
    if (await this.isBusy().catch(() => true)) this.busyAt = performance.now();
    const now = performance.now();
    if (now - this.busyAt > IDLE_TIMEOUT_MS || now - this.startedAt > BUSY_TIMEOUT_MS) return false;
    await this.context.deadline.sleep(POLL_MS);
    await this.context.read();
    return true;
  }
}

/** A loose match comes last, once the page has had its time to show a literal one. */
export async function locate(
  context: WebActionContext,
  description: string,
  options: LooseOptions = {},
  autoWait = new AutoWait(context),
): Promise<UiElement> {
  try {
    return await locateStrictly(context, description, options, autoWait);
  } catch (error) {
    if (!(await noteLooseMatch(context, description, options, error))) throw error;
    return locateStrictly(context, description, options, autoWait);
  }
}

/** Resolves a description in the page as it is, or as it becomes in a moment. */
export async function locateStrictly(
  context: WebActionContext,
  given: string,
  givenOptions: ResolveOptions = {},
  autoWait = new AutoWait(context),
): Promise<UiElement> {
  const [description, options] = [context.meaningOf(given), context.resolving(givenOptions)];
  for (let hasHovered = false; ; ) {
    try {
      const element = findTarget(context.now, description, options);
      // "Save" may be about to appear beside the "Save draft" that is already there.
      const isWhole = resolve(context.now, description, { ...options, exactOnly: true }).length > 0;
      if (isWhole || !context.now.elements.some(({ name }) => /^loading\b/i.test(name)) || !(await autoWait.wait()))
        return context.noteTarget(given, element, options);
    } catch (error) {
      if (!hasCode(error, 'no_match', 'not_actionable')) throw error;
      if (!hasHovered && error.code === 'no_match') {
        hasHovered = true;
        if (await hoverOverContext(context, description)) continue;
      }
      if (await autoWait.wait()) continue;
      if (error.code !== 'no_match' || !(await scrollUntilDrawn(context, description, options))) throw error;
    }
  }
}

/** A virtual grid has only what is in view. It is searched once, and for a whole label. */
async function scrollUntilDrawn(
  context: WebActionContext,
  description: string,
  options: ResolveOptions,
): Promise<boolean> {
  const { browsing, deadline, tab } = context;
  if (context.hasSearched || !(await tab.ask(tab.page.mainFrame(), deadline, 'hasUndrawnItems'))) return false;
  context.hasSearched = context.hasScrolled = true;
  const isDrawn = (): boolean => resolve(context.now, description, { ...options, exactOnly: true }).length > 0;
  await tab.ask(tab.page.mainFrame(), deadline, 'scrollPositions', 'save');
  await scrollThrough(browsing, deadline, () => context.read().then(isDrawn));
  if (isDrawn()) context.notes.push('It was not drawn yet, so Argus scrolled until it was.');
  else await tab.ask(tab.page.mainFrame(), deadline, 'scrollPositions', 'restore').then(() => context.settle());
  return isDrawn();
}

/** Some rows create their controls only on hover. */
async function hoverOverContext(context: WebActionContext, description: string): Promise<boolean> {
  const labels = contextLabels(description);
  const anchor = labels
    .map((label) => resolve(context.now, quote(label), { guesses: 'mild' }))
    .find(([first, ...others]) => first && others.every((other) => rowOf(first) && rowOf(other) === rowOf(first)))?.[0];
  const aim = anchor && (await aimAt(context, anchor.id, context.hostOf(anchor), false));
  if (aim?.status !== 'ready') return false;
  await context.send('pointer move', undefined, ({ mouse }) => mouse.move(aim.at.x, aim.at.y));
  await context.settle();
  return true;
}

/** Finds the element, brings it into view, and makes sure that a press at the point returned would reach it. */
export async function reach(
  context: WebActionContext,
  description: string,
  options: LocateOptions = {},
): Promise<Aimed> {
  const autoWait = new AutoWait(context);
  for (;;) {
    const element = await locate(context, description, options, autoWait);
    const [id, host] = [partNamed(context, element, description), context.hostOf(element)];
    const aim = await aimAt(context, id, host, !!options.typing, ALIGNMENTS, context.recordedAs(description));
    if (aim.status === 'ready') {
      // Scrolling or pointing may have given this node another row's data.
      const isCurrent = aim.version === host.version || (await stillMeans(context, description, element, options));
      if (isCurrent) {
        context.observer.aimed(aim.frame);
        if (!options.typing) context.pointerOn = element.id;
        return {
          element: context.now.elements.find((other) => other.id === element.id) ?? element,
          id,
          host,
          at: aim.at,
          locator: aim.locator,
        };
      }
    }
    if (await autoWait.wait()) continue;
    const why =
      aim.status === 'covered'
        ? `is covered by ${aim.by}`
        : aim.status === 'hidden'
          ? 'cannot be brought into view'
          : 'keeps being redrawn';
    throw new ArgusError(
      'not_actionable',
      `The ${title(element)} ${why}, so nothing was done.`,
      'Close or move what is in the way, or record a bug if nothing should be.',
    );
  }
}

async function stillMeans(
  context: WebActionContext,
  description: string,
  element: UiElement,
  options: ResolveOptions,
): Promise<boolean> {
  const [found, ...others] = resolve(await context.read(), context.meaningOf(description), context.resolving(options));
  return (
    found?.id === element.id && (others.length === 0 || leadAlike([found, ...others])) && !found.states.has('disabled')
  );
}

function partNamed({ now }: WebActionContext, element: UiElement, description: string): string {
  const labels = parseDescription(description).map(({ label = '' }) => normalize(label));
  const parts = now.parts.get(element) ?? [];
  if (parts.length < 2 || labels.includes(normalize(element.name))) return element.id;
  const partsWhere = (test: (text: string, label: string) => boolean): typeof parts =>
    parts.filter(({ text }) => labels.some((label) => label && test(normalize(text), label)));
  const exact = partsWhere((text, label) => text === label);
  const [part, ...others] = exact.length > 0 ? exact : partsWhere((text, label) => text.includes(label));
  if (others.length === 0) return part?.id ?? element.id;
  throw new ArgusError(
    'ambiguous',
    `${quote(description)} matches ${others.length + 1} parts of the ${title(element)}.`,
    'Name one part more fully, or click by coordinates.',
  );
}

export async function aimAt(
  context: WebActionContext,
  id: string,
  host: Host,
  typing: boolean,
  alignments = ALIGNMENTS,
  recorded?: RecordedElement,
): Promise<HitTestResult> {
  let aim: HitTestResult = { status: 'gone' };
  let cover: HitTestResult | undefined;
  let hovers = 0;
  for (let index = 0; index < alignments.length; index++) {
    context.hasScrolled ||= alignments[index] !== 'stay';
    aim = await context.ask(host, 'aim', id, alignments[index] as Alignment, typing, recorded).catch(goneIfLost);
    if (aim.status === 'gone') return aim;
    const point = aim.status === 'ready' ? aim.at : aim.status === 'hidden' ? aim.hoverAt : undefined;
    const top = point && (await throughFrames(context, host, point));
    if (aim.status === 'ready' && top?.status === 'ready') {
      return {
        ...aim,
        at: top.at,
        locator: aim.locator && { ...aim.locator, frames: top.locator?.frames },
        frame: { ...aim.frame, x: aim.frame.x + top.at.x - aim.at.x, y: aim.frame.y + top.at.y - aim.at.y },
      };
    }
    if (top?.status === 'ready' && hovers++ < MAX_HOVER_DEPTH) {
      await context.send('pointer move', undefined, ({ mouse }) => mouse.move(top.at.x, top.at.y));
      index = -1;
    }
    cover = [top, aim].find((outcome) => outcome?.status === 'covered') ?? cover;
  }
  return cover ?? { status: 'hidden' };
}

async function throughFrames(
  context: WebActionContext,
  { outer }: Host,
  at: Point,
  frames: string[] = [],
): Promise<HitTestResult> {
  if (!outer)
    return {
      status: 'ready',
      at,
      frame: { ...at, width: 1, height: 1 },
      version: 0,
      locator: { by: 'css', value: ':root', frames },
    };
  const aim = await context.ask(outer.host, 'hitTestFrame', outer.iframeId, at).catch(goneIfLost);
  return aim.status === 'ready'
    ? throughFrames(context, outer.host, aim.at, [aim.locator?.value ?? '', ...frames])
    : aim;
}

function goneIfLost(error: unknown): HitTestResult {
  if (isContextLost(error)) return { status: 'gone' };
  throw error;
}
