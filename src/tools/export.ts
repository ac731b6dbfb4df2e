import { join } from 'node:path';
import { z } from 'zod';
import type { LaunchCommand } from '../actions/shared/launch-command.js';
import type { Capabilities } from '../drivers/capabilities.js';
import { type ExportedTest, Inexpressible } from '../export/exported-test.js';
import { playwrightTest } from '../export/playwright/test-file.js';
import { runPlaywrightTest, runScenario, type TestRun } from '../export/run.js';
import { safeName } from '../ledger/capsules.js';
import { type Check, isActionStep } from '../ledger/receipts.js';
import type { Finding } from '../ledger/records.js';
import { typedInRun } from '../ledger/typed.js';
import { inputName } from '../secrets/inputs.js';
import type { TypedValues } from '../secrets/typed-values.js';
import { ArgusError, hasCode } from '../system/errors.js';
import { makePrivateFolder, withStorageErrors, writeOrRemove } from '../system/files.js';
import { choice } from '../system/lenient.js';
import { secretsOf } from '../verify/script.js';
import { text } from './arguments.js';
import { findingOf } from './findings.js';
import { restartSession } from './regression.js';
import { type Context, defineTool, sessionTool } from './tool.js';

// For the reply, and before it for starting the session's app again.
const RESERVE_MS = 2000;
const RESTART_RESERVE_MS = 8000;

interface Format {
  noun: string;
  extension: string;
  write(
    finding: Finding,
    check: Check,
    supports: Capabilities,
    more: { commands?: object; hidden?: TypedValues },
  ): Promise<ExportedTest>;
  run(path: string, secrets: Record<string, string>, context: Context<'session'>, check: Check): Promise<TestRun>;
}

type FormatName = NonNullable<Capabilities['exportFormat']>;

const FORMATS: Record<FormatName, Format> = {
  playwright: {
    noun: 'a Playwright test',
    extension: 'spec.ts',
    async write(finding, check, supports, { hidden }) {
      if (hidden) throw new Inexpressible('its patterns would hold typed values, and --hide-typed-values is on');
      return playwrightTest(finding, check, supports);
    },
    async run(path, secrets, { session, deadline, workspace: { settings } }) {
      const use = (await session.driver.playwrightOptions?.()) ?? {};
      return deadline.part(RESERVE_MS, (inner) =>
        runPlaywrightTest(path, use, secrets, inner, settings.browserEndpoint),
      );
    },
  },
  scenario: {
    noun: 'a scenario',
    extension: 'test.yaml',
    write: async (...args) => (await import('../export/finding-scenario.js')).scenarioFile(...args),
    run: (...args) => args[2].session.guard(args[2].deadline, () => runBesideSession(...args)),
  },
};

/** A private desktop gets a second one for the test. The host has room for one copy of the app, so the session's own quits meanwhile. */
async function runBesideSession(
  ...[path, secrets, { workspace, session, deadline }, check]: Parameters<Format['run']>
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
    ARGUS_FILE_ROOTS: JSON.stringify(settings.fileRoots),
    ...(settings.allowedOrigins && { ARGUS_ALLOWED_ORIGINS: JSON.stringify(settings.allowedOrigins) }),
    ...(settings.browserPath && { ARGUS_BROWSER_PATH: settings.browserPath }),
    ...(settings.browserEndpoint && { ARGUS_BROWSER_ENDPOINT: settings.browserEndpoint }),
    ARGUS_IGNORE_CERTIFICATE_ERRORS: String(settings.ignoreCertificateErrors),
  };
  const run = (reserveMs: number): Promise<TestRun> =>
    deadline.part(reserveMs, (inner) => runScenario(path, check, env, inner));
  if (settings.desktop !== 'host' || !session.driver.supports.display) return run(RESERVE_MS);
  try {
    session.driver.requireRestartable?.({});
  } catch (error) {
    // This tool has no relaunch argument.
    throw hasCode(error, 'permission_denied')
      ? new ArgusError(error.code, error.message, 'Export it with run: false.')
      : error;
  }
  await session.driver.quit?.(deadline);
  const result = await run(RESTART_RESERVE_MS);
  return { ...result, detail: `${result.detail} ${await restartSession(session, deadline)}` };
}

/** Refuses what the format cannot express, and says whether the other one can. */
async function written(name: FormatName, ...args: Parameters<Format['write']>): Promise<ExportedTest> {
  const [{ id }, { setup }] = args;
  try {
    return await FORMATS[name].write(...args);
  } catch (error) {
    if (!(error instanceof Inexpressible)) throw error;
    const other: FormatName = name === 'playwright' ? 'scenario' : 'playwright';
    const isPossible = await FORMATS[other].write(...args).then(Boolean, () => false);
    const next = isPossible
      ? `It can be ${FORMATS[other].noun}: give format "${other}".`
      : `Record it again${setup.length > 0 ? ' in a new session,' : ''} with steps that do without that.`;
    throw new ArgusError('unsupported', `${id} cannot be ${FORMATS[name].noun}: ${error.message}.`, next);
  }
}

const launchesIn = ({ start, steps }: Check): LaunchCommand[] => [
  ...(start && 'target' in start ? [start] : []),
  ...steps.filter(isActionStep).flatMap(({ action }) => (action.kind === 'relaunch' && action.command) || []),
];

/** `commands` are the `before` and `serve` that a scenario gets. */
export async function writeTest(
  { session: { run, driver }, workspace }: Pick<Context<'session'>, 'session' | 'workspace'>,
  finding: Finding,
  name: FormatName,
  commands?: object,
): Promise<{ file: string; path: string; inputs: string[]; typed?: Record<string, string> }> {
  const { id, title, check } = finding;
  const hidden = workspace.settings.hideTypedValues ? typedInRun(run, check as Check) : undefined;
  const { source, inputs } = await written(name, finding, check as Check, driver.supports, { commands, hidden });
  const slug = (hidden?.redact(title) ?? title).toLowerCase().replace(/[^a-z0-9]+/g, '-');
  const file = `tests/${safeName(slug.slice(0, 50))}_${run.id}_${id}.${FORMATS[name].extension}`;
  const path = join(run.folder, file);
  withStorageErrors('The test cannot be written', () => {
    makePrivateFolder(join(run.folder, 'tests'));
    writeOrRemove(path, source);
  });
  const tests = [...new Set([...(finding.tests ?? []), file])];
  const errored_tests = finding.errored_tests?.filter((other) => other !== file);
  run.put('finding', { ...finding, tests, errored_tests }, Number(id.slice(1)));
  return { file, path, inputs, typed: hidden?.environment };
}

const exportTest = defineTool({
  ...sessionTool,
  restarts: true,
  name: 'export_test',
  title: 'Export a test',
  description: 'Writes a verified finding as a test that fails until it is fixed. run runs it once, writes too.',
  reach: 'record',
  input: z.object({
    finding_id: text(20),
    format: choice(['playwright', 'scenario']).optional(),
    run: z.boolean().default(false),
  }),
  async handler({ finding_id, format: given, run: shouldRun }, context) {
    const { session, workspace, deadline, enter } = context;
    const { run } = session;
    const finding = findingOf(run, finding_id);
    const { check, verdict, id } = finding;
    if (!check || verdict !== 'verified')
      throw new ArgusError(
        'not_actionable',
        `${id} is ${verdict}, and only a verified finding makes a test.`,
        'Check it with record_bug, its finding_id and a verify clause.',
      );
    const { supports } = session.driver;
    const name = given ?? ((!workspace.settings.hideTypedValues && supports.exportFormat) || 'scenario');
    const format = FORMATS[name];
    const { file, path, inputs, typed } = await writeTest(context, finding, name);
    let result: TestRun | undefined;
    if (shouldRun) {
      enter('running the test');
      const secrets = secretsOf(check.steps, session.unredacted);
      const known: Record<string, string | undefined> = Object.assign(
        {
          ...typed,
          ...session.driver.testEnvironment?.(),
          ...Object.fromEntries(secrets.map((secret, index) => [inputName(index + 1), secret])),
        },
        ...launchesIn(check).map((command) => workspace.drivers.apps.environments.lastFor(command)),
      );
      const env = Object.fromEntries(
        inputs.flatMap((name) => (known[name] === undefined ? [] : [[name, known[name]]])),
      );
      result = await workspace.panic.guard(deadline, () => format.run(path, env, context, check));
    }
    if (result?.outcome === 'errored') {
      const stored = findingOf(run, id);
      run.put('finding', { ...stored, errored_tests: [...(stored.errored_tests ?? []), file] }, Number(id.slice(1)));
    }
    const message = [
      `Wrote ${path}`,
      ...(inputs.length > 0 ? [`It reads its secrets from ${inputs.join(', ')}.`] : []),
      ...(result ? [`Run: ${result.outcome}. ${result.detail}`] : []),
    ];
    return { message: message.join('\n'), data: { path, manual_steps: [], inputs, run: result } };
  },
});

export const exportTools = [exportTest];
