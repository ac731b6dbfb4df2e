import { capabilitiesOf, targetAt } from '../drivers/factory.js';
import { LOOKS_LIKE_URL } from '../drivers/web/access.js';
import { readConfig } from '../scenarios/model/config.js';
import { type RoamOptions, roam } from '../scenarios/roam/roam.js';
import { ArgusError } from '../system/errors.js';
import type { Settings } from './settings.js';

type Flags = Omit<RoamOptions, 'model'> & { model: boolean; config?: string; allowHostDesktop?: boolean };

export async function roamOn(
  target: string,
  args: string[],
  settings: Settings,
  flags: Flags,
  signal: AbortSignal,
): Promise<number> {
  const app = targetAt(LOOKS_LIKE_URL.test(target) ? { url: target } : { target, args });
  if (capabilitiesOf(app).display && settings.desktop === 'host' && !flags.allowHostDesktop)
    throw new ArgusError(
      'permission_denied',
      'Roaming clicks and types at random, and on the host desktop the app has your real data.',
      `Add ${process.platform === 'linux' ? '--desktop private, or ' : ''}--allow-host-desktop.`,
    );
  const config = flags.model ? readConfig(flags.config) : undefined;
  const model = config?.isChosen ? await (await import('../scenarios/model/model.js')).Model.open(config) : undefined;
  return roam(app, settings, { ...flags, model }, signal);
}
