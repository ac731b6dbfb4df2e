// One recorded call from either source, with what is needed to replay it.

import { isDeepStrictEqual } from 'node:util';
import { reportedAction } from '../compat/report-action.js';
import type { CallLog, LoggedRun } from '../ledger/call-log.js';
import type { CallSummary } from '../ledger/history.js';
import { Run } from '../ledger/run.js';
import { type Launch, verifyLaunch } from '../proxy/launch.js';
import { needsInput } from '../secrets/inputs.js';
import { JSON_PLACEHOLDER, PLACEHOLDER } from '../secrets/redaction.js';
import { ArgusError, toArgusError } from '../system/errors.js';
import { argusCommand } from '../system/paths.js';
import { toolsOf } from '../tools/catalog.js';
import { plural, quote } from '../tree/text.js';
import type { Frame } from './api.js';
import type { Archive } from './archive.js';
import { framesOf } from './own-runs.js';

export interface RecordedCall extends CallSummary {
  arguments: unknown;
  /** MCP's result. */
  result: unknown;
  isResultCut?: boolean;
  cuts: string[];
  frames?: Frame;
  /** How to start its server, or the reason why it cannot be replayed. */
  launch: Launch | string;
}

/** The launch of a configured server, if there is one of that name. */
export type Configured = (name: string) => Launch | undefined;

export function findCall(archive: Archive, configured: Configured, run: string, number: number): RecordedCall {
  const { ledger } = archive.sourceOf(run);
  const call = ledger
    ? ownCall(new Run(ledger, undefined, run), number)
    : wrappedCall(archive.log as CallLog, configured, run, number);
  if (call) return call;
  throw new ArgusError('no_match', `The run has no call ${number}.`, 'Choose one from its timeline.');
}

function wrappedCall(log: CallLog, configured: Configured, run: string, number: number): RecordedCall | undefined {
  const call = log.call(run, number);
  if (!call) return undefined;
  const { arguments_cut, result_cut, result_bytes, run: _, ...facts } = call;
  return {
    ...facts,
    arguments: JSON.parse(call.arguments),
    result: call.result === null ? undefined : JSON.parse(call.result),
    isResultCut: !!result_cut,
    cuts: [
      ...(arguments_cut ? ['The arguments were forwarded in full, but stored truncated.'] : []),
      ...(result_cut
        ? [`The result was forwarded in full (${plural(result_bytes ?? 0, 'byte')}), but stored truncated.`]
        : []),
    ],
    launch: arguments_cut ? 'Its arguments were stored truncated.' : launchOf(log.run(run) as LoggedRun, configured),
  };
}

function launchOf({ name, launch }: LoggedRun, configured: Configured): Launch | string {
  const recorded = verifyLaunch(launch);
  const fix = `To replay it, configure a server named ${quote(name)} in argus.config.json.`;
  try {
    const known = configured(name);
    // The name is not enough: with other arguments or another folder, the server may use other data.
    const isSame =
      !recorded || needsInput(recorded.argv) || isDeepStrictEqual(recorded, { argv: known?.argv, cwd: known?.cwd });
    if (known && isSame) return known;
  } catch (error) {
    const { message, next } = toArgusError(error);
    return `${message} ${next}`;
  }
  if (!recorded) return `Its command was not recorded on this machine. ${fix}`;
  return needsInput(recorded.argv) ? `Its command contained a secret, which was not stored. ${fix}` : recorded;
}

function ownCall(run: Run, number: number): RecordedCall | undefined {
  const step = run.one('step', number);
  if (!step) return undefined;
  const { tool: name, status, timestamp, duration_ms = null, summary = '' } = step;
  const action = reportedAction(step.action, run.contract);
  const tool = toolsOf('full').find((candidate) => candidate.name === name);
  const hidden = tool?.secrets?.map((key) => {
    if (key === 'text' && action && 'text' in action) return [key, action.text];
    if (key === 'key' && action?.kind === 'press') return [key, action.key];
    const isList = ['keys', 'cookies', 'form_fields'].includes(key);
    return [key, isList ? JSON_PLACEHOLDER : PLACEHOLDER];
  });
  const { desktop } = run.contract;
  const argv = [
    ...argusCommand('argus-mcp'),
    '--tool-profile',
    'full',
    '--response-mode',
    'text',
    '--output-dir',
    run.folder,
  ];
  const text = run.one('result', number)?.text ?? step.summary;
  return {
    number,
    tool: name,
    status,
    started_at: timestamp,
    ms: duration_ms,
    summary,
    arguments: { ...step.arguments, ...Object.fromEntries((!step.isRefused && hidden) || []) },
    result: text === undefined ? undefined : { content: [{ type: 'text', text }], isError: status === 'error' },
    cuts: [],
    frames: step.acts ? framesOf(run).find((frame) => frame.number === number) : undefined,
    launch: step.isRefused
      ? "It was refused before it started, and its arguments' values were not stored."
      : !tool
        ? 'It is a scenario step. Use `argus run` to repeat it.'
        : desktop === 'remote'
          ? 'It ran through a helper command, which is not recorded.'
          : { argv: [...argv, ...(desktop ? ['--desktop', desktop] : [])], cwd: process.cwd() },
  };
}
