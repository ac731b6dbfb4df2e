import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { refOf } from '../../drivers/desktop/apps/apps.js';
import { staleWarning } from '../../drivers/desktop/apps/launch.js';
import { nameWithPid } from '../../drivers/desktop/apps/match.js';
import { DesktopDriver } from '../../drivers/desktop/driver.js';
import { Deadline } from '../../system/deadline.js';
import { plural } from '../../tree/text.js';
import { brief } from '../arguments.js';
import { startSession } from '../sessions.js';
import { defineTool, startTool } from '../tool.js';

const STATUS_WAIT_MS = 1000;
const STATUS_TIMEOUT_MS = 60_000;
const PLACES = {
  host: 'the host desktop',
  remote: 'the desktop that the helper command reaches, whose data is real',
  private: 'a private desktop, which is removed with its home folder when the server ends',
  vm: "a virtual machine's desktop, which is removed with its disk when the server ends",
};

const start = defineTool({
  ...startTool,
  name: 'start_screen_session',
  title: 'Start testing a desktop app',
  description:
    'Binds a session to one running app, brings it to the front and returns its outline. All input then goes to that app and to the processes that it starts. Start the app with screen_launch first if it is not running. An open session is ended, and its report written.',
  profiles: ['screen'],
  input: z.object({
    target_app: z
      .string()
      .max(4096)
      .default('')
      .describe('Name, id or pid. Empty takes the topmost app other than the one that runs you.'),
    other_apps: z
      .array(z.string().min(1).max(4096))
      .max(10)
      .optional()
      .describe('Running apps that a switch_app step may go to, besides those that screen_launch started.'),
    ...brief,
  }),
  async handler({ target_app, other_apps = [], ...about }, { workspace, deadline }) {
    const { desktop, apps } = workspace.drivers;
    await desktop.requireUsable(deadline);
    const app = await apps.find(target_app, deadline);
    const others = await Promise.all(other_apps.map((name) => apps.find(name, deadline)));
    const driver = new DesktopDriver(desktop, apps, app, others);
    const { notes, data, view } = await startSession(workspace, driver, about, deadline);
    const message = [
      `Session started on ${nameWithPid(app)}, on ${PLACES[desktop.name]}.`,
      ...staleWarning(await driver.versionAtStart(deadline)),
      ...notes,
      `A person can stop all input with: touch ${workspace.panic.path}`,
    ].join('\n');
    const facts = { app: { name: app.name, id: app.id, pid: app.pid }, desktop: desktop.name };
    return { ...view, message, data: { ...facts, ...data, ...view?.data } };
  },
});

const status = defineTool({
  name: 'screen_session_status',
  title: 'Session status',
  description:
    'The app, time left, counts and whether a person has stopped Argus. It answers even while another call runs.',
  profiles: ['screen'],
  isRarelyNeeded: true,
  effect: 'read',
  world: 'closed',
  needs: 'nothing',
  reach: 'status',
  input: z.object({}),
  async handler(_, { workspace }) {
    const [{ panic }, { desktop }, session] = [workspace, workspace.drivers, workspace.sessionOn('screen')];
    const common = {
      active: !!session,
      desktop: desktop.name,
      home: desktop.privateHome,
      aborted: panic.isOn,
      abort_file: panic.path,
    };
    const stop = `Panic stop: ${common.aborted ? 'ON, until a person removes' : 'off. A person turns it on by creating'} ${panic.path}`;
    if (!session) return { message: `No screen session is open. Desktop: ${desktop.name}.\n${stop}`, data: common };
    const { app } = session.driver;
    // It is left to finish by itself: cancelling a slow answer would kill a helper that is in mid-action.
    const asked = Deadline.within(STATUS_TIMEOUT_MS, (deadline) =>
      desktop.helper.call('process', { app: refOf(app) }, deadline),
    );
    const state =
      (await Promise.race([asked.catch(() => undefined), sleep(STATUS_WAIT_MS, undefined, { ref: false })]))?.state ??
      'unknown';
    const elapsed_seconds = Math.round(session.elapsedMs / 1000);
    const remaining_seconds = Math.max(0, Math.round((session.timeoutMs - session.elapsedMs) / 1000));
    const counts = {
      actions: session.actionsUsed,
      findings: session.run.count('finding'),
    };
    const minutes = session.contract.time_budget_minutes;
    const budget = minutes > 0 ? `, of a budget of ${minutes} min` : '';
    const message = [
      `Session on ${nameWithPid(app)}, ${desktop.name} desktop. Process: ${state}.`,
      `${elapsed_seconds} s used${budget}. ${session.isExpired ? 'It has expired' : `It expires in ${remaining_seconds} s`}. ${plural(counts.actions, 'action')}, ${plural(counts.findings, 'finding')}.`,
      stop,
    ].join('\n');
    return {
      message,
      data: {
        ...common,
        app: { name: app.name, id: app.id, pid: app.pid, state },
        elapsed_seconds,
        remaining_seconds,
        ...counts,
      },
    };
  },
});

export const screenSessionTools = [start, status];
