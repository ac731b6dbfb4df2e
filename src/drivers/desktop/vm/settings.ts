export interface VmSettings {
  /** The folder that `argus vm build` fills. */
  vmImage: string;
  vmNetwork: boolean;
  /** Emulate, even where there is KVM. */
  vmEmulated: boolean;
  /** Relative to the current folder on the host, and to the home folder in the guest. */
  stage: string[];
  collect: string[];
}

/** Without KVM a guest is so slow that the normal timeouts would report its apps as hung. */
export const EMULATION_SLOWDOWN = 4;
