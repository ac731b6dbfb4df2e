// Looks for a text or an element. Finding it is proof. Not finding it counts only once every other cause is ruled out.
import { isDeepStrictEqual } from 'node:util';
import { isJustLoaded } from '../../actions/index.js';
import { title } from '../../locator/describe.js';
import { isReachable, type Snapshot } from '../../tree/element.js';
import { clip, quote } from '../../tree/text.js';
import { occurrences, visibleLines } from '../../tree/visible-text.js';
import type { AssertionContext, Claim } from './definition.js';
import { look, type Subject, waitToSee } from './pixels/index.js';
import { type Unseen, whyUnseen } from './unseen.js';
import { differenceFrom } from './view-history.js';
import { describeWarning, type Warning, warningsIn } from './warnings.js';

const LATE_CONTENT_MS = 5000;

export interface Search extends Claim, Subject, Pick<Unseen, 'isWanted'> {
  anchor?: string;
  /** It counts as missing only from a view where it is known to belong. */
  needsKnownView?: boolean;
  /** An empty view is an answer, as from a program that has exited without output. */
  mayBeEmpty?: boolean;
}

/** With a `doubt`, it was not found and may still be there. `isIncomplete`: not all of the view could be read. */
export type SearchResult = { isFound: boolean; snapshot: Snapshot; doubt?: string; isIncomplete?: boolean };

export const timesIn = (snapshot: Snapshot, text: string, values = false): number =>
  occurrences(visibleLines(snapshot, { values }), text);

export async function search(context: AssertionContext, query: Search): Promise<SearchResult> {
  const { driver, deadline } = context;
  const { anchor, quick } = query;
  // The time since the last load or input counts.
  const { ageMs = 0 } = (!quick && (await driver.activity?.(deadline))) || {};
  const end = performance.now() + (quick ? 0 : LATE_CONTENT_MS - ageMs);
  // "No items" may show only while they load.
  let pending = await driver.waitForIdle(deadline, quick ? 500 : LATE_CONTENT_MS);
  let last = await waitToSee(context, query, Math.max(0, end - performance.now()) / 1000, true);
  const first = last.snapshot;
  if (last.isFound) return { isFound: true, snapshot: first };

  const showsAnchor = async (snapshot: Snapshot): Promise<boolean> => {
    const subject = anchor && { text: anchor, finds: (seen: Snapshot) => timesIn(seen, anchor, true) > 0 };
    return !!subject && (await look({ ...context, sources: undefined }, snapshot, subject)).isFound;
  };
  let [hasAnchor, undrawn] = [await showsAnchor(last.given), last.doubt];
  const { seenPictures } = last;
  const unscrolled = await driver.scrollThrough?.(deadline, async (snapshot, moved) => {
    last = await look(context, snapshot, query, { seenPictures, moved });
    undrawn ??= last.doubt;
    hasAnchor ||= !last.isFound && (await showsAnchor(snapshot));
    return last.isFound;
  });
  if (last.isFound) return { isFound: true, snapshot: last.snapshot };
  pending &&= await driver.waitForIdle(deadline, 100);
  const incomplete = unreadPart(first) ?? pending ?? unscrolled ?? last.snapshot.gaps[0] ?? undrawn;
  const reason =
    otherCause(context, query, first, hasAnchor) ??
    incomplete ??
    (await whyUnseen(context, { labels: [query.text], ...query }, first));
  const doubt = reason && `${quote(clip(query.text, 200))} was not seen, but ${reason}.`;
  return { isFound: false, snapshot: first, doubt, isIncomplete: !!incomplete };
}

function otherCause(
  { driver, state, claim }: AssertionContext,
  query: Search,
  snapshot: Snapshot,
  hasAnchor: boolean,
): string | undefined {
  const { status = 0, redirectedTo } = driver.navigation?.() ?? {};
  if (status >= 400) return `the page answered HTTP ${status}`;
  if (redirectedTo && !state.acceptsRedirect) return `the page redirected to ${quote(clip(redirectedTo, 200))}`;
  const unread = unreadPart(snapshot);
  if (unread) return unread;
  if (!query.mayBeEmpty && visibleLines(snapshot).length === 0 && !snapshot.elements.some(({ parent }) => parent))
    return 'the view is empty';
  const behind = snapshot.elements.flatMap((one) => (isReachable(one) ? [] : [one.name, one.value ?? '']));
  if (occurrences(behind, query.text) > 0) return 'it lies behind a dialog';
  const secret = snapshot.elements.find(({ withheld }) => withheld);
  if (secret) return `the ${title(secret)} shows a text that is never read`;

  const differences = query.views.map((view) => differenceFrom(view, snapshot));
  const isEnough = !query.needsKnownView || differences.some((difference) => !difference);
  const known = [...query.knownWarnings, ...(isEnough ? query.views : []).flatMap(({ warnings }) => warnings)];
  const counts = ({ kind }: Warning): boolean =>
    (kind !== 'busy' && kind !== 'alert' && (kind !== 'message' || !claim?.hasControl || !!query.isWanted)) ||
    // After any other action, an alert is the app's answer to it.
    (!!claim && !!query.isWanted && (kind === 'busy' || (query.views.length > 0 && isJustLoaded(state.actions))));
  const warning = warningsIn(snapshot).find(
    (one) => counts(one) && !known.some((other) => isDeepStrictEqual(one, other)),
  );
  if (warning) return `there is ${describeWarning(warning)}`;
  if (query.anchor) return hasAnchor ? undefined : `neither was the anchor ${quote(query.anchor)}`;
  if (isEnough) return undefined;
  const why = differences.at(-1) ?? 'this session never saw or entered it';
  if (claim && !claim.isSymptom)
    return `${why}. Prove the view: add \`in\`, an anchor, or an assertion among the steps`;
  return `${why}. Give ${claim ? 'anchor_text' : 'anchor'}, a text that shows only on the view where it belongs${snapshot.url ? '' : ', or steps that lead there'}`;
}

function unreadPart({ gaps, elements }: Snapshot): string | undefined {
  if (gaps.length > 0) return `not all could be read (${gaps[0]})`;
  if (elements.some(({ valueCut }) => valueCut)) return 'a text is too long to read whole';
  if (elements.some(({ states }) => states.has('read from pixels')))
    return 'part of the view can be read only from pixels';
  return undefined;
}
