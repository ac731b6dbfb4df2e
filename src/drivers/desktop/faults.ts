// Faults in an app's files and process, which its sandbox carries out.
import type { ActionOf } from '../../actions/index.js';
import type { Deadline } from '../../system/deadline.js';
import { ArgusError } from '../../system/errors.js';
import type { InjectedFault, Write } from '../driver.js';
import type { Apps } from './apps/apps.js';
import { quitApp } from './apps/quit.js';
import type { Params, Result } from './protocol/methods.js';
import type { SessionApp } from './session-app.js';
import type { SessionApps } from './session-apps.js';

const IN_SANDBOX: Record<string, Params<'sandbox'>['fault']> = {
  read_only: 'read_only',
  disk_full: 'disk_full',
  killed_during_save: 'kill',
};
// Runtimes keep these for speed, and do without them.
const CACHE = /\/__pycache__(?:\/|$)|^\/var\/cache\/|^\/tmp\/hsperfdata_|\/fonts\/.*\.uuid/;

async function control(
  apps: Apps,
  { app: { launch, command } }: SessionApp,
  deadline: Deadline,
  params: Omit<Params<'sandbox'>, 'launch'> = {},
): Promise<Result<'sandbox'>['writes']> {
  apps.requireSandbox();
  if (launch && command?.sandbox) return (await apps.helper.call('sandbox', { launch, ...params }, deadline)).writes;
  const next = "Add `sandbox: true` to the scenario's target.";
  throw new ArgusError('invalid_argument', 'A fault needs an app that was launched in a sandbox.', next);
}

export async function writesOf(apps: Apps, member: SessionApp, deadline: Deadline): Promise<Write[]> {
  const writes = await control(apps, member, deadline);
  return writes.flatMap(({ path, outcome }): Write[] =>
    outcome !== 'denied' ? [{ kind: 'file', path }] : CACHE.test(path) ? [] : [{ kind: 'denied', path }],
  );
}

/** It ends with the process. */
export async function injectFault(
  apps: Apps,
  members: SessionApps,
  { name, folder }: ActionOf<'fault'>,
  deadline: Deadline,
): Promise<InjectedFault> {
  const { current: member } = members;
  await control(apps, member, deadline, { fault: IN_SANDBOX[name], folder: folder?.replace(/^~\/?/, '') });

  let wasKilled = false;
  return {
    async end(inner) {
      wasKilled = name === 'killed_after_save' && (await apps.isAlive(member.app, inner));
      if (wasKilled)
        for (const app of [...member.client.children, member.app]) await quitApp(apps, app, true, 5000, inner);
    },
    async outcome(inner) {
      const writes = await control(apps, member, inner);
      return {
        hasTakenEffect: wasKilled || writes.some(({ outcome }) => outcome === 'failed'),
        hasAsked: members.discarded.has(member),
      };
    },
  };
}
