// What a session has seen, and where. A text counts as missing only from a view in which it is known to belong.
import { resolve } from '../../locator/resolve.js';
import { descendants, focusedIn, hasModal, isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { categoryOf } from '../../tree/roles.js';
import { clip, fold, words } from '../../tree/text.js';
import { occurrences, phrasePattern } from '../../tree/visible-text.js';
import { JoinedWords } from './joined-words.js';
import { markersIn } from './markers.js';
import { controlsAfterLists } from './paging.js';
import { type Warning, warningsIn, withoutNumbers } from './warnings.js';

const MAX_VIEWS = 300;
const MAX_CHARACTERS = 1_500_000;
const MAX_LINKED = 200;
const MAX_NEIGHBOURS = 4;
const MAX_KNOWN_VIEWS = 3;
const MAX_SELECTED = 6;
const MAX_LABELS = 20;
const MIN_MESSAGE_WORDS = 2;
const MAX_HOME_SIZE = 500;
const MAX_LINE_LENGTH = 500;

/** A view in which a text was seen or entered, with enough of it to recognize it. */
export interface KnownView {
  /** A URL, or a window's title. */
  place: string;
  neighbours: string[];
  /** The tab, row or filter that was selected. */
  selected: string[];
  /** It showed in a modal dialog. */
  isInDialog?: boolean;
  /** The text showed despite these. */
  warnings: Warning[];
  /** The session typed it. */
  isEntered?: boolean;
  /** After a restart it was in a field, so it is on no other page of a list. */
  isKeptInField?: boolean;
  /** The field that it was typed into, if it was not seen there afterwards. */
  field?: string;
  /** The word that typing joined it to. */
  joined?: string;
  /** The longer line that it was part of. */
  line?: string;
  /** The sections that were open, and the controls that came after its lists. */
  expanded?: string[];
  afterLists?: string[];
}

/** A page that shows whether the app is up, for a finding whose own page showed nothing to recognize it by. */
export interface HomePage {
  /** Without the origin. */
  path: string;
  markers: string[];
}

function homePageOf(snapshot: Snapshot, warnings: Warning[]): HomePage | undefined {
  const { url = '', status = 0 } = snapshot;
  if (!/^https?:/.test(url) || status >= 400 || warnings.some(({ kind }) => kind === 'message' || kind === 'busy'))
    return undefined;
  const top = {
    ...snapshot,
    elements: snapshot.elements.slice(0, MAX_HOME_SIZE),
    lines: snapshot.lines?.slice(0, MAX_HOME_SIZE),
  };
  const { near } = markersIn(top, { elements: [], subjects: [] });
  const { pathname, search, hash } = new URL(url);
  return near.length > 0 ? { path: pathname + search + hash, markers: near } : undefined;
}

interface View extends Omit<KnownView, 'neighbours'> {
  lines: string[];
  size: number;
  entered?: string;
  /** The text of its alerts and status bars. */
  announced: string[];
}

/** Editors mark unsaved changes in the title, and routers spell an empty route in several ways. */
export const placeKey = (place: string): string =>
  /^(?:https?|file):/.test(place)
    ? place.replace(/#(?![!/]).*$|#!?\/?$/, '').replace(/\/(?=$|[?#])/, '')
    : fold(place.replace(/[*•●]|[—-] Edited$/g, ''));

export const placesOf = ({ url, windows }: Snapshot): string[] =>
  (url ? [url] : windows.filter(({ role }) => role !== 'menu bar').map(({ name }) => name)).map(placeKey);

function linesOf({ lines, elements }: Snapshot): string[] {
  const own = elements.filter((element) => isReachable(element) && (!lines || categoryOf(element.role) === 'edit'));
  return [...(lines ?? []), ...own.flatMap(({ name, value = '' }) => [name, ...value.split('\n')])].filter((line) =>
    line.trim(),
  );
}

const selectedIn = ({ elements }: Snapshot): string[] =>
  elements
    .filter(({ states, name, role }) => states.has('selected') && name && role !== 'menu item')
    .map(({ name }) => name);

const labelsOf = (elements: UiElement[]): string[] =>
  [...new Set(elements.map(({ name }) => withoutNumbers(name)))].slice(0, MAX_LABELS);

const announcedIn = ({ elements }: Snapshot): string[] =>
  elements
    .filter(({ role }) => role === 'alert' || role === 'status bar')
    .flatMap((element) => descendants(element).map(({ name }) => name));

/** "The book 'Emma' was added." shows on any page that follows the save, whether the book belongs there or not. */
function isOnlyInMessage(
  { lines, announced, entered }: Pick<View, 'lines' | 'announced' | 'entered'>,
  text: string,
): boolean {
  if (entered && occurrences([entered], text) > 0) return false;
  const isSentence = (line: string): boolean => {
    const [before = '', after = ''] = fold(line).split(phrasePattern(text));
    const isQuoted = /['「『]\s?$/.test(before);
    return (
      words(`${before} ${after}`).filter((word) => /\p{L}/u.test(word)).length >= MIN_MESSAGE_WORDS &&
      (isQuoted || /[.!。]$/.test(after))
    );
  };
  const inMessages = Math.max(
    occurrences(announced, text),
    occurrences(
      lines.filter((line) => occurrences([line], text) > 0 && isSentence(line)),
      text,
    ),
  );
  return inMessages >= occurrences(lines, text);
}

export const showsOutsideMessages = (snapshot: Snapshot, text: string): boolean =>
  !isOnlyInMessage({ lines: linesOf(snapshot), announced: announcedIn(snapshot) }, text);

export class ViewHistory {
  /** The site's own pages that links lead to. */
  readonly linked = new Set<string>();
  readonly joined = new JoinedWords();
  /** Requests that failed from the very start, such as for an optional file. */
  failuresAtStart: Warning[] = [];
  /** The first page, if it loaded without a problem. */
  home: HomePage | undefined;
  private readonly views: View[] = [];
  private size = 0;

  /** Text that was typed counts as seen in its view, even if the app drops it at once. */
  addInput(before: Snapshot, entered: [target: string, text: string][]): void {
    this.add(before);
    for (const [target, text] of entered) {
      const accept = ({ role }: UiElement): boolean => categoryOf(role) === 'edit';
      const [field] = target ? resolve(before, target, { accept }) : [focusedIn(before)];
      if (field && field.role !== 'password field') this.add(before, { text, beside: field.name });
    }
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
      last.lines.every((line, at) => line === lines[at])
    )
      return;
    for (const { href } of snapshot.elements) {
      if (href && /^[/#]/.test(href) && !/^#(?![!/])/.test(href) && this.linked.size < MAX_LINKED)
        if (URL.canParse(href, snapshot.url)) this.linked.add(new URL(href, snapshot.url).href);
    }
    const [selected, warnings] = [selectedIn(snapshot).slice(0, MAX_SELECTED), warningsIn(snapshot)];
    const size = lines.reduce((sum, line) => sum + line.length, 0);
    if (!last) {
      this.failuresAtStart = warnings.filter(({ kind }) => kind === 'failed_request');
      this.home = homePageOf(snapshot, warnings);
    }
    const expanded = labelsOf(snapshot.elements.filter(({ states }) => states.has('expanded')));
    const parts = { expanded, afterLists: labelsOf(controlsAfterLists(snapshot)), isInDialog: hasModal(snapshot) };
    this.views.push({
      place,
      lines,
      selected,
      warnings,
      size,
      entered: entered?.text,
      field: entered && withoutNumbers(entered.beside),
      announced: announcedIn(snapshot),
      ...parts,
    });
    this.size += size;
    while (this.views.length > MAX_VIEWS || (this.size > MAX_CHARACTERS && this.views.length > 1))
      this.size -= this.views.shift()?.size ?? 0;
  }

  /** The text has shown, but never together with the others. */
  sawOnlyApart(text: string, others: string[]): boolean {
    const views = this.views.filter(({ lines }) => occurrences(lines, text) > 0);
    return views.length > 0 && !views.some(({ lines }) => others.every((other) => occurrences(lines, other) > 0));
  }

  /** The latest view of each place in which the text was there. */
  viewsOf(text: string): KnownView[] {
    const all = this.views.filter(({ lines }) => occurrences(lines, text) > 0);
    const isEntered = all.some(({ entered }) => entered && occurrences([entered], text) > 0);
    const holding = isEntered ? all.filter((view) => !isOnlyInMessage(view, text)) : all;
    const latest = [...new Map(holding.map((view) => [view.place, view])).values()].slice(-MAX_KNOWN_VIEWS);
    return latest.map(({ place, lines, selected, warnings, isInDialog, expanded, afterLists, field }) => {
      // Lines that also showed without the text are the better neighbours: its siblings may be lost with it.
      const without = this.views.find((view) => view.place === place && !all.includes(view));
      const permanent = new Set(without?.lines.map(withoutNumbers));
      const at = lines.findIndex((line) => occurrences([line], text) > 0);
      const byDistance = lines
        .map((line, index) => ({ line, distance: Math.abs(index - at) }))
        .filter(
          ({ line }) =>
            /\p{L}/u.test(line) &&
            occurrences([line], text) === 0 &&
            (line.length > text.length || occurrences([text], line) === 0),
        )
        .sort((a, b) => a.distance - b.distance)
        .map(({ line }) => withoutNumbers(line));
      const preferred = byDistance.filter((line) => permanent.has(line));
      const neighbours = [...new Set(preferred.length > 0 ? preferred : byDistance)].slice(0, MAX_NEIGHBOURS);
      const line = lines[at] && fold(lines[at]) !== fold(text) && clip(lines[at], MAX_LINE_LENGTH);
      const joined = this.joined.hiding(text);
      const facts = Object.entries({ isInDialog, isEntered, field, joined, line, expanded, afterLists });
      const known = facts.filter(([, fact]) => (Array.isArray(fact) ? fact.length > 0 : fact));
      return { place, neighbours, selected, warnings, ...Object.fromEntries(known) };
    });
  }
}

/** Why this is not that view, or undefined if it is. */
export function differenceFrom(
  { place, neighbours, selected, isInDialog, field }: KnownView,
  snapshot: Snapshot,
): string | undefined {
  if (!placesOf(snapshot).includes(place)) return `it was seen in ${JSON.stringify(place)}, and this is another view`;
  if (isInDialog && !hasModal(snapshot)) return 'it was seen in a dialog, and none is open';
  const lines = new Set(linesOf(snapshot).map(withoutNumbers));
  const missing = neighbours.filter((line) => !lines.has(line));
  if (missing.length * 2 > neighbours.length || neighbours.length === 0)
    return `the text that was beside it is missing too (${missing.map((line) => JSON.stringify(line)).join(', ') || 'there was none'})`;
  if (field && !lines.has(field)) return `the field that it was typed into is missing too (${JSON.stringify(field)})`;
  const now = selectedIn(snapshot);
  const other = selected.find(
    (name) => !now.includes(name) && now.length > 0 && snapshot.elements.some((element) => element.name === name),
  );
  return other && `${JSON.stringify(other)} was selected then, and is not now`;
}
