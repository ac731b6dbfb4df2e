export const PROFILES = ['web', 'advanced', 'screen', 'standard', 'full'] as const;
export type Profile = (typeof PROFILES)[number];

export const hasWebTools = (profile: Profile): boolean => profile !== 'screen';
export const hasDesktopTools = (profile: Profile): boolean => profile !== 'web' && profile !== 'advanced';
