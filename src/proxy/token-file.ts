import { inArgusHome } from '../system/paths.js';

/** Where a dashboard leaves its token for this user's wrappers. */
export const tokenFile = (port: number | string): string => inArgusHome(`dashboard-${port}.token`);
