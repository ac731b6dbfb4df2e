import { serveOverStdio } from '../mcp/server.js';
import type { Monitor } from '../monitor/monitor.js';
import { messageOf } from '../system/errors.js';
import { printError } from '../system/print.js';
import { whenOrphaned } from '../system/processes.js';
import type { Pipeline } from '../tools/pipeline.js';
import { hasDesktopTools } from '../tools/profiles.js';
import { closeAndExit, openPipeline, requireIsolation } from './server-lifecycle.js';
import type { Settings } from './settings.js';

/** Serves until the client disconnects or dies, then cleans up once and exits. */
export async function serve(settings: Settings, version: string, isDesktopChosen: boolean): Promise<void> {
  const usesScreen = hasDesktopTools(settings.profile);
  if (usesScreen && isDesktopChosen) await requireIsolation(settings);
  let pipeline: Promise<Pipeline> | undefined;
  const monitor = await startMonitor(settings, version);
  const ended = untilClientIsGone();
  const open = async (): Promise<Pipeline> => {
    const opened = await openPipeline(settings, monitor?.activity);
    monitor?.showRunsOf(opened.workspace);
    return opened;
  };
  serveOverStdio(settings.profile, version, () => (pipeline ??= open()));
  if (monitor) monitor.isServing = true;
  if (settings.desktop === 'private' && usesScreen) {
    printError(
      'argus: apps will run on a private desktop with its own home folder. --desktop host uses DISPLAY instead.',
    );
  }
  await ended;
  if (monitor) monitor.isServing = false;
  await closeAndExit(pipeline, settings, ({ report, failure }) => {
    if (report || failure) printError(`argus: ${failure ?? `a session was still open. Its report: ${report}`}`);
  });
}

async function startMonitor(settings: Settings, version: string): Promise<Monitor | undefined> {
  if (settings.monitorPort === undefined) return undefined;
  const monitor = new (await import('../monitor/monitor.js')).Monitor(settings, version);
  // A client starts a server for each of its windows, and testing must go on without the monitor's port.
  const { url } = await monitor.listen(settings.monitorPort).catch((error: unknown) => {
    printError(`argus: ${messageOf(error)} The monitor takes a free one.`);
    return monitor.listen(0);
  });
  printError(
    `argus: the monitor is at ${url}\nargus: to see the titles of findings and goals too, open ${url}#token=${monitor.token}`,
  );
  return monitor;
}

function untilClientIsGone(): Promise<void> {
  return new Promise((gone) => {
    process.stdin.on('end', gone).on('close', gone);
    process.stdout.on('error', gone);
    process.stderr.on('error', () => {});
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, gone);
    whenOrphaned(gone);
  });
}
