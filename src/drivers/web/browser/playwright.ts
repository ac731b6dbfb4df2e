import { createRequire } from 'node:module';

/** Loaded on first use. With `import`, Node would also scan its megabytes of source for the names of its exports. */
export const playwright = (): typeof import('playwright-core') => createRequire(import.meta.url)('playwright-core');

export const playwrightVersion = (): string => createRequire(import.meta.url)('playwright-core/package.json').version;
