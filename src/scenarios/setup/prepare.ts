// What comes before a scenario's app is opened.
import { typedIn } from '../../actions/index.js';
import type { Vault } from '../../secrets/vault.js';
import { ArgusError } from '../../system/errors.js';
import { expand, secretVariablesIn, variablesIn } from '../../system/variables.js';
import type { ScenarioApp } from '../app.js';
import { isAction, type Scenario } from '../format/scenario.js';
import { BEFORE_TIMEOUT_S, runBefore } from './before.js';
import type { Servers } from './servers.js';

// On top of a command's own limit, for stopping it.
const STOP_TIMEOUT_S = 30;

/** Is told the line that a failure would be about. */
type AtLine = (line: number | undefined) => void;

/** Before anything runs, so that a variable that is missing costs nothing, and no secret is ever written. */
export function keepSecrets(scenario: Scenario, vault: Vault, atLine?: AtLine): void {
  for (const name of secretVariablesIn(scenario)) vault.add(process.env[name] ?? '');
  for (const { line, step } of scenario.steps) {
    atLine?.(line);
    expand(step);
    const typed = isAction(step) && step.kind !== 'navigate' ? typedIn(step) : [];
    for (const name of variablesIn(typed)) vault.add(process.env[name] ?? '');
  }
  atLine?.(undefined);
}

/** The server comes first, as a reset may be a request to it. */
export async function setUp(
  { before, serve, lines }: Scenario,
  app: ScenarioApp,
  servers: Servers,
  atLine?: AtLine,
): Promise<void> {
  if ((before || serve) && ['vm', 'remote'].includes(app.workspace.drivers.desktop.name))
    throw new ArgusError(
      'unsupported',
      'before and serve would run on this machine, and not where the desktop is.',
      'Run this scenario without --desktop vm and --helper-command.',
    );
  if (serve) {
    atLine?.(lines.serve);
    const expanded = { ...serve, url: expand(serve.url) };
    // Another worker's attempt to start it may come first.
    await app.runInternal('serve', { reach: 'start', timeoutS: 2 * serve.timeout + STOP_TIMEOUT_S }, (deadline) =>
      servers.ensure(expanded, deadline),
    );
  }
  if (before) {
    atLine?.(lines.before);
    await app.runInternal('before', { reach: 'start', timeoutS: BEFORE_TIMEOUT_S + STOP_TIMEOUT_S }, (deadline) =>
      runBefore(before, deadline),
    );
  }
  atLine?.(undefined);
}
