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
