import type { LogSettings } from '../../error-log.js';
import type { VmSettings } from '../vm/settings.js';

export const DESKTOP_KINDS = ['host', 'private', 'vm'] as const;
export type DesktopKind = (typeof DESKTOP_KINDS)[number];

export interface DesktopSettings extends VmSettings, LogSettings {
  desktop: DesktopKind;
  fileRoots: string[];
  helperCommand: string | undefined;
  screenInput: 'auto' | 'cliclick';
}
