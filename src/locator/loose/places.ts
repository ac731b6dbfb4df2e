// The parts of a page that people name without a title: "the toolbar", "the menu", "the top right".
import { ancestors, descendants, isReachable, type Snapshot, type UiElement, windowOf } from '../../tree/element.js';
import { bottom, centre, type Rect, right, union } from '../../tree/geometry.js';
import { rowOf } from '../../tree/neighbours.js';
import { isControl, type Role } from '../../tree/roles.js';
import { setOf } from '../../tree/text.js';
import { codeTermsOf } from './terms.js';

// As shares of the page's height or width.
const MAX_BAR_DEPTH = 0.25;
const MAX_SIDEBAR_WIDTH = 0.4;
const MAX_MARGIN = 0.12;
const MIN_SIDE_SHARE = 0.45;
// In pixels.
const MAX_BAR_HEIGHT = 80;
const MIN_POPUP_HEIGHT = 40;
const MIN_LEAD = 12;

type Test = (element: UiElement) => boolean;

const NO_FRAME: Rect = { x: 0, y: 0, width: 0, height: 0 };
export const frameOf = ({ frame }: UiElement): Rect => frame ?? NO_FRAME;
const pageOf = (element: UiElement): Rect => frameOf(windowOf(element));
const around = (element: UiElement): UiElement[] => ancestors(element).slice(0, -1);

const isMarked = (element: UiElement, roles: Role[], code: RegExp): boolean =>
  around(element).some(
    (box) =>
      roles.includes(box.role) ||
      // The app's outermost box often has classes such as "with-sidebar".
      (!fillsPage(box) && codeTermsOf(box.markup?.boxWords ?? '').some((word) => code.test(word))),
  );

function fillsPage(box: UiElement): boolean {
  const [{ width, height }, page] = [frameOf(box), pageOf(box)];
  return width >= page.width * 0.9 && height >= page.height * 0.7;
}

/** Drawn over other content, unlike the panes of an app that positions all its boxes. */
function isPopup(box: UiElement): boolean {
  if (['dialog', 'popup menu', 'popover'].includes(box.role) || box.drawnAs === 'popup menu') return true;
  // Two suggestions may be lower than a bar.
  const isStack =
    box.role === 'list' && box.children.length > 1 && box.children.every((item) => item.markup?.isRepeated);
  if (!box.markup?.isFloating || fillsPage(box) || (frameOf(box).height < MIN_POPUP_HEIGHT && !isStack)) return false;
  const isOverlay = codeTermsOf(box.markup.boxWords).some((word) => /menu|drop|pop|dialog|modal|window/.test(word));
  const [own, page] = [frameOf(box), pageOf(box)];
  return isOverlay ? own.height < page.height * 0.98 : own.x > 2 && right(own) < page.width - 2;
}

export const popupOf = (element: UiElement): UiElement | undefined => around(element).find(isPopup);

const isDialog = ({ role, markup }: UiElement): boolean =>
  role === 'dialog' ||
  codeTermsOf(markup?.boxWords ?? '').some((word) => /^(?:dialog|modal|window|confirm)/.test(word));

/** A dialog asks a question, or has a sentence. */
const isDialogText = ({ role, name }: UiElement): boolean =>
  role === 'heading' || (role === 'text' && /\S \S.*[.?]$/.test(name) && !name.endsWith('..'));

const isMenuList = (box: UiElement | undefined): boolean => box?.role === 'popup menu' || box?.drawnAs === 'popup menu';

/** A dialog's layer may fill the page, with the dialog in its middle. */
const isInDialog: Test = (element) =>
  popupOf(element)
    ? !isMenuList(popupOf(element))
    : around(element).some((box) => !!box.markup?.isFloating && isDialog(box) && !descendants(box).every(isReachable));

export function isInMenu(element: UiElement): boolean {
  const popup = popupOf(element);
  return !!element.isInClosedMenu || (!!popup && !isDialog(popup) && !descendants(popup).some(isDialogText));
}

export const isInTabBar: Test = (element) =>
  [element, ...around(element).slice(0, 3)].some(
    ({ role, markup }) => role === 'tab list' || codeTermsOf(markup?.boxWords ?? '').includes('tab'),
  );

const isInTopBar: Test = (element) =>
  isMarked(element, ['header', 'menu bar'], /^(?:header|topbar|navbar|masthead|menubar)$/) ||
  (bottom(frameOf(element)) <= pageOf(element).height * MAX_BAR_DEPTH && isInLine(element) && !popupOf(element));

/** It has other controls beside it, in a box of one line that is no table's row. */
const isInLine: Test = (element) =>
  element.column === undefined &&
  !around(element).some(({ column }) => column !== undefined) &&
  around(element).some(
    (box) => frameOf(box).height <= MAX_BAR_HEIGHT && descendants(box).filter(({ role }) => isControl(role)).length > 1,
  );

const isInNavigation: Test = (element) =>
  isMarked(element, ['navigation', 'menu bar', 'tab list'], /^(?:nav|navbar|navigation|\w*menu|menubar)$/);

function isInSidebar(element: UiElement): boolean {
  const page = pageOf(element);
  const isNarrow = ({ width }: Rect): boolean => width <= page.width * MAX_SIDEBAR_WIDTH;
  const isAtEdge = (box: Rect): boolean =>
    box.x < page.width * MAX_MARGIN || right(box) > page.width * (1 - MAX_MARGIN);
  return around(element).some((box) => {
    const frame = frameOf(box);
    if (box.role === 'sidebar' || box.region?.kind === 'sidebar') return true;
    if (codeTermsOf(box.markup?.boxWords ?? '').includes('sidebar')) return frame.width < page.width * 0.6;
    return (
      isNarrow(frame) &&
      isAtEdge(frame) &&
      frame.height > Math.max(frame.width / 2, MAX_BAR_HEIGHT) &&
      (frame.x <= 0 || !isPopup(box))
    );
  });
}

const isInFooter: Test = (element) =>
  isMarked(element, ['footer', 'status bar'], /^(?:footer|statusbar)$/) ||
  frameOf(element).y >= pageOf(element).height * (1 - MAX_BAR_DEPTH / 2);

const isInToolbar: Test = (element) =>
  isMarked(element, ['toolbar'], /^(?:toolbar|tool)$/) || (isInTopBar(element) && !isInSidebar(element));

export const isInHeaderRow: Test = (element) => around(element).some(({ isHeader }) => isHeader);

export const isInItem: Test = (element) =>
  !!rowOf(element) || [element, ...around(element)].some(({ markup }) => markup?.isRepeated);

const PLACES: [words: string, test: Test][] = [
  ['popup popover overlay', (element) => !!popupOf(element)],
  ['dialog modal window', isInDialog],
  ['contextmenu dropdown submenu', isInMenu],
  ['menu', (element) => isInMenu(element) || isInNavigation(element) || (isInSidebar(element) && isInItem(element))],
  ['toolbar', isInToolbar],
  ['headerrow', isInHeaderRow],
  ['calendar', (element) => isMarked(element, [], /^(?:cal|calendar|datepicker|picker)$/) || !!popupOf(element)],
  ['header topbar', isInTopBar],
  ['banner', (element) => isInTopBar(element) || isMarked(element, [], /^(?:alert|banner|notice)$/)],
  ['notification toast', (element) => isMarked(element, ['alert'], /^(?:notification|toast|snackbar)$/)],
  ['bar', (element) => isInTopBar(element) || isInToolbar(element) || isInFooter(element)],
  [
    'menubar navbar nav navigation',
    (element) => isInNavigation(element) || isInTopBar(element) || isInSidebar(element),
  ],
  ['tab tabbar', (element) => isInTabBar(element) || isInNavigation(element)],
  ['sidebar side', isInSidebar],
  ['footer statusbar', isInFooter],
  ['table grid', (element) => around(element).some(({ role }) => role === 'table' || role === 'row')],
  ['row list item entry card tile line tree', isInItem],
  ['form', (element) => around(element).some(({ role }) => role === 'form') || !isInTopBar(element)],
];
const BY_WORD = new Map(PLACES.flatMap(([words, test]) => words.split(' ').map((word) => [word, test] as const)));

/** They say only that the rest of the phrase names a part of the page. */
export const ANY_PLACE = setOf(
  'section panel pane area box group block page screen corner edge body content main open opened heading title label text column field link button icon checkbox dropdown',
);

export const isPlace = (term: string): boolean => BY_WORD.has(term);
export const isInPlace = (element: UiElement, term: string): boolean => !!BY_WORD.get(term)?.(element);

const DIRECTIONS = new Map<string, ['x' | 'y', 1 | -1]>([
  ['top', ['y', -1]],
  ['upper', ['y', -1]],
  ['bottom', ['y', 1]],
  ['lower', ['y', 1]],
  ['left', ['x', -1]],
  ['right', ['x', 1]],
]);

export const isDirection = (term: string): boolean => DIRECTIONS.has(term);

const contentCache = new WeakMap<Snapshot, Rect>();

function contentFrameOf(snapshot: Snapshot): Rect {
  const frames = (): Rect[] =>
    snapshot.elements.flatMap(({ frame, children }) => (children.length === 0 && frame) || []);
  const content = contentCache.get(snapshot) ?? frames().reduce(union);
  contentCache.set(snapshot, content);
  return content;
}

/** Whether it is on that side of its dialog or form, of the window, or of what the page holds. */
export function isOnSide(snapshot: Snapshot, element: UiElement, direction: string): boolean {
  const [axis = 'x', sign = 1] = DIRECTIONS.get(direction) ?? [];
  const boxes = around(element).filter((box) => isPopup(box) || box.role === 'form');
  return [...boxes.map(frameOf), pageOf(element), contentFrameOf(snapshot)].some((box) => {
    const share = (centre(frameOf(element))[axis] - box[axis]) / (axis === 'x' ? box.width : box.height);
    return (sign > 0 ? share : 1 - share) >= MIN_SIDE_SHARE;
  });
}

/** Those that lie farthest in all of these directions. */
export function farthest(elements: UiElement[], directions: string[]): UiElement[] {
  const leads = (one: UiElement, other: UiElement): number[] =>
    directions.map((direction) => {
      const [axis = 'x', sign = 1] = DIRECTIONS.get(direction) ?? [];
      return (centre(frameOf(one))[axis] - centre(frameOf(other))[axis]) * sign;
    });
  const beats = (one: UiElement, other: UiElement): boolean =>
    leads(one, other).every((lead) => lead > -MIN_LEAD) && leads(one, other).some((lead) => lead > MIN_LEAD);
  return elements.filter((element) => !elements.some((other) => beats(other, element)));
}
