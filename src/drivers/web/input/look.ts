// Asks the page and its pixels what an action did, where the tree shows nothing.
import { isOnlyFocusMoved } from '../../../outline/diff.js';
import { focusedIn } from '../../../tree/element.js';
import { categoryOf } from '../../../tree/roles.js';
import { normalize, quote } from '../../../tree/text.js';
import type { PixelChange } from '../../driver.js';
import { pixelChange } from '../../pixel-changes.js';
import type { Tab } from '../browser/tab.js';
import { beginCapture, type Capture, jpegScreenshotOf, latestCaptures } from '../screenshots.js';
import type { WebSnapshot } from '../snapshot.js';
import type { WebActionContext } from './context.js';

const MAX_MESSAGES = 3;

/** How each tab stood after its last action, and the element that the pointer was left on. */
const lastSeen = new WeakMap<Tab, { layout: string; pointerOn?: string }>();

const versionsOf = ({ hosts }: WebSnapshot): string =>
  [...new Set(hosts.values())].map(({ version }) => version).join();

/** Differs once the markup has changed, or anything has scrolled. */
const layoutOf = (snapshot: WebSnapshot): string =>
  `${snapshot.windows[0]?.id} ${versionsOf(snapshot)} ${snapshot.elements.reduce((sum, { frame }) => sum + (frame ? frame.x + 3 * frame.y : 0), 0)}`;

/** Lets the screenshot of a page that has just loaded serve its first click. */
export const noteLoaded = (tab: Tab, snapshot: WebSnapshot): void =>
  void lastSeen.set(tab, { ...lastSeen.get(tab), layout: layoutOf(snapshot) });

/** The screenshot of the last action serves as the one before this, unless the page has changed since. */
export async function captureBefore({
  tab,
  before,
  deadline,
  hasScrolled,
}: WebActionContext): Promise<Awaited<Capture> | undefined> {
  const isCurrent = !hasScrolled && lastSeen.get(tab)?.layout === layoutOf(before);
  const capture = (isCurrent && latestCaptures.get(tab)) || beginCapture(tab);
  return tab.withTimeout(deadline, () => capture.catch(() => undefined));
}

export async function compareLook(context: WebActionContext): Promise<PixelChange | undefined> {
  const { tab, before, now, deadline, baseline } = context;
  if (!now.hosts || !before.hosts || !context.observer.comparesPixels) return undefined;
  const elementWith = (id: string | undefined) => now.elements.find((element) => element.id === id);
  const [target, previous] = [elementWith(context.pointerOn), elementWith(lastSeen.get(tab)?.pointerOn)];
  lastSeen.set(tab, { layout: layoutOf(now), pointerOn: (target ?? previous)?.id });
  if (before.windows[0]?.id !== now.windows[0]?.id || !isOnlyFocusMoved(before, now)) return undefined;
  const messages = await passedMessages(context);
  if (messages.length > 0) return { hasChanged: true, what: `${messages.join(' and ')} showed for a moment` };
  // A click into a field is for the focus.
  const isFocused = target && categoryOf(target.role) === 'edit' && focusedIn(before)?.id !== target.id;
  if (!baseline || isFocused) return undefined;
  // The one that was begun with the last input may have caught a transition at its start.
  context.capture = beginCapture(tab);
  return pixelChange({
    before: await jpegScreenshotOf(tab, deadline, Promise.resolve(baseline)),
    after: await jpegScreenshotOf(tab, deadline, context.capture),
    snapshots: [before, now],
    target,
    previous,
    isMarkupChanged: versionsOf(before) !== versionsOf(now),
  });
}

async function passedMessages(context: WebActionContext): Promise<string[]> {
  const { before, now } = context;
  if (versionsOf(before) === versionsOf(now)) return [];
  const texts = await Promise.all(
    [...new Set(now.hosts.values())].map((host) => context.ask(host, 'textsSinceAction')),
  );
  return goneFrom(now, texts.flat()).map((text) => quote(text));
}

/** The first few of the texts that no longer show. */
export function goneFrom({ lines = [], elements }: WebSnapshot, texts: string[]): string[] {
  if (texts.length === 0) return [];
  const squeezed = (text: string): string => normalize(text).replaceAll(' ', '');
  const shown = squeezed([...lines, ...elements.map(({ name }) => name)].join(''));
  return texts.filter((text) => !shown.includes(squeezed(text))).slice(0, MAX_MESSAGES);
}
