import type { Step } from '../ledger/records.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import { isMapping } from '../steps/parse.js';
import { clip } from '../tree/text.js';
import { toolsOf } from './catalog.js';
import type { Failure } from './result.js';

const MAX_NAMES = 20;
const MAX_NAME_LENGTH = 100;

/** The record of a call that never started. Its arguments may be misnamed, so any value may be a password. */
export function refusedStep(tool: string, given: unknown, { code, message }: Failure): Step {
  const names = isMapping(given) ? Object.keys(given).slice(0, MAX_NAMES) : [];
  // What is no tool's name may be the arguments, given in its place.
  const isTool = toolsOf('full').some(({ name }) => name === tool);
  return {
    tool: isTool ? tool : 'unknown',
    status: 'error',
    acts: false,
    isRefused: true,
    timestamp: new Date().toISOString(),
    arguments: Object.fromEntries(names.map((name) => [clip(name, MAX_NAME_LENGTH), PLACEHOLDER])),
    error_code: code,
    summary: isTool ? message : 'There is no tool of that name.',
  };
}
