// Which scenarios must not run at the same time.
import { expand } from '../../system/variables.js';
import type { Scenario } from '../format/scenario.js';
import { addressOf, portKey } from './servers.js';

/** A bad address or a missing variable is reported when its scenario runs. */
function keysOf(url: string | undefined): string[] {
  try {
    return url ? [portKey(addressOf(expand(url)))] : [];
  } catch {
    return [];
  }
}

const serversOf = ({ serve, target }: Scenario): string[] => [
  ...keysOf(serve?.url),
  ...keysOf('url' in target ? target.url : undefined),
];

const programOf = ({ target }: Scenario): string | undefined =>
  'app' in target ? target.app : 'command' in target ? target.command : undefined;

/** One would reset the data that the other is using, or they need different servers on one port. */
export function conflicts(a: Scenario, b: Scenario): boolean {
  const sharesServer = serversOf(a).some((key) => serversOf(b).includes(key));
  const sharesProgram = !!programOf(a) && programOf(a) === programOf(b);
  if ((a.before || b.before) && (sharesServer || sharesProgram || a.before === b.before)) return true;
  const sharesPort = keysOf(a.serve?.url).some((key) => keysOf(b.serve?.url).includes(key));
  return sharesPort && a.serve?.command !== b.serve?.command;
}
