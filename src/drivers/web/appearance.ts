// How an element of a page looks to a user: whether all of it shows, and the contrast of its text.
import type { Deadline } from '../../system/deadline.js';
import type { UiElement } from '../../tree/element.js';
import type { Contrast, Visibility } from '../driver.js';
import { screenshotOf } from './screenshots.js';
import type { Host, WebSnapshot } from './snapshot.js';

const PAINTS = ['black', 'white', 'transparent', 'solid'];
const MAX_TEXT_STYLES = 12;

/** A text may be a run of several nodes. */
function idsOf(element: UiElement, { parts }: WebSnapshot): string[] {
  const own = element.role === 'text' ? parts.get(element) : undefined;
  return own?.length ? own.map(({ id }) => id) : [element.id];
}

export async function visibilityOf(element: UiElement, snapshot: WebSnapshot, deadline: Deadline): Promise<Visibility> {
  const { tab, hosts } = snapshot;
  let host = hosts.get(element) as Host;
  let seen = await tab.ask(host.frame, deadline, 'visibility', idsOf(element, snapshot));
  // Each page around a frame may hide the same area.
  for (; seen.area && host.outer; host = host.outer.host)
    seen = await tab.ask(host.outer.host.frame, deadline, 'visibility', [host.outer.iframeId], seen.area);
  return seen;
}

/** That of its weakest text. */
export async function contrastOf(element: UiElement, snapshot: WebSnapshot, deadline: Deadline): Promise<Contrast> {
  const { tab, hosts } = snapshot;
  const [{ frame }, ids] = [hosts.get(element) as Host, idsOf(element, snapshot)];
  const { groups } = await tab.ask(frame, deadline, 'paintText', ids, 0);
  if (groups === 0) return { doubt: 'has no text' };
  if (groups > MAX_TEXT_STYLES) return { doubt: `has text in ${groups} styles. Name a part of it` };
  let [low, high] = [Infinity, Infinity];
  try {
    for (let group = 0; group < groups; group++) {
      const screenshots: string[] = [];
      let doubt: string | undefined;
      for (const paint of PAINTS) {
        ({ doubt } = await tab.ask(frame, deadline, 'paintText', ids, group, paint));
        screenshots.push((await screenshotOf(tab, deadline)).bytes.toString('base64'));
      }
      if (doubt === 'picture') return { doubt: 'has text that is drawn as a picture, and has no one colour' };
      const ratio = await tab.ask(frame, deadline, 'contrastIn', screenshots);
      // An outline or a shadow may supply the contrast that the colour lacks.
      if (ratio) [low, high] = [Math.min(low, ratio.low), Math.min(high, doubt ? 21 : ratio.high)];
    }
  } finally {
    tab.askWithoutWaiting(frame, 'paintText');
  }
  return low === Infinity ? { doubt: 'has no text that shows' } : { low, high };
}
