import { ArgusError } from '../system/errors.js';
import type { Capabilities } from './capabilities.js';
import type { Driver } from './driver.js';

const supports: Capabilities = {
  kind: 'external',
  noun: 'what an external session tests',
  actions: [],
  timeout: 'callTimeoutS',
};

function refuse(): Promise<never> {
  const next = 'Use your own tools, and attach what they show with attach_evidence.';
  return Promise.reject(new ArgusError('unsupported', `Argus cannot see ${supports.noun}.`, next));
}

/** For something that the agent tests with other tools. Argus only keeps the record. */
export function externalDriver(name: string): Driver {
  const url = `external://${encodeURIComponent(name.toWellFormed())}`;
  const methods = { snapshot: refuse, screenshot: refuse, perform: refuse, restart: refuse, waitForIdle: refuse };
  return { supports, subject: { url, id: name, name }, url, restarts: 0, ...methods };
}
