// Steps from a tool call can do no more than the profile's tools can.
import { type Action, definitionOf } from '../../actions/index.js';
import { ACTION_TOOLS } from '../../ledger/action-tools.js';
import type { ActionGuard } from '../../runner/written-steps.js';
import { ArgusError } from '../../system/errors.js';
import { approvedFile } from '../../system/file-roots.js';
import type { Context } from '../tool.js';

const filesOf = (action: Action): string[] =>
  action.kind === 'upload' ? action.paths : action.kind === 'drop' ? [action.path] : [];

/**
 * A clause that names a symptom has always taken the actions of every profile, so `inSymptomClause` refuses only
 * those that reach a person's own desktop: coordinates.
 */
export function stepGuard(
  { session: { driver }, workspace, missingProfileFor }: Context<'session'>,
  { inSymptomClause = false } = {},
): ActionGuard {
  const { kind, display, noun } = driver.supports;
  const isOnHost = !!display && workspace.drivers.desktop.kind === 'host';
  const requireTool = (what: string, tool: string | undefined): void => {
    if (!tool) throw new ArgusError('unsupported', `No tool does ${what} on ${noun}.`, 'Use a scenario file.');
    const profile = missingProfileFor(tool);
    if (!profile) return;
    const cause = `${what} does what the tool ${tool} does, which this profile lacks.`;
    throw new ArgusError('permission_denied', cause, `A person can start the server with --tool-profile ${profile}.`);
  };
  return (action) => {
    if (!inSymptomClause || isOnHost) {
      requireTool(definitionOf(action).name ?? action.kind, ACTION_TOOLS[action.kind][kind as 'web' | 'screen']);
      if (action.promptText !== undefined) requireTool('prompt_text', 'set_dialog_handler');
    }
    for (const path of filesOf(action)) approvedFile(path, workspace.settings);
    // A path depends on the page that it is opened from, and is checked then.
    if (action.kind === 'navigate' && URL.canParse(action.url)) driver.resolveUrl?.(action.url);
  };
}
