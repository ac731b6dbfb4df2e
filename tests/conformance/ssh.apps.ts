import { newHost } from '../support/host.js';
import { helperOverSsh } from '../support/ssh.js';
import { conformance } from './suite.js';
import { workbenchOn } from './workbench.js';

conformance(async () => {
  const host = await newHost();
  return { argv: (await helperOverSsh(host)).argv, env: { PATH: process.env.PATH }, ...workbenchOn(host) };
});
