import { inArgusHome } from '../system/paths.js';

/** The file in which a dashboard stores its token for `argus wrap`. */
export const tokenFile = (port: number | string): string => inArgusHome(`dashboard-${port}.token`);
