import type { ProcessRef } from '../../drivers/desktop/protocol/methods.js';
import { intersection, isCaretSized } from '../../tree/geometry.js';
import type { Events } from './addon.js';
import { x11 } from './display.js';
import { catchUpOnEvents, whileListening } from './events.js';
import { stack, type TopLevel } from './windows.js';

export interface Activity {
  /** When the app last drew more than a caret, or opened or closed a window. Undefined if it has not. */
  lastChange: number | undefined;
  /** When it last drew anything, however small. */
  lastPaint: number;
  hasChanged(): boolean;
}

let watchers = 0;

export async function watchingActivity<T>(app: ProcessRef, work: (activity: Activity) => Promise<T>): Promise<T> {
  const ownWindows = (): TopLevel[] => stack().filter(({ pid }) => pid === app.pid);
  const layoutOf = (list: TopLevel[]): string => JSON.stringify(list.map(({ outer, outerRect }) => [outer, outerRect]));
  const activity: Activity = {
    lastChange: undefined,
    lastPaint: 0,
    hasChanged: () => {
      catchUpOnEvents();
      return activity.lastChange !== undefined;
    },
  };
  let windows = ownWindows();
  const note = ({ painted, windowChanges }: Events): void => {
    const earlier = windows;
    if (windowChanges > 0) windows = ownWindows();
    const own = painted.filter((rect) => windows.some(({ outerRect }) => intersection(rect, outerRect)));
    if (own.length > 0) activity.lastPaint = performance.now();
    const hasDrawn = own.some((rect) => !isCaretSized(rect));
    if (hasDrawn || (windows !== earlier && layoutOf(windows) !== layoutOf(earlier)))
      activity.lastChange = performance.now();
  };

  if (watchers++ === 0) x11().watchPaint(true);
  try {
    // A new damage object begins by reporting the whole screen.
    catchUpOnEvents();
    return await whileListening(note, () => work(activity));
  } finally {
    if (--watchers === 0) x11().watchPaint(false);
  }
}
