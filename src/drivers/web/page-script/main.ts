// Runs in every frame before the page's own scripts. It is bundled into one file by scripts/build.mjs.

import { PAGE_API_KEY, type PageApi } from '../page-api.js';
import { activity, hasParsed, pending, saveWork, settle, watchActivity } from './activity.js';
import { aim, hitTestFrame } from './aim.js';
import { sharedWorkers, watchChannels } from './channels.js';
import { columnBody } from './columns.js';
import { markPurposes } from './commands.js';
import { contrastIn, paintText } from './contrast.js';
import { watchWrites } from './data-version.js';
import { links, storage, timings } from './document.js';
import { elementAt } from './dom.js';
import * as editing from './editing.js';
import { guard, guardResult, installGuard } from './guard.js';
import { idOf, nodeOf } from './handles.js';
import { hiddenParts } from './hidden.js';
import { installHooks } from './hooks.js';
import { inspect } from './inspect.js';
import { layout } from './layout.js';
import { iframeSelector, locatorOf, relate } from './locator.js';
import { addMarkup } from './markup.js';
import { forgetTexts, messagesSinceAction, textsSinceAction, watchPassingTexts } from './passing-texts.js';
import { watchPermissions } from './permissions.js';
import { mayBeUndrawn, pictures, reveal, scrollBack } from './pictures.js';
import { isQuiet, watchQuiet } from './quiet.js';
import { hasUndrawnItems, scroll, scrollPositions, scrollThrough } from './scroll.js';
import { signsOf } from './signs.js';
import { checkVisibility } from './visibility.js';
import { read } from './walk.js';

const nodesOf = (ids: string[]): Node[] => ids.flatMap((id) => nodeOf(id) ?? []);

const api: PageApi = {
  read(options) {
    if (options.mark) forgetTexts();
    const tree = read(options);
    markPurposes(tree.root);
    if (options.markup) addMarkup(tree.root);
    return { ...tree, signs: { ...signsOf(tree.text), messages: messagesSinceAction() } };
  },
  activity,
  isQuiet,
  saveWork,
  hiddenParts,
  settle: async (...args) => ({ ...(await settle(...args)), sharedWorkers: [...sharedWorkers] }),
  pending,
  hasParsed,
  aim,
  hitTestFrame,
  guard,
  guardResult,
  scroll,
  scrollThrough,
  hasUndrawnItems,
  scrollPositions,
  isAt: (id, { x, y }) => elementAt(x, y) === nodeOf(id),
  pictures,
  reveal,
  scrollBack,
  mayBeUndrawn,
  locatorOf,
  columnBody,
  textsSinceAction,
  iframeSelector,
  inspect,
  visibility: (ids, inner) => checkVisibility(nodesOf(ids), inner),
  paintText: (ids = [], group = 0, paint) => paintText(nodesOf(ids), { group, paint }),
  contrastIn,
  layout,
  links,
  timings,
  hasDatabases: async () => (await indexedDB.databases().catch(() => [])).length > 0,
  storage,
  ...editing,
};
const { stringify } = JSON;

// Prototype.js gives arrays a toJSON that turns them into strings.
function unconverted(this: Record<string, unknown>, key: string): unknown {
  return this[key];
}

async function call(method: keyof PageApi, args: unknown[]): Promise<string> {
  const result = await (api[method] as (...given: unknown[]) => unknown)(...args);
  return stringify({ result }, 'toJSON' in Array.prototype ? unconverted : undefined);
}

if (!(Symbol.for(PAGE_API_KEY) in window)) {
  Object.defineProperty(window, Symbol.for(PAGE_API_KEY), { value: Object.freeze({ call, idOf, nodeOf, relate }) });
  installGuard();
  installHooks();
  watchPassingTexts();
  watchWrites();
  watchActivity();
  watchChannels();
  watchPermissions();
  watchQuiet();
}
