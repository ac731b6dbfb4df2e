import type { Deadline } from '../../system/deadline.js';
import { hasCode } from '../../system/errors.js';
import { descendants, type Snapshot, type UiElement } from '../../tree/element.js';
import { NO_OBSERVER } from '../driver.js';
import type { AppClient } from './app-client.js';
import { DesktopActionContext } from './input/context.js';
import { MAX_WHEEL_STEP_PX, turnWheel } from './input/scroll.js';

const SCROLL_TIMEOUT_MS = 10_000;

/** A long table is read only by the rows that show. */
export async function scrollThrough(
  client: AppClient,
  deadline: Deadline,
  raise: () => Promise<unknown>,
  isDone: (snapshot: Snapshot) => boolean,
): Promise<string | undefined> {
  const context = new DesktopActionContext(
    client,
    deadline,
    NO_OBSERVER,
    await client.read(deadline, { thorough: true }),
  );
  const long = context.now.elements.filter(({ unread }) => unread);
  if (long.length > 0) await raise();
  const end = performance.now() + SCROLL_TIMEOUT_MS;
  for (const { id, frame, unread = 0 } of long) {
    const find = (): UiElement | undefined => context.now.elements.find((element) => element.id === id);
    const rows = (): string =>
      JSON.stringify(descendants(find() ?? (long[0] as UiElement)).map(({ name, value }) => [name, value]));
    // At most one view's height at a time, so that no row is skipped.
    const steps = Math.max(1, Math.floor((frame?.height ?? 0) / MAX_WHEEL_STEP_PX));
    let hasMoved = false;
    for (const direction of ['up', 'down'] as const) {
      for (let earlier = ''; rows() !== earlier; hasMoved ||= rows() !== earlier) {
        const table = find();
        if (!table || performance.now() > end) return `a list with ${unread} more rows is too long to scroll through`;
        earlier = rows();
        try {
          await turnWheel(context, table, direction, steps);
        } catch (error) {
          if (!hasCode(error, 'not_actionable', 'unsupported')) throw error;
          return `a list with ${unread} more rows could not be scrolled`;
        }
        if (isDone(context.now)) return undefined;
      }
    }
    if (!hasMoved) return `a list with ${unread} more rows did not scroll`;
  }
  return undefined;
}
