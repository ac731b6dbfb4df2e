// Whether a text shows. That it does is easy to see. That it does not has to be earned.

import { differenceFrom, warningSigns } from '../assertions/shared/view-history.js';
import type { Stage } from '../drivers/stage.js';
import type { Check } from '../ledger/receipts.js';
import { title } from '../locator/describe.js';
import type { Deadline } from '../system/deadline.js';
import { isReachable, type Snapshot } from '../tree/element.js';
import { clip, quote } from '../tree/text.js';
import { occurrences, visibleLines } from '../tree/visible-text.js';

const LATE_CONTENT_MS = 5000;
const LOOK_EVERY_MS = 200;

export interface Search extends Pick<Check, 'views' | 'harmless'> {
  text: string;
  anchor?: string;
  /** The claim is that it is missing, so it has to be known that this is where it belongs. */
  needsControl: boolean;
  /** Whether the text in fields counts. Just after typing it proves nothing. */
  values: boolean;
  /** Leaves out the wait for late content. For trials whose result is confirmed afterwards. */
  hurry?: boolean;
  /** That nothing shows is an answer, as from a program that has ended in silence. */
  mayBeEmpty?: boolean;
  /** For what is not a text, such as an element. */
  finds?(snapshot: Snapshot): boolean;
}

/** With `isBlind`, not all could be read. Any other doubt is whether this is the right view. */
export type Presence = { isThere: boolean; snapshot: Snapshot } | { doubt: string; isBlind: boolean };

export const timesIn = (snapshot: Snapshot, { text, values }: Pick<Search, 'text' | 'values'>): number =>
  occurrences(visibleLines(snapshot, { values }), text);

export async function lookFor(stage: Stage, search: Search, deadline: Deadline): Promise<Presence> {
  const end = performance.now() + (search.hurry ? 0 : LATE_CONTENT_MS);
  const shows = (snapshot: Snapshot): boolean => search.finds?.(snapshot) ?? timesIn(snapshot, search) > 0;
  // "No items" may be only what stands there while they load.
  let unsettled = await stage.calm(deadline, search.hurry ? 500 : LATE_CONTENT_MS);
  let first = await stage.look(deadline);
  while (!shows(first) && performance.now() < end) {
    await deadline.sleep(LOOK_EVERY_MS);
    first = await stage.look(deadline);
  }
  if (shows(first)) return { isThere: true, snapshot: first };

  let snapshot = first;
  let hasAnchor = !!search.anchor && timesIn(first, { text: search.anchor, values: true }) > 0;
  const incomplete = await stage.sweep(deadline, (seen) => {
    snapshot = seen;
    hasAnchor ||= !!search.anchor && timesIn(seen, { text: search.anchor, values: true }) > 0;
    return shows(seen);
  });
  if (shows(snapshot)) return { isThere: true, snapshot };
  unsettled &&= await stage.calm(deadline, 100);
  const blindness = unread(first) ?? unsettled ?? incomplete ?? snapshot.gaps[0];
  const doubt = obstacle(stage, search, first, hasAnchor) ?? blindness;
  return doubt
    ? { doubt: `${quote(clip(search.text, 200))} was not seen, but ${doubt}`, isBlind: !!blindness }
    : { isThere: false, snapshot: first };
}

function obstacle(stage: Stage, search: Search, snapshot: Snapshot, hasAnchor: boolean): string | undefined {
  const { status = 0, redirectedTo } = stage.arrival();
  if (status >= 400) return `the page answered HTTP ${status}`;
  if (redirectedTo) return `the page went on to ${quote(clip(redirectedTo, 200))}`;
  const gap = unread(snapshot);
  if (gap) return gap;
  if (!search.mayBeEmpty && visibleLines(snapshot).length === 0 && !snapshot.elements.some(({ parent }) => parent))
    return 'the view is empty';
  const behind = snapshot.elements
    .filter((element) => !isReachable(element))
    .flatMap(({ name, value = '' }) => [name, value]);
  if (occurrences(behind, search.text) > 0) return 'it lies behind a dialog';
  const secret = snapshot.elements.find(({ withheld }) => withheld);
  if (secret) return `the ${title(secret)} shows a text that is never read`;

  const differences = search.views.map((view) => differenceFrom(view, snapshot));
  const known = search.views.filter((_, index) => !differences[index]);
  const harmless = new Set([
    ...search.harmless,
    ...(known.length > 0 || !search.needsControl ? search.views : []).flatMap((view) => view.harmless),
  ]);
  const sign = warningSigns(snapshot).find((warning) => !harmless.has(warning));
  if (sign) return `there is ${sign}`;
  if (search.anchor) return hasAnchor ? undefined : `neither was the anchor ${quote(search.anchor)}`;
  if (!search.needsControl || known.length > 0) return undefined;
  const why = differences.at(-1) ?? 'this session never saw or entered it';
  return `${why}. Give anchor_text, a text that shows only on the view where it belongs${snapshot.url ? '' : ', or steps that lead there'}`;
}

function unread(snapshot: Snapshot): string | undefined {
  if (snapshot.gaps.length > 0) return `not all could be read (${snapshot.gaps[0]})`;
  if (snapshot.elements.some(({ valueCut }) => valueCut)) return 'a text is too long to read whole';
  if (snapshot.elements.some(({ states }) => states.has('read from pixels')))
    return 'part of the view can be read only from pixels';
  return undefined;
}
