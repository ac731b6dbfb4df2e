import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { DRAG_HOLD_MS, dragHold, named } from './shared/fields.js';

const DRAG_HELPER = `/** In small moves, as libraries begin a drag only once the pointer has travelled. */
async function drag(source: Locator, target: Locator, offset = { x: 0, y: 0 }, holdMs = ${DRAG_HOLD_MS}): Promise<void> {
  const { mouse } = source.page();
  // The drag may change which element a locator matches.
  const [start, end] = [await source.elementHandle(), await target.elementHandle()];
  const centre = async (element: typeof start): Promise<[number, number]> => {
    await element?.scrollIntoViewIfNeeded();
    const box = await element?.boundingBox();
    if (!box) throw new Error('An end of the drag does not show.');
    // Of the part in the window: it may be wider.
    const { width, height } = source.page().viewportSize() ?? { width: Infinity, height: Infinity };
    return [
      (Math.max(box.x, 0) + Math.min(box.x + box.width, width)) / 2,
      (Math.max(box.y, 0) + Math.min(box.y + box.height, height)) / 2,
    ];
  };
  // It waits until nothing covers it.
  await start?.hover();
  const [x, y] = await centre(start);
  await mouse.move(x, y);
  await mouse.down();
  // By the page's clock: a busy page handles input before the timer that it set on the press.
  await source.page().evaluate((ms) => new Promise((done) => setTimeout(done, ms)), holdMs);
  await mouse.move(x + 6, y + 6, { steps: 2 });
  const [endX, endY] = await centre(end);
  const to = [endX + offset.x, endY + offset.y] as const;
  await mouse.move(...to, { steps: 8 });
  await mouse.move(...to);
  // A page learns what is under the pointer only as it draws.
  await source.page().evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100))));
  await mouse.up();
}
`;

export const drag = defineAction({
  name: 'drag',
  about: 'Drags one element onto another.',
  fields: { from: phrase, to: phrase, hold_ms: dragHold },
  fromFields: ({ from, to, hold_ms }): { target: string; onto: string; holdMs?: number } => ({
    target: from,
    onto: to,
    holdMs: hold_ms,
  }),
  toFields: ({ target, onto, holdMs }) => ({ from: target, to: onto, hold_ms: holdMs }),
  opensDialogs: true,
  words: ({ target, onto }) => `drag ${named(target)} onto ${named(onto)}`,
  descriptions: ({ target, onto }, change) => ({ target: change(target), onto: change(onto) }),
  playwright({ target, onto, holdMs }, writer) {
    writer.use(DRAG_HELPER);
    const offset = writer.offset(1);
    const ends = [
      writer.locator(target),
      writer.locator(onto, { nth: 1 }),
      ...(holdMs === undefined ? (offset ? [offset] : []) : [offset ?? { x: 0, y: 0 }, holdMs]).map((value) =>
        JSON.stringify(value),
      ),
    ];
    return [`await drag(${ends.join(', ')});`];
  },
});
