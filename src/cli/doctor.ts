import { Desktop } from '../drivers/desktop/display/desktop.js';
import { attempt } from '../drivers/desktop/protocol/attempt.js';
import type { HealthCheck, Params } from '../drivers/desktop/protocol/methods.js';
import { DriverFactory } from '../drivers/factory.js';
import { imageJob } from '../images/images.js';
import { Ledger } from '../ledger/ledger.js';
import { openOutputFolder } from '../ledger/output-folder.js';
import { tryHandshake } from '../mcp/client.js';
import { PanicStop } from '../session/panic.js';
import { Deadline } from '../system/deadline.js';
import { ArgusError } from '../system/errors.js';
import { argusCommand } from '../system/paths.js';
import { print } from '../system/print.js';
import { hasDesktopTools, hasWebTools } from '../tools/profiles.js';
import { formatCheck } from './checks.js';
import { checkDesktop } from './desktop-checks.js';
import { SETTINGS, type Settings } from './settings.js';

const START_TIMEOUT_MS = 45_000;

/** Prints the checks. Returns the exit code: 1 if the chosen profile cannot run. */
export async function doctor(settings: Settings, { json, open }: { json: boolean; open: boolean }): Promise<number> {
  const { profile, desktop } = settings;
  const usesScreen = hasDesktopTools(profile);
  // macOS permissions must be granted by the user, so they are reported for every profile.
  const mayBeMac = process.platform === 'darwin' || settings.helperCommand !== undefined;
  const screen = usesScreen || mayBeMac ? await desktopChecks(settings, { thorough: usesScreen, prompt: open }) : [];
  const checks = [
    await attempt('output folder', async () => {
      const ledger = await Ledger.open(openOutputFolder(settings.outputDir));
      ledger.close();
      return `opened the ledger in ${ledger.folder}`;
    }),
    await attempt('images', () => imageJob('blank').then(() => 'encoded a PNG')),
    await attempt('panic stop', () => panicStop(settings)),
    await attempt('handshake', () => tryServer(settings)),
    ...screen.map((check) => ({ ...check, required: check.required && usesScreen })),
    ...(hasWebTools(profile) ? [await attempt('browser', () => tryBrowser(settings))] : []),
  ];
  const ok = checks.every((check) => check.ok || !check.required);
  const summary = `The ${profile} profile ${ok ? 'is ready' : 'cannot run'}.`;
  if (json) print(JSON.stringify({ format_version: 1, ok, profile, desktop, checks }, undefined, 2));
  else print([...checks.map(formatCheck), '', summary].join('\n'));
  return ok ? 0 : 1;
}

function panicStop({ abortFile }: Settings): string {
  if (!new PanicStop(abortFile).isOn) return `off; creating ${abortFile} turns it on`;
  throw new ArgusError('aborted', `It is on: ${abortFile} exists.`, `To let Argus act again, run \`rm ${abortFile}\`.`);
}

/** Starts the server with default settings: the monitor port may be in use, and the desktop has its own check. */
function tryServer({ profile }: Settings): Promise<string> {
  const variables = Object.values(SETTINGS).flatMap(({ variable }) => variable ?? []);
  return tryHandshake({
    argv: [...argusCommand('argus-mcp'), '--tool-profile', profile],
    cwd: process.cwd(),
    env: Object.fromEntries(variables.map((name) => [name, ''])),
  });
}

async function tryBrowser(settings: Settings): Promise<string> {
  const drivers = new DriverFactory(settings, (text) => text);
  const { browsers } = drivers;
  try {
    return await Deadline.within(START_TIMEOUT_MS, async (deadline) => {
      const driver = await drivers.open({ platform: 'web', url: 'about:blank' }, false, deadline);
      await driver.snapshot(deadline);
      await driver.screenshot(deadline);
      return `${browsers.source}, version ${(await browsers.get(true)).version()}, opened a page and took a screenshot${browsers
        .takeNotes()
        .map((note) => `. ${note}`)
        .join('')}`;
    });
  } finally {
    await browsers.close();
  }
}

async function desktopChecks(settings: Settings, params: Params<'check'>): Promise<HealthCheck[]> {
  const desktop = new Desktop(settings);
  let checks: HealthCheck[] = [];
  const helper = await attempt(`${desktop.name} desktop`, async () => {
    await desktop.prepare();
    ({ checks } = await checkDesktop(desktop, params));
    const guest =
      desktop.machine &&
      `the guest booted ${desktop.machine.isEmulated ? 'under emulation, which is slow' : 'with KVM'}, and `;
    return `${guest ?? ''}the helper started and answered`;
  });
  await desktop.close();
  return [helper, ...checks];
}
