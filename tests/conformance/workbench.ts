import { fixture, heldInput, whats } from '../support/host.js';

/** The suite's sample app on a Linux desktop, and the truth about it. */
export const workbenchOn = (host) => ({
  launch: { target: fixture('workbench.py'), args: ['--log', host.logFile] },
  clicks: () => whats(host.events('click')),
  typed: () => host.events('text').at(-1)?.text ?? '',
  held: () => heldInput(host),
  freeze: (app) => process.kill(app.pid, 'SIGSTOP'),
});
