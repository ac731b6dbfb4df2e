// Steps that ran in a session, as a scenario for a browser or process that has seen nothing.
import { namedBy } from '../assertions/index.js';
import { type Check, type CheckStep, isActionStep } from '../ledger/receipts.js';
import type { Session } from '../session/session.js';
import type { Snapshot } from '../tree/element.js';
import { withDependencies } from './derive/dependencies.js';
import { routeOf } from './derive/route.js';
import { prerequisitesOf } from './derive/sign-ins.js';
import { isChange, Timeline } from './derive/timeline.js';
import { setupIn } from './script.js';

/**
 * `steps` ran after the call `call`, from the view `first`. Before them come the earlier actions that they depend on:
 * signing in, the way to that view, the data that they name, and what was changed there without being saved.
 */
export function journeyOf(session: Session, call: number, steps: CheckStep[], first: Snapshot | undefined): Check {
  const timeline = new Timeline(session.history.all(), first);
  const position = timeline.entries.filter((entry) => entry.call < call).length;
  const own = timeline.entries.slice(position);
  const unsaved = timeline
    .sinceLoad(position)
    .filter((entry) => isChange(entry) && timeline.groupOf(entry).every((one) => !one.writes || own.includes(one)));
  const uncommitted = own[0] && isChange(own[0]) ? timeline.groupOf(own[0]) : [];
  const texts = steps.flatMap((step) => (isActionStep(step) ? [] : namedBy(step.assertion)));
  const earlier = withDependencies(
    timeline,
    [...prerequisitesOf(timeline, position), ...unsaved, ...uncommitted, ...own],
    [{ position, snapshot: first, texts }],
  ).filter(({ index }) => index < position);
  const route = routeOf(timeline, earlier, { position }, position);
  return {
    start: route.start,
    options: session.checkpoints[0]?.options,
    setup: setupIn(session.run.all('step'), call),
    steps: [...route.steps, ...steps],
    should: [],
    method: 'replay',
    knownWarnings: [],
  };
}
