import { phrase } from '../steps/syntax.js';
import { choice, whole } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { named } from './shared/fields.js';

export const DIRECTIONS = ['up', 'down', 'left', 'right'] as const;
export type Direction = (typeof DIRECTIONS)[number];

const STEP_PX = 100;
const VECTORS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;

/** How far a page scrolls, in pixels. */
export function scrollDelta(direction: Direction, amount: number): [dx: number, dy: number] {
  const [x, y] = VECTORS[direction];
  return [x * amount * STEP_PX, y * amount * STEP_PX];
}

const SCROLL_HELPER = `/** Scrolls the pane around an element, or else the page or its largest pane, by less than one view. */
async function scroll(over: Locator, dx: number, dy: number): Promise<void> {
  await over.evaluate((element, [left, top]) => {
    const panes = [...document.querySelectorAll('body, body *')].filter((pane) =>
      /auto|scroll/.test(getComputedStyle(pane).overflow) && (pane.scrollHeight > pane.clientHeight || pane.scrollWidth > pane.clientWidth));
    const around = panes.filter((pane) => pane.contains(element)).slice(-1);
    const inDialog = panes.filter((pane) => pane.closest(':modal, [aria-modal=true]'));
    const largest = (list: Element[]) => list.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight);
    const within = (distance: number, size: number) => Math.sign(distance) * Math.min(Math.abs(distance), size * 0.9);
    for (const pane of [around, largest(inDialog)].find(({ length }) => length) ?? [document.scrollingElement!, ...largest(panes)]) {
      const from = pane.scrollLeft + pane.scrollTop;
      pane.scrollBy({ left: within(left, pane.clientWidth), top: within(top, pane.clientHeight), behavior: 'instant' });
      if (pane.scrollLeft + pane.scrollTop !== from) return;
    }
  }, [dx, dy]);
}
`;

export const scroll = defineAction({
  about: 'Turns the mouse wheel over an element, or over the largest area.',
  short: 'direction',
  effect: 'view',
  fields: { direction: choice(DIRECTIONS), amount: whole(1, 100).default(5), target: phrase.optional() },
  toFields: (action) => ({ ...action, target: action.target || undefined }),
  words: ({ target, direction }) => `scroll ${target ? `${named(target)} ` : ''}${direction}`,
  playwright({ target, direction, amount }, writer) {
    writer.use(SCROLL_HELPER);
    const over = target ? writer.locator(target) : "page.locator(':root')";
    return [`await scroll(${over}, ${scrollDelta(direction, amount).join(', ')});`];
  },
});
