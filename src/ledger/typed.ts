import { type Action, typedIn, typesText } from '../actions/index.js';
import { TypedValues } from '../secrets/typed-values.js';
import { type Check, isActionStep } from './receipts.js';
import type { Run } from './run.js';

const actionsOf = (check: Check | undefined): Action[] =>
  check?.steps.filter(isActionStep).map(({ action }) => action) ?? [];

const typedBy = (actions: Action[]): TypedValues =>
  new TypedValues(actions.flatMap((action) => (typesText(action) ? typedIn(action) : (action.promptText ?? []))));

export const typedInCheck = (check: Check): TypedValues => typedBy(actionsOf(check));

/** What these checks, the run's actions and its findings' steps typed. */
export const typedInRun = (run: Run, ...checks: Check[]): TypedValues =>
  typedBy([
    ...[...checks, ...run.all('finding').map(({ check }) => check)].flatMap(actionsOf),
    ...run.all('step').flatMap(({ action }) => action ?? []),
  ]);
