import type { Page } from 'playwright-core';
import type { ActionOf } from '../../actions/index.js';
import { INJECT_FAULT } from '../../actions/shared/web-faults.js';
import type { Deadline } from '../../system/deadline.js';
import { type InjectedFault, SAVE_GRACE_MS, type WriteWatch } from '../driver.js';
import type { Browsing } from './browser/browsing.js';
import { READING_METHODS } from './methods.js';
import { pendingWork } from './waiting.js';

interface PageFault {
  hasTakenEffect: boolean;
  dialogs: string[];
  held: Promise<void>;
  end(): Promise<void>;
}

const inject: (page: Page, fault: object) => Promise<PageFault> = (...args) =>
  new Function(`${INJECT_FAULT}; return injectFault`)()(...args);

export async function injectFault(
  browsing: Browsing,
  action: ActionOf<'fault'>,
  deadline: Deadline,
): Promise<InjectedFault> {
  const fault = await deadline.wait(inject(browsing.tab.page, action));
  let released = fault.held;
  return {
    async release(inner) {
      if (fault.held === released) return;
      released = fault.held;
      await inner.wait(released);
      await pendingWork(browsing, inner, SAVE_GRACE_MS);
    },
    async end(inner) {
      // A page that has hung or gone needs no clearing up.
      await inner.waitUpTo(
        SAVE_GRACE_MS,
        fault.end().catch(() => {}),
      );
      // The restart has to go through, and a warning against it is the app's report.
      browsing.dialogs.acceptsUnload = true;
      // An app may send what it has queued once it is online again.
      if (action.name !== 'offline') return;
      await inner.sleep(SAVE_GRACE_MS);
      await pendingWork(browsing, inner, SAVE_GRACE_MS);
    },
    async outcome() {
      browsing.dialogs.acceptsUnload = false;
      return { ...fault, hasAsked: fault.dialogs.includes(''), dialogs: fault.dialogs.filter(Boolean) };
    },
  };
}

export function watchWrites({ network, context }: Browsing): WriteWatch {
  let seen = network.newest;
  const dialogs: string[] = [];
  context.on('dialog', (dialog) => dialogs.push(dialog.message()));
  return async () => {
    const entries = network.log.entries.filter(({ number }) => number > seen);
    seen = network.newest;
    const writes = entries
      .filter(({ method, type }) => !READING_METHODS.includes(method) && type !== 'ping')
      .map(({ method, url, requestBody: body = '' }) => ({ kind: 'request' as const, method, url, body }));
    return { writes, dialogs: dialogs.splice(0) };
  };
}
