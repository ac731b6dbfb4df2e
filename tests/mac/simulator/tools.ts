// The system's own command-line tools.
import { existsSync, writeFileSync } from 'node:fs';
import { centre, contains } from '../../../src/tree/geometry.js';
import type { Mac } from './mac.js';
import type { Screenshots } from './screenshots.js';

export function open(mac: Mac, args: string[]) {
  const own = args.includes('--args') ? args.slice(0, args.indexOf('--args')) : [...args];
  const passed = args.slice(own.length + 1);
  const option = (flag: string) => (own.includes(flag) ? own.splice(own.indexOf(flag), 2)[1] : undefined);
  const [path, stdoutFile, stderrFile] = [option('-a'), option('--stdout'), option('--stderr')];
  const variables = own.filter((arg) => arg === '--env').map(option);
  const missing = own.find((document) => !document.includes('://') && !existsSync(document));
  if (missing) return { status: 1, stderr: `The file ${missing} does not exist.` };
  if (!mac.installed.has(path)) return { status: 1, stderr: `Unable to find application named '${path}'` };

  const running = mac.apps.find((app) => app.path === path);
  if (running) {
    // Arguments are for a new process only.
    for (const document of own) running.onOpen(document);
    if (!mac.ignoredActivations.includes('open')) mac.activate(running);
    return {
      status: 0,
      stderr:
        stderrFile &&
        `Application ${path} was already running and so the redirected stdin/stdout/stderr provided could not be set`,
    };
  }
  const isUnbuffered = variables.includes('NSUnbufferedIO=YES');
  Object.assign(mac.launch(path, passed, own), { stdoutFile, stderrFile, isUnbuffered });
  return { status: 0 };
}

export async function screencapture(mac: Mac, screenshots: Screenshots, args: string[]) {
  const option = (flag: string) => args.find((arg) => arg.startsWith(flag))?.slice(flag.length);
  const window = mac.surfaces.find(({ view }) => String(view.number) === option('-l'))?.view;
  const [x, y, width, height] = option('-R')?.split(',').map(Number) ?? [];
  if (!window && !width) return { status: 1, stderr: 'could not create image from window' };
  // Without -o, a window comes with its shadow.
  const margin = window && !args.includes('-o') ? 56 : 0;
  const frame = window?.frame ?? { x, y, width, height };
  const area = {
    x: frame.x - margin,
    y: frame.y - margin,
    width: frame.width + 2 * margin,
    height: frame.height + 2 * margin,
  };
  const { scale } = mac.displays.find((display) => contains(display.frame, centre(area))) ?? mac.displays[0];
  const png = await screenshots.take(
    'screencapture',
    area,
    area.width * scale,
    area.height * scale,
    window && [window.number],
  );
  writeFileSync(args.at(-1), png);
  return { status: 0 };
}
