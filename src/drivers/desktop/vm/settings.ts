import { isAbsolute, normalize } from 'node:path';

export interface VmSettings {
  /** The folder that `argus vm build` fills. */
  vmImage: string;
  vmNetwork: boolean;
  /** Emulate, even where there is KVM. */
  vmEmulated: boolean;
  /** Relative to the current folder, and in the guest to its home. */
  stage: string[];
  collect: string[];
}

/** Without KVM a guest is so slow that the usual limits would call its apps hung. */
export const EMULATION_SLOWDOWN = 4;

/** The path in its plain form, unless it could lead out of the folder that it is relative to. */
export function confined(path: string): string | undefined {
  const plain = normalize(path).replace(/\/$/, '');
  return path && !isAbsolute(plain) && plain.split('/')[0] !== '..' && !plain.includes('\0') ? plain : undefined;
}
