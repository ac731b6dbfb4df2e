import { DesktopDriver } from '../drivers/desktop/driver.js';
import { WebDriver } from '../drivers/web/driver.js';
import { captureState } from '../drivers/web/state.js';
import type { Deadline } from '../system/deadline.js';
import type { Checkpoint, Session } from './session.js';

const MAX_CHECKPOINTS = 200;

/** How the app stands now, as a place to begin from. */
export async function presentMark({ surface, run }: Session, deadline: Deadline): Promise<Checkpoint | undefined> {
  const afterCall = run.count('step');
  if (surface instanceof DesktopDriver)
    return { afterCall, start: surface.app.command ?? { target: surface.app.id, args: [] } };
  if (!(surface instanceof WebDriver)) return undefined;
  const { browsing } = surface;
  // A page that does not answer has no storage to give, and a replay then begins without any.
  const state = await captureState(browsing, deadline).catch(() => undefined);
  return {
    afterCall,
    start: { url: surface.subject.url },
    setup: { headless: browsing.headless, options: { ...browsing.options }, state },
  };
}

export async function setMark(session: Session, deadline: Deadline): Promise<void> {
  const mark = await presentMark(session, deadline);
  if (mark) session.marks.push(mark);
  // The first is where a self-contained script begins.
  if (session.marks.length > MAX_CHECKPOINTS) session.marks.splice(1, 1);
}
