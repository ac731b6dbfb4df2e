import { join } from 'node:path';
import { z } from 'zod';
import type { Assertion } from '../assertions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import { type ExportedTest, playwrightTest } from '../export/playwright-test.js';
import { runPlaywrightTest, runScenario, type TestRun } from '../export/run.js';
import { safeName } from '../ledger/capsules.js';
import type { Check } from '../ledger/receipts.js';
import type { Finding } from '../ledger/records.js';
import { ArgusError } from '../system/errors.js';
import { makePrivateFolder, withStorageErrors, writeOrRemove } from '../system/files.js';
import { secretsOf } from '../verify/script.js';
import { text } from './arguments.js';
import { findingOf } from './findings.js';
import { restartSession } from './regression.js';
import { type Context, defineTool, sessionTool } from './tool.js';

// For the reply, and before it for starting the session's app again.
const RESERVE_MS = 2000;
const RESTART_RESERVE_MS = 8000;

interface Format {
  extension: string;
  write(finding: Finding, check: Check, supports: Capabilities): Promise<ExportedTest>;
  run(
    path: string,
    secrets: Record<string, string>,
    context: Context<'session'>,
    assertion: Assertion,
  ): Promise<TestRun>;
}

const FORMATS: Record<NonNullable<Capabilities['exportFormat']>, Format> = {
  playwright: {
    extension: 'spec.ts',
    write: async (finding, check) => playwrightTest(finding, check),
    async run(path, secrets, { session, deadline }) {
      const use = (await session.driver.playwrightOptions?.()) ?? {};
      return deadline.part(RESERVE_MS, (inner) => runPlaywrightTest(path, use, secrets, inner));
    },
  },
  scenario: {
    extension: 'test.yaml',
    async write(finding, check, supports) {
      const { scenarioFile } = await import('../export/scenario-file.js');
      return scenarioFile(finding, check, supports);
    },
    run: (...args) => args[2].session.guard(args[2].deadline, () => runBesideSession(...args)),
  },
};

/** A private desktop gets a second one for the test. The host has room for one copy of the app, so the session's own quits meanwhile. */
async function runBesideSession(
  ...[path, secrets, { workspace, session, deadline }, assertion]: Parameters<Format['run']>
): Promise<TestRun> {
  const { settings } = workspace;
  const env = {
    ...secrets,
    ARGUS_DESKTOP: settings.desktop,
    ARGUS_HELPER_COMMAND: settings.helperCommand ?? '',
    ARGUS_SCREEN_INPUT: settings.screenInput,
    ARGUS_SCREEN_ABORT_FILE: settings.abortFile,
    ARGUS_VM_IMAGE: settings.vmImage,
    ARGUS_VM_NETWORK: String(settings.vmNetwork),
    ARGUS_VM_EMULATED: String(settings.vmEmulated),
    ARGUS_VM_STAGE: settings.stage.join(),
  };
  const run = (reserveMs: number): Promise<TestRun> =>
    deadline.part(reserveMs, (inner) => runScenario(path, assertion, env, inner));
  if (settings.desktop !== 'host') return run(RESERVE_MS);
  session.driver.requireRestartable?.({});
  await session.driver.quit?.(deadline);
  const result = await run(RESTART_RESERVE_MS);
  return { ...result, detail: `${result.detail} ${await restartSession(session, deadline)}` };
}

const exportTest = defineTool({
  ...sessionTool,
  restarts: true,
  name: 'export_test',
  title: 'Export a test',
  description:
    'Writes a verified finding as a test that fails until it is fixed: Playwright, or for `argus run`. run runs it once, writes too.',
  reach: 'record',
  input: z.object({ finding_id: text(20), run: z.boolean().default(false) }),
  async handler({ finding_id, run: shouldRun }, context) {
    const { session, workspace, deadline, enter } = context;
    const { run } = session;
    const finding = findingOf(run, finding_id);
    const { check, verdict, id, title } = finding;
    if (!check || verdict !== 'verified')
      throw new ArgusError(
        'not_actionable',
        `${id} is ${verdict}, and only a verified finding makes a test.`,
        'Check it with record_bug, its finding_id and a verify clause.',
      );
    const { supports } = session.driver;
    const format = FORMATS[supports.exportFormat ?? 'scenario'];
    const { source, manual, inputs } = await format.write(finding, check, supports);
    const slug = title.toLowerCase().replace(/[^a-z0-9]+/g, '-');
    const path = join(run.folder, 'tests', `${safeName(slug.slice(0, 50))}_${run.id}_${id}.${format.extension}`);
    withStorageErrors('The test cannot be written', () => {
      makePrivateFolder(join(run.folder, 'tests'));
      writeOrRemove(path, source);
    });
    let result: TestRun | undefined;
    if (shouldRun && manual.length > 0)
      result = { outcome: 'incomplete', detail: 'It has steps to write by hand, so it was not run.' };
    else if (shouldRun) {
      enter('running the test');
      const secrets = secretsOf(check.steps, session.unredacted);
      const env = Object.fromEntries(
        inputs.flatMap((name, index) => (secrets[index] === undefined ? [] : [[name, secrets[index]]])),
      );
      result = await workspace.panic.guard(deadline, () =>
        format.run(path, env, context, check.should[0]?.assertion as Assertion),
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
