// The places of a view that a search has not looked at: cut texts, collapsed sections and other pages.
import { definitionOf, isJustLoaded, typedIn } from '../../actions/index.js';
import { title } from '../../locator/describe.js';
import { ancestors, isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { AROUND_CONTENT, type Role } from '../../tree/roles.js';
import { clip, fold, quote } from '../../tree/text.js';
import type { HiddenParts } from '../../tree/view-state.js';
import { occurrences, visibleLines } from '../../tree/visible-text.js';
import { type Contained, elementsIn, narrowed } from './container.js';
import type { AssertionContext } from './definition.js';
import { pagerIn } from './paging.js';
import type { KnownView } from './view-history.js';
import { withoutNumbers } from './warnings.js';

const MIN_CUT_LENGTH = 4;
const MENUS: Role[] = ['menu', 'menu button', 'menu item', 'dropdown', 'text field'];
const ARROW = /^[+▸▶►▹›>❯⌄˅▾▼∨]$/u;
// These open controls, and no data. Any other label may hold some.
const NO_CONTENT =
  /^(?:(?:show |more |advanced )?(?:filters?|options|settings|search)|advanced|sort(?: by)?|help|menu|actions)$/i;

export interface Unseen extends Contained {
  /** The texts of which one would show. */
  labels: string[];
  views: KnownView[];
  /** The check fails without it, so every place counts. Otherwise only a sign that it is there does. */
  isWanted?: boolean;
  anchor?: string;
}

export function whyCut(sought: Unseen, snapshot: Snapshot): string | undefined {
  const cut = cutTextIn(visibleLines(narrowed(snapshot, sought)), sought);
  return cut && `it may be the cut text ${quote(clip(cut, 100))}. Open that, or look for the part that shows`;
}

/** For a claim: why something that was not found may still be in this view. */
export async function whyUnseen(
  context: AssertionContext,
  sought: Unseen,
  snapshot: Snapshot,
): Promise<string | undefined> {
  const { driver, deadline, claim, state } = context;
  if (!claim) return undefined;
  const { labels, views, isWanted } = sought;
  const inside = elementsIn(snapshot, sought).filter(isReachable);
  const cut = whyCut(sought, snapshot);
  if (cut) return cut;

  const time = isWanted && timeWith(visibleLines(narrowed(snapshot, sought)), labels);
  if (time) return `it is part of the time ${quote(time)}. Give the whole of that`;

  const joined =
    isWanted &&
    [...labels.map((label) => state.views.joined.hiding(label)), ...views.map((view) => view.joined)].find(Boolean);
  if (joined) return `typing made it part of ${quote(clip(joined, 100))}. Give the text with that whole word`;

  const hidden = await driver.hiddenParts?.(deadline);
  const has = (text = ''): boolean => labels.some((label) => occurrences([text], label) > 0);
  // In a container, the same text may simply be elsewhere.
  if (has(hidden?.splitText) && !visibleLines(snapshot).some(has))
    return 'it shows with a gap inside a word, which only the layout makes. Look at a screenshot';
  const sections = sectionsOf(inside, hidden);
  const holder = sections.find(({ text }) => has(text));
  if (holder) return `it is inside the collapsed ${title(holder.element)}. Open that in the steps`;
  const unread =
    isWanted && sections.find(({ element, text }) => text === undefined && mayHoldContent(element, sections, views));
  if (unread) return collapsed(unread.element);

  const typed = state.actions.filter((action) => !definitionOf(action).loads && typedIn(action).some(has));
  const isData = typed.length > 0 || views.some(({ isEntered }) => isEntered);
  if (isWanted && isData && !sought.in && isJustLoaded(state.actions) && has(hidden?.text))
    return 'it is in the page, and hidden. Add the steps that should show it';
  if (!(isWanted || isData) || claim.isConfirmed || sought.anchor || sought.in) return undefined;
  if (views.some(({ isKeptInField }) => isKeptInField)) return undefined;
  return whyOnOtherPage(snapshot, hidden, views, claim.isSymptom);
}

/** For a claim: why more elements may be in this view than were counted. */
export async function whyUncounted(
  { driver, deadline, claim }: AssertionContext,
  counted: Contained,
  snapshot: Snapshot,
): Promise<string | undefined> {
  if (!claim) return undefined;
  const hidden = await driver.hiddenParts?.(deadline);
  const sections = sectionsOf(elementsIn(snapshot, counted).filter(isReachable), hidden);
  const closed = sections.find(({ element, text }) => text !== '' && mayHoldContent(element, sections, []));
  if (closed) return collapsed(closed.element);
  return claim.isConfirmed || counted.in ? undefined : whyOnOtherPage(snapshot, hidden, []);
}

const collapsed = (toggle: UiElement): string =>
  `the ${title(toggle)} is collapsed. Open it in the steps, or name the place with \`in\``;

function whyOnOtherPage(
  snapshot: Snapshot,
  hidden: HiddenParts | undefined,
  views: KnownView[],
  isSymptom = false,
): string | undefined {
  const known = views.some(({ isEntered }) => isEntered)
    ? views.flatMap(({ afterLists = [] }) => afterLists)
    : undefined;
  const pager = pagerIn(snapshot, hidden ?? {}, known);
  const control = isSymptom ? 'give anchor_text' : 'add `in`, an anchor or an assertion among the steps';
  return pager && `the list has more pages (${title(pager)}). If it belongs on this page, ${control}`;
}

/** One that shows the start or the end of the text, or of the line that it was seen in, and an ellipsis for the rest. */
function cutTextIn(lines: string[], { labels, views }: Unseen): string | undefined {
  const wholes = [...labels, ...views.flatMap(({ line }) => line ?? [])].map(fold);
  return lines.find((line) => {
    const parts = /[…⋯‥]|\.\.|・・・/.test(line) ? fold(line).split(/ ?\[?(?:\.{2,}|⋯+|・{3})\]? ?/) : [];
    return parts.some((part, at) =>
      wholes.some(
        (whole) =>
          (at < parts.length - 1 && endsWithStartOf(part, whole)) ||
          (at > 0 && parts[0] === '' && endsWithStartOf(reversed(part), reversed(whole))),
      ),
    );
  });
}

/** A number counts only whole, but a person sees 45 minutes in "00:45:00". */
function timeWith(lines: string[], labels: string[]): string | undefined {
  const times = fold(lines.join(' ')).match(/\d+(?::\d\d)+/g) ?? [];
  return times.find((time) => labels.some((label) => `:${time}:`.includes(`:${fold(label)}:`)));
}

const reversed = (text: string): string => [...text].reverse().join('');

/** "1. Water the" ends with the start of "Water the ferns". */
function endsWithStartOf(shown: string, whole: string): boolean {
  const starts = [0, ...[...shown.matchAll(/[^\p{L}\p{N}]/gu)].map(({ index }) => index + 1)];
  return starts.some((at) => {
    const end = shown.slice(at);
    return (
      end.length >= Math.min(MIN_CUT_LENGTH, shown.length || 1) && end.length < whole.length && whole.startsWith(end)
    );
  });
}

function sectionsOf(elements: UiElement[], hidden: HiddenParts | undefined): { element: UiElement; text?: string }[] {
  if (!hidden)
    return elements.flatMap((element) =>
      element.states.has('collapsed') && !MENUS.includes(element.role) ? { element } : [],
    );
  const byId = new Map(elements.map((element) => [element.id, element]));
  return hidden.sections.flatMap(({ id, text }) => {
    const element = byId.get(id);
    return element ? { element, text } : [];
  });
}

/** The toggles of a site's menu and of each row's actions do not, unless they were open when the text was seen. */
function mayHoldContent(element: UiElement, sections: { element: UiElement }[], views: KnownView[]): boolean {
  const { name, role, parent } = element;
  if (views.some(({ expanded }) => expanded?.includes(withoutNumbers(name)))) return true;
  if (NO_CONTENT.test(name) || ancestors(element).some((one) => AROUND_CONTENT.includes(one.role))) return false;
  const isRepeated = sections.some((other) => other.element !== element && other.element.name === name);
  if (role === 'button' && isRepeated && rowOf(element) && !ARROW.test(name)) return false;
  return /[\p{L}\p{N}]/u.test(name) || ARROW.test(name) || !!parent?.children.some((one) => one.role === 'heading');
}
