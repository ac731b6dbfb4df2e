import { join } from 'node:path';
import { z } from 'zod';
import { ScreenStage } from '../drivers/desktop/stage.js';
import { playwrightTest, SYMPTOM_MARK } from '../export/playwright-test.js';
import { runExport, runScenario, type TestRun } from '../export/run.js';
import type { Replay } from '../export/scenario-file.js';
import { safeName } from '../ledger/capsules.js';
import type { Check } from '../ledger/receipts.js';
import type { Finding } from '../ledger/records.js';
import { setMark } from '../session/checkpoints.js';
import { ArgusError } from '../system/errors.js';
import { makePrivateFolder, storing, writeWhole } from '../system/files.js';
import { quote } from '../tree/text.js';
import { isFreshlyTyped } from '../verify/attempt.js';
import { requireAllowed } from '../verify/checker.js';
import { planOf } from '../verify/regression.js';
import { secretsOf } from '../verify/script.js';
import { text } from './arguments.js';
import { checking } from './regression.js';
import { type Context, defineTool } from './tool.js';

// For starting the session's app again, and the answer.
const RESERVE_MS = { host: 8000, apart: 2000 };

async function asScenario(finding: Finding, check: Check): Promise<ReturnType<typeof playwrightTest>> {
  const { scenarioFile } = await import('../export/scenario-file.js');
  const { symptom, script } = check;
  const { moves } = planOf(check, script?.steps.map(({ move }) => move) ?? []);
  const isTyped = 'text' in symptom && isFreshlyTyped(symptom.text, moves);
  return scenarioFile(finding, { start: script?.start as Replay['start'], moves, symptom, isTyped });
}

/** A private desktop has a twin made for it. The host has room for one copy of the app, so the session's own quits meanwhile. */
async function runOnDesktop(
  path: string,
  { symptom }: Check,
  secrets: Record<string, string>,
  context: Context<'session'>,
): Promise<TestRun> {
  const { workspace, session, deadline } = context;
  const {
    desktop,
    helperCommand = '',
    screenInput,
    abortFile,
    vmImage,
    vmNetwork,
    vmEmulated,
    stage: staged,
  } = workspace.settings;
  const env = {
    ...secrets,
    ARGUS_DESKTOP: desktop,
    ARGUS_HELPER_COMMAND: helperCommand,
    ARGUS_SCREEN_INPUT: screenInput,
    ARGUS_SCREEN_ABORT_FILE: abortFile,
    ARGUS_VM_IMAGE: vmImage,
    ARGUS_VM_NETWORK: String(vmNetwork),
    ARGUS_VM_EMULATED: String(vmEmulated),
    ARGUS_VM_STAGE: staged.join(),
  };
  if (desktop !== 'host') return deadline.part(RESERVE_MS.apart, (inner) => runScenario(path, symptom, env, inner));
  requireAllowed(context, { relaunch: false });
  const stage = new ScreenStage(workspace.apps, workspace.screenSession?.surface);
  await stage.quit(deadline);
  const result = await deadline.part(RESERVE_MS.host, (inner) => runScenario(path, symptom, env, inner));
  const back = await stage.restart(deadline).then(
    () => setMark(session, deadline).then(() => 'The app was restarted, and shows what it opens with.'),
    () => 'The app could not be restarted afterwards, so the session is not back where it was.',
  );
  return { ...result, detail: `${result.detail} ${back}` };
}

const exportTest = defineTool({
  ...checking,
  name: 'export_test',
  title: 'Export a test',
  description:
    'Writes a verified finding as a test that fails until it is fixed: Playwright, or for `argus run`. run runs it once, writes too.',
  reach: 'record',
  input: z.object({ finding_id: text(20), run: z.boolean().default(false) }),
  async handler({ finding_id, run: shouldRun }, context) {
    const { session, workspace, deadline, enter } = context;
    const { run } = session;
    const finding = run.all('finding').find(({ id }) => id === finding_id.toUpperCase());
    if (!finding)
      throw new ArgusError(
        'no_match',
        `There is no finding ${quote(finding_id)}.`,
        'Give the finding_id that record_bug returned.',
      );
    const { check, verdict, id, title } = finding;
    if (!check || verdict !== 'verified')
      throw new ArgusError(
        'not_actionable',
        `${id} is ${verdict}, and only a verified finding makes a test.`,
        'Check it with record_bug, its finding_id and a verify clause.',
      );
    const isWeb = session.surface.kind === 'web';
    const { source, manual, inputs } = isWeb ? playwrightTest(finding, check) : await asScenario(finding, check);
    const slug = safeName(
      title
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, '-')
        .slice(0, 50),
    );
    const path = join(run.folder, 'tests', `${slug}_${run.id}_${id}.${isWeb ? 'spec.ts' : 'test.yaml'}`);
    storing('The test cannot be written', () => {
      makePrivateFolder(join(run.folder, 'tests'));
      writeWhole(path, source);
    });
    let result: TestRun | undefined;
    if (shouldRun && manual.length > 0)
      result = { outcome: 'incomplete', detail: 'It has steps to write by hand, so it was not run.' };
    else if (shouldRun) {
      enter('running the test');
      const secrets = secretsOf(check.script?.steps ?? [], session.unredacted);
      const env = Object.fromEntries(
        inputs.flatMap((name, index) => (secrets[index] === undefined ? [] : [[name, secrets[index]]])),
      );
      result = await workspace.panic.guard(deadline, () =>
        isWeb
          ? deadline.part(RESERVE_MS.apart, (inner) => runExport(path, SYMPTOM_MARK, env, workspace.settings, inner))
          : session.guard(deadline, () => runOnDesktop(path, check, env, context)),
      );
    }
    const message = [
      `Wrote ${path}`,
      ...(inputs.length > 0 ? [`It reads what was typed in secret from ${inputs.join(', ')}.`] : []),
      ...(manual.length > 0 ? [`It stops until these are written by hand: ${manual.join('; ')}.`] : []),
      ...(result ? [`Run: ${result.outcome}. ${result.detail}`] : []),
    ];
    return { message: message.join('\n'), data: { path, manual_steps: manual, inputs, run: result } };
  },
});

export const exportTools = [exportTest];
