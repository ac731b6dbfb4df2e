import type { Deadline } from '../../system/deadline.js';
import type { HiddenParts } from '../../tree/view-state.js';
import type { Browsing } from './browser/browsing.js';
import { askFrames } from './waiting.js';

const PAGING_PARAMETER = /[?&](?:page|per_?page|page_?size|limit|offset|cursor|skip|take)=/i;

export async function hiddenPartsOf(browsing: Browsing, deadline: Deadline): Promise<HiddenParts> {
  const frames = await askFrames(browsing, deadline, 'hiddenParts');
  const { entries } = browsing.network.sinceRestart();
  return {
    sections: frames.flatMap(({ sections }) => sections),
    text: frames.map(({ text }) => text).join(' '),
    splitText: frames.map(({ splitText }) => splitText).join(' '),
    pagerIds: frames.flatMap(({ pagerIds }) => pagerIds),
    hasPagedRequest: entries.some(({ url }) => PAGING_PARAMETER.test(url)),
  };
}
