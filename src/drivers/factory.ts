// The one place above the drivers that knows which kinds of app there are.
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { commandOf, fieldsOf, type LaunchFields } from '../actions/shared/launch-command.js';
import type { Deadline } from '../system/deadline.js';
import { ArgusError } from '../system/errors.js';
import type { Capabilities } from './capabilities.js';
import { Apps } from './desktop/apps/apps.js';
import { Desktop } from './desktop/display/desktop.js';
import type { DesktopSettings } from './desktop/display/settings.js';
import { DESKTOP, DesktopDriver } from './desktop/driver.js';
import type { Driver, Start } from './driver.js';
import { TERMINAL, TerminalDriver } from './terminal/driver.js';
import type { Command } from './terminal/program.js';
import { Browsers } from './web/browser/browsers.js';
import { WEB, WebDriver, type WebTarget } from './web/driver.js';
import type { WebSettings } from './web/settings.js';

export { externalDriver } from './external.js';

export type DriverSettings = DesktopSettings & WebSettings & { allowHostApp: boolean };

/** The drivers that have tools of their own. */
export interface Drivers {
  screen: DesktopDriver;
  web: WebDriver;
}

export type Target =
  ({ platform: 'screen' } & LaunchFields) | ({ platform: 'web' } & WebTarget) | ({ platform: 'terminal' } & Command);

export const targetAt = (start: Start, headless = true): Target =>
  'url' in start ? { platform: 'web', ...start, headless } : { platform: 'screen', ...fieldsOf(start) };

export const capabilitiesOf = ({ platform }: Pick<Target, 'platform'>): Capabilities =>
  ({ screen: DESKTOP, web: WEB, terminal: TERMINAL })[platform];

/** Opens drivers, and holds what they share. Nothing is started until it is needed. */
export class DriverFactory {
  readonly desktop: Desktop;
  readonly apps: Apps;
  readonly browsers: Browsers;

  constructor(
    settings: DriverSettings,
    private readonly redact: (text: string) => string,
    /** Is told of secrets that an app's fields or an address hold. */
    onSecret?: (...texts: string[]) => void,
  ) {
    this.browsers = new Browsers(settings, onSecret);
    this.desktop = new Desktop(settings);
    this.apps = new Apps(this.desktop.helper, settings.allowHostApp, onSecret);
    this.apps.hasSandbox = this.desktop.kind !== 'host';
  }

  /** Does what may take longer than any call, such as booting a guest. */
  async prepare(target: Target): Promise<void> {
    if (target.platform === 'screen') await this.desktop.prepare();
  }

  /** Launches the app or opens the page. With `mayRelaunch`, one that a person has open is quit first. */
  async open(target: Target, mayRelaunch: boolean, deadline: Deadline): Promise<Driver> {
    const { desktop, apps, browsers } = this;
    if (target.platform === 'screen')
      return DesktopDriver.launch(desktop, apps, commandOf(target), mayRelaunch, deadline);
    if (target.platform === 'web') {
      const isFile = /^\.\.?\/|^[^:]*\.html?$/.test(target.url) && existsSync(target.url);
      return WebDriver.open(
        browsers,
        { ...target, url: isFile ? pathToFileURL(target.url).href : target.url },
        deadline,
      );
    }
    if (desktop.name !== 'vm' && desktop.name !== 'remote')
      return TerminalDriver.open(target, this.redact, desktop.settings.fileRoots, deadline);
    throw new ArgusError(
      'unsupported',
      'A command would run on this machine, and not where the desktop is.',
      'Run this scenario without --desktop vm and --helper-command.',
    );
  }

  /** Ends the browsers that the driver in use, if any, does not need. */
  release(inUse: Driver | undefined): Promise<void> {
    return this.browsers.close({ keepCurrent: inUse instanceof WebDriver });
  }
}
