import { fileURLToPath } from 'node:url';
import { newHost } from '../support/host.js';
import { conformance } from './suite.js';
import { workbenchOn } from './workbench.js';

conformance(async () => {
  const host = await newHost();
  return {
    argv: [process.execPath, fileURLToPath(new URL('../../dist/linux-helper/main.js', import.meta.url))],
    env: host.env,
    ...workbenchOn(host),
  };
});
