// What a session has seen, and where. A text counts as missing only from a view in which it is known to belong.
import type { Action } from '../../actions/index.js';
import { resolve } from '../../locator/resolve.js';
import { ancestors, isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { natureOf } from '../../tree/roles.js';
import { clip, fold } from '../../tree/text.js';
import { occurrences, visibleLines } from '../../tree/visible-text.js';

const MAX_VIEWS = 300;
const MAX_CHARACTERS = 1_500_000;
const MAX_LINKED = 200;
const NEIGHBOURS = 4;
const MAX_CONTROLS = 3;
const MAX_CHOSEN = 6;
const SIGN_IN = /^(?:(?:log|sign) ?[io]n|continue with|anmelden|se connecter|iniciar sesi|войти|登录|ログイン)/i;
const TROUBLE =
  /\b(?:error|failed|failure|went wrong|try again|unavailable|offline|unable to|could ?n.?t|could not|timed out|expired|unauthori[sz]ed|forbidden|loading|please wait|(?:dis|re)connect\w*)\b/i;

/** A view in which a text was seen or entered, as much of it as it takes to know it again. */
export interface KnownView {
  /** A URL, or a window's title. */
  place: string;
  neighbours: string[];
  /** The tab, row or filter that was selected. */
  chosen: string[];
  /** What might have hidden content, but demonstrably did not. */
  harmless: string[];
}

interface View extends Omit<KnownView, 'neighbours'> {
  lines: string[];
  size: number;
  /** No input had reached the app yet. */
  isUntouched: boolean;
}

/** Counts and times differ from one load to the next. */
const shapeOf = (line: string): string => fold(clip(line, 200)).replace(/\d+/g, '#');

/** Editors mark unsaved changes in the title, and routers spell an empty route in several ways. */
export const placeKey = (place: string): string =>
  /^(?:https?|file):/.test(place)
    ? place.replace(/#(?![!/]).*$|#!?\/?$/, '').replace(/\/(?=$|[?#])/, '')
    : fold(place.replace(/[*•●]|[—-] Edited$/g, ''));

export const placesOf = ({ url, windows }: Snapshot): string[] =>
  (url ? [url] : windows.filter(({ role }) => role !== 'menu bar').map(({ name }) => name)).map(placeKey);

function linesOf({ lines, elements }: Snapshot): string[] {
  const own = elements.filter((element) => isReachable(element) && (!lines || natureOf(element.role) === 'edit'));
  return [...(lines ?? []), ...own.flatMap(({ name, value = '' }) => [name, ...value.split('\n')])].filter((line) =>
    line.trim(),
  );
}

const isChosen = (element: UiElement): boolean =>
  element.states.has('selected') && element.name !== '' && element.role !== 'menu item';

/** Signs that a view may not be showing its content. A sign-in box in a footer or sidebar is none. */
export function warningSigns(snapshot: Snapshot): string[] {
  const isAside = (element: UiElement): boolean =>
    ancestors(element).some(({ role }) => ['header', 'footer', 'navigation', 'sidebar'].includes(role));
  const main = snapshot.elements.filter(isReachable);
  const has = (test: (element: UiElement) => boolean): boolean =>
    main.some((element) => test(element) && !isAside(element));
  const asksToSignIn =
    has(({ role }) => role === 'password field') || has(({ role, name }) => role === 'button' && SIGN_IN.test(name));
  const troubles = visibleLines(snapshot).filter((line) => line.length < 150 && TROUBLE.test(line));
  return [
    ...(asksToSignIn ? ['a sign-in form'] : []),
    ...(!snapshot.url && main.some(({ states }) => states.has('modal')) ? ['a dialog that waits for an answer'] : []),
    ...troubles.slice(0, 20).map((line) => `the message ${JSON.stringify(shapeOf(line))}`),
    ...(snapshot.failures ?? []).map((failure) => `a failed request (${failure})`),
  ];
}

export class ViewHistory {
  /** The site's own pages that links lead to. */
  readonly linked = new Set<string>();
  private views: View[] = [];
  private size = 0;
  private first: View | undefined;
  private isUntouched = true;

  /** Text that was typed counts as seen in its view, even if the app drops it at once. */
  noteAction(action: Action, before: Snapshot, after: Snapshot): void {
    this.add(before);
    this.isUntouched = false;
    const entries =
      action.kind === 'form'
        ? action.fields
        : 'text' in action && 'target' in action
          ? [[action.target, action.text]]
          : [];
    for (const [target = '', text = ''] of entries) {
      const [field] = resolve(before, target, { accept: ({ role }) => natureOf(role) === 'edit' });
      if (field && field.role !== 'password field') this.add(before, { text, beside: field.name });
    }
    this.add(after);
  }

  add(snapshot: Snapshot, entered?: { text: string; beside: string }): void {
    const lines = linesOf(snapshot);
    const [place] = placesOf(snapshot);
    if (place === undefined) return;
    if (entered) lines.splice(lines.indexOf(entered.beside) + 1, 0, entered.text);
    const last = this.views.at(-1);
    if (
      last?.place === place &&
      last.lines.length === lines.length &&
      last.lines.every((line, index) => line === lines[index])
    )
      return;
    for (const { href } of snapshot.elements) {
      if (href && /^[/#]/.test(href) && !/^#(?![!/])/.test(href) && this.linked.size < MAX_LINKED)
        this.linked.add(new URL(href, snapshot.url).href);
    }
    const chosen = snapshot.elements
      .filter(isChosen)
      .slice(0, MAX_CHOSEN)
      .map(({ name }) => name);
    const view = {
      place,
      lines,
      chosen,
      harmless: warningSigns(snapshot),
      size: lines.reduce((sum, line) => sum + line.length, 0),
      isUntouched: this.isUntouched,
    };
    this.first ??= { ...view, lines: [] };
    this.views.push(view);
    this.size += view.size;
    while (this.views.length > MAX_VIEWS || (this.size > MAX_CHARACTERS && this.views.length > 1))
      this.size -= this.views.shift()?.size ?? 0;
  }

  /** Requests that failed from the very start, such as for an optional file. */
  get failuresAtStart(): string[] {
    return this.first?.harmless.filter((sign) => sign.startsWith('a failed request')) ?? [];
  }

  /** The latest view of each place in which the text was there. */
  viewsOf(text: string): KnownView[] {
    const holding = this.views.filter(({ lines }) => occurrences(lines, text) > 0);
    const latest = [...new Map(holding.map((view) => [view.place, view])).values()].slice(-MAX_CONTROLS);
    return latest.map(({ place, lines, chosen, harmless }) => {
      // What the place showed without the text too is its frame. The text's siblings may be lost with it.
      const without = this.views.filter((view) => view.place === place && !holding.includes(view));
      const frame = new Set(without[0]?.lines.map(shapeOf));
      const at = Math.max(
        0,
        lines.findIndex((line) => occurrences([line], text) > 0),
      );
      const byDistance = lines
        .map((line, index) => ({ line, distance: Math.abs(index - at) }))
        .filter(
          ({ line }) =>
            /\p{L}/u.test(line) &&
            occurrences([line], text) === 0 &&
            (line.length > text.length || occurrences([text], line) === 0),
        )
        .sort((a, b) => a.distance - b.distance)
        .map(({ line }) => shapeOf(line));
      const framing = byDistance.filter((shape) => frame.has(shape));
      return {
        place,
        neighbours: [...new Set(framing.length > 0 ? framing : byDistance)].slice(0, NEIGHBOURS),
        chosen,
        harmless,
      };
    });
  }

  /** It showed before any input, and whenever its place was seen since. */
  isPartOfPage(text: string): boolean {
    const first = this.views.find(({ lines }) => occurrences(lines, text) > 0);
    return (
      !!first?.isUntouched &&
      this.views.every(({ place, lines }) => place !== first.place || occurrences(lines, text) > 0)
    );
  }
}

/** Why this is not that view, or undefined if it is. */
export function differenceFrom({ place, neighbours, chosen }: KnownView, snapshot: Snapshot): string | undefined {
  if (!placesOf(snapshot).includes(place)) return `it was seen in ${JSON.stringify(place)}, which this is not`;
  const shapes = new Set(linesOf(snapshot).map(shapeOf));
  const missing = neighbours.filter((shape) => !shapes.has(shape));
  if (missing.length * 2 > neighbours.length || neighbours.length === 0)
    return `what stood beside it is not there either (${missing.map((shape) => JSON.stringify(shape)).join(', ') || 'nothing did'})`;
  const nowChosen = snapshot.elements.filter(isChosen).map(({ name }) => name);
  const other = chosen.find(
    (name) =>
      !nowChosen.includes(name) && nowChosen.length > 0 && snapshot.elements.some((element) => element.name === name),
  );
  return other && `${JSON.stringify(other)} was selected then, and is not now`;
}
