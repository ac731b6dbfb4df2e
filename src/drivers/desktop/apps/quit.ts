import { title } from '../../../locator/describe.js';
import { outline } from '../../../outline/outline.js';
import type { Deadline } from '../../../system/deadline.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import { frontDialog } from '../../../tree/dialogs.js';
import type { Snapshot } from '../../../tree/element.js';
import { AppClient } from '../app-client.js';
import { type Apps, refOf } from './apps.js';
import { type ExitStatus, exitStatusOf, type KnownApp } from './exit-status.js';
import { nameWithPid } from './match.js';

const POLL_MS = 15;
const LOOK_EVERY_MS = 400;
// By then an app that is ending by itself has mostly done so.
const WINDOWLESS_LOOKS = 3;
const QUESTION_BUDGET = 1500;
const TERMINATE_TIMEOUT_MS = 3000;
const FORCE = 'screen_quit with force: true kills the app, and loses what it has not saved.';

/** Asks an app to quit, or kills it, and sees its process end. A question that it asks is left for the caller. */
export async function quitApp(
  apps: Apps,
  app: KnownApp,
  force: boolean,
  waitMs: number,
  deadline: Deadline,
): Promise<ExitStatus> {
  await new AppClient(apps.helper, app).call('quit', { force }, deadline);
  return waitForExit(apps, app, force, waitMs, deadline);
}

/** Sends the signal that an app may handle, and then the one that it cannot. */
export async function terminate(apps: Apps, app: KnownApp, deadline: Deadline): Promise<void> {
  const waitMs = TERMINATE_TIMEOUT_MS * apps.helper.slowdown();
  try {
    await apps.helper.call('quit', { app: refOf(app), force: true, terminate: true }, deadline);
    const hasEnded = await deadline.poll(
      waitMs,
      POLL_MS,
      async () => !(await apps.isAlive(app, deadline)) || undefined,
    );
    if (!hasEnded) await quitApp(apps, app, true, waitMs, deadline);
  } catch (error) {
    if (!hasCode(error, 'app_exited')) throw error;
  }
}

/** Throws `not_actionable` if the app asks a question, and `timeout` if it goes on running. */
export async function waitForExit(
  apps: Apps,
  app: KnownApp,
  force: boolean,
  waitMs: number,
  deadline: Deadline,
): Promise<ExitStatus> {
  const client = new AppClient(apps.helper, app, apps.onSecret);
  let [looks, windowless] = [0, 0];
  let lastLook = performance.now();
  const hasEnded = await deadline.poll(waitMs, POLL_MS, async () => {
    if (!(await apps.isAlive(refOf(app), deadline))) return true;
    if (force || performance.now() - lastLook < LOOK_EVERY_MS) return undefined;
    const snapshot = await client.read(deadline).catch((error: unknown) => {
      if (!hasCode(error, 'app_exited')) throw error;
    });
    lastLook = performance.now();
    // Seen twice, so that a "Saving…" box that closes by itself is not taken for a question.
    const asking = snapshot && question(app, snapshot);
    looks = asking ? looks + 1 : 0;
    if (asking && looks > 1) throw asking;
    windowless = snapshot?.screenWindows.length === 0 ? windowless + 1 : 0;
    if (windowless === WINDOWLESS_LOOKS)
      await client.call('quit', { force }, deadline).catch((error: unknown) => {
        if (!hasCode(error, 'not_actionable', 'app_exited')) throw error;
      });
    return undefined;
  });
  if (hasEnded) return exitStatusOf(apps.helper, app, true);
  throw new ArgusError(
    'timeout',
    `${nameWithPid(app)} was asked to quit but still runs after ${(waitMs / 1000).toFixed(1)} s.`,
    `Observe it. ${FORCE}`,
  );
}

function question(app: KnownApp, snapshot: Snapshot): ArgusError | undefined {
  const dialog = frontDialog(snapshot);
  if (!dialog) return undefined;
  const { lines } = outline(snapshot, { budget: QUESTION_BUDGET });
  return new ArgusError(
    'not_actionable',
    [`${nameWithPid(app)} has not quit: its ${title(dialog)} waits for an answer.`, ...lines].join('\n'),
    `Answer it with screen_click_what. ${FORCE}`,
  );
}
