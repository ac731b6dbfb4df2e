// How a server begins and ends, whether it serves an MCP client or `argus call`.
import { messageOf } from '../system/errors.js';
import { printError } from '../system/print.js';
import type { Pipeline, Watcher } from '../tools/pipeline.js';
import type { Settings } from './settings.js';

export async function openPipeline(settings: Settings, watcher?: Watcher): Promise<Pipeline> {
  const [{ Workspace }, { Pipeline }] = await Promise.all([
    import('../session/workspace.js'),
    import('../tools/pipeline.js'),
  ]);
  const workspace = new Workspace(settings);
  // Playwright may reject its internal promises when a page closes, which must not end the session.
  process.on('unhandledRejection', (error) => printError(`argus: ${workspace.vault.redact(messageOf(error))}`));
  return new Pipeline(workspace, settings, watcher);
}

/** Fails at startup if the requested desktop is unavailable, because every call would fail. */
export async function requireIsolation({ desktop, vmImage }: Settings): Promise<void> {
  if (desktop === 'vm') (await import('../drivers/desktop/vm/image.js')).requireImage(vmImage);
  if (desktop === 'private') (await import('../drivers/desktop/display/private.js')).requirePrivateDesktop();
}

export async function closeAndExit(
  pipeline: Promise<Pipeline> | undefined,
  { cleanupTimeoutS }: Settings,
  tell: (outcome: { report?: string; failure?: string }) => unknown,
): Promise<never> {
  // The helper, the desktop and the browser clean up by themselves when this process is gone.
  setTimeout(() => process.exit(1), cleanupTimeoutS * 1000);
  try {
    await tell({ report: await (await pipeline)?.close() });
    process.exit(0);
  } catch (error) {
    await tell({ failure: messageOf(error) });
    process.exit(1);
  }
}
