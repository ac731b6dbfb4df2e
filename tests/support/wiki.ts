import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/lib/run.mjs';
import { scratchFolder } from './host.js';

/** A real TiddlyWiki on an empty folder. */
export async function startWiki() {
  const wiki = join(scratchFolder(), 'wiki');
  const program = join(ROOT, 'node_modules/tiddlywiki/tiddlywiki.js');
  execFileSync(process.execPath, [program, wiki, '--init', 'server']);
  const app = spawn(process.execPath, [program, wiki, '--listen', 'port=0']);
  onTestFinished(() => void app.kill());
  let output = '';
  app.stdout.on('data', (chunk) => (output += chunk));
  await expect.poll(() => output).toMatch(/http:\/\/[\d.]+:\d+/);
  return { wiki, url: /http:\/\/[\d.]+:\d+/.exec(output)[0] };
}
