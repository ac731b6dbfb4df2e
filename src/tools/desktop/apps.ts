import { z } from 'zod';
import { commandOf, NO_NUL, variableName, withoutNul } from '../../actions/shared/launch-command.js';
import { refOf } from '../../drivers/desktop/apps/apps.js';
import { endingOf, type KnownApp } from '../../drivers/desktop/apps/exit-status.js';
import { launchApp, staleWarning } from '../../drivers/desktop/apps/launch.js';
import { exactMatches, isSameProcess, matches, nameWithPid, onlyMatch } from '../../drivers/desktop/apps/match.js';
import { quitApp } from '../../drivers/desktop/apps/quit.js';
import { ArgusError } from '../../system/errors.js';
import { quote } from '../../tree/text.js';
import { cappedWaitMs, text } from '../arguments.js';
import { defineTool } from '../tool.js';
import { observationView } from '../views.js';

const appTool = { profiles: ['screen'], world: 'open', needs: 'nothing' } as const;
const target = text(4096).regex(...NO_NUL);
const TIMEOUT_S = 55;
const waitSeconds = z.number().min(0).max(50).default(8);

const facts = ({ name, id, pid }: KnownApp): object => ({ name, id, pid });

const launch = defineTool({
  ...appTool,
  name: 'screen_launch',
  title: 'Launch a desktop app',
  description:
    "Starts an app and waits for its window. Needs no session. If the session's app has exited, launching it again moves the session to the new process.",
  effect: 'destructive',
  reach: 'lifecycle',
  input: z.object({
    target: target.describe("A command, an app's name or id, or a path. Not a shell line."),
    args: z.array(withoutNul(32_000)).max(100).default([]).describe('Its command-line arguments.'),
    env: z.record(variableName, withoutNul(32_000)).optional().describe('More environment variables.'),
    cwd: withoutNul(4096).optional().describe('Its working folder.'),
    wait_s: waitSeconds,
  }),
  secrets: ['env'],
  timeoutS: TIMEOUT_S,
  async handler({ target, wait_s, ...rest }, { workspace, deadline, step }) {
    const [{ apps, desktop }, session] = [workspace.drivers, workspace.sessionOn('screen')];
    await desktop.requireUsable(deadline);
    const command = commandOf({ app: target, ...rest });
    const bound = session?.driver.app;
    // A quit and a launch are a restart, after which restored windows would hide a lost save.
    const fresh =
      !!bound &&
      exactMatches([bound], target).length > 0 &&
      !(await apps.running(deadline)).some(({ id }) => id === bound.id);
    const waitMs = cappedWaitMs(wait_s * desktop.slowdown, deadline);
    const { app, how, showsSplash } = await launchApp(apps, command, waitMs, deadline, { fresh });
    const outcome = {
      started: `Launched ${nameWithPid(app)}${{ host: '', private: ' on a private desktop', vm: ' in a virtual machine' }[desktop.kind]}.`,
      'already running': `${nameWithPid(app)} is already running, so nothing was started.`,
      'handed over': `${nameWithPid(app)} was already running. The new process handed its arguments to it and left.`,
    }[how];
    const warnings =
      how === 'started' ? [] : staleWarning(await apps.helper.call('version', { app: refOf(app) }, deadline));
    if (how !== 'started' && (command.env || command.cwd)) warnings.push('env and cwd apply only to a new process.');
    if (showsSplash) warnings.push('Its window has no title bar and no controls, and may be a splash screen.');
    const headline = [outcome, ...warnings].join('\n');
    const data = { ...facts(app), launched: how === 'started', home: desktop.privateHome };
    if (!bound) return { message: `${headline}\nCall start_screen_session to test it.`, data };
    if (isSameProcess(bound, app)) return { message: headline, data };
    const isAlive = await apps.isAlive(bound, deadline);
    if (bound.id !== app.id || isAlive) {
      const step = JSON.stringify({ switch_app: app.name === bound.name ? String(app.pid) : app.name });
      const both = app.command ? `, or run_steps with [${step}] to test both in this session` : '';
      return {
        message: `${headline}\nThe session stays on ${nameWithPid(bound)}${isAlive ? '' : ', which has exited'}. Call start_screen_session to switch${both}.`,
        data,
      };
    }
    const isSameCommand = JSON.stringify(bound.command) === JSON.stringify(app.command);
    session.driver.rebind(app);
    step.action = { kind: 'relaunch', command: isSameCommand ? undefined : app.command };
    await session.addCheckpoint(deadline);
    const view = observationView(await session.runner.observe(deadline));
    return { ...view, message: `${headline}\nThe session now follows this process.`, data: { ...data, ...view.data } };
  },
});

const quit = defineTool({
  ...appTool,
  name: 'screen_quit',
  title: 'Quit a desktop app',
  description:
    'Asks the session\'s app, or one that Argus launched, to quit, and waits for its process to end. A question such as "Save changes?" is reported, not answered.',
  effect: 'destructive',
  reach: 'lifecycle',
  timeoutS: TIMEOUT_S,
  input: z.object({
    target: target.describe('Name, id or pid.'),
    force: z.boolean().default(false).describe('Kill it, losing what it has not saved.'),
    wait_s: waitSeconds,
  }),
  async handler({ target, force, wait_s }, { workspace, deadline }) {
    const [{ apps }, session] = [workspace.drivers, workspace.sessionOn('screen')];
    const app = apps.permitted(onlyMatch(await apps.running(deadline), target));
    const member = session?.driver.memberFor(app);
    if (!app.launch && !member) {
      throw new ArgusError(
        'permission_denied',
        `${nameWithPid(app)} is not the session's app, and Argus did not launch it.`,
        'If it is the app under test, call start_screen_session on it first.',
      );
    }
    if (member) member.wasAskedToQuit = true;
    const status = await quitApp(apps, app, force, cappedWaitMs(wait_s * apps.helper.slowdown(), deadline), deadline);
    const ending =
      (status.exit?.signal || status.exit?.code) && !force ? ` On its way out it ${endingOf(status)}.` : '';
    const data = { ...facts(app), forced: force, exit_code: status.exit?.code, exit_signal: status.exit?.signal };
    return { message: `${force ? 'Killed' : 'Quit'} ${nameWithPid(app)}, and saw its process end.${ending}`, data };
  },
});

const isRunning = defineTool({
  ...appTool,
  name: 'screen_is_running',
  title: 'Is a desktop app running?',
  description: 'Lists the running apps that match a name. Needs no session.',
  effect: 'read',
  reach: 'record',
  input: z.object({ target: target.describe('Name, id or pid.') }),
  async handler({ target }, { workspace, deadline }) {
    const found = matches(await workspace.drivers.apps.running(deadline), target).slice(0, 20);
    const message =
      found.length > 0 ? `Running: ${found.map(nameWithPid).join(', ')}.` : `${quote(target)} is not running.`;
    return { message, data: { running: found.length > 0, apps: found.map(facts) } };
  },
});

export const appTools = [launch, quit, isRunning];
