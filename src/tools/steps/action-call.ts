// How an action that is written as a step becomes a call, for `run_steps` and scenario files alike.
import type { Action } from '../../actions/index.js';
import type { Tool } from '../tool.js';

/** How long a step's target gets to appear. */
export const TARGET_TIMEOUT_MS = 5000;

export const reachOf = ({ kind }: Action): Tool['reach'] =>
  kind === 'wait' ? 'look' : kind === 'relaunch' || kind === 'switch_app' ? 'lifecycle' : 'input';
