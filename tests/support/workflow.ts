import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'yaml';
import { sendSignal } from '../../src/system/processes.js';

export const WORKFLOW = '.github/workflows/argus.yml';

/** Runs a workflow's commands as GitHub's runner does, and ends what they left running. Returns each one's exit code. */
export async function runWorkflow({ home, read, write }, env, { skip = '' } = {}) {
  const temporary = join(home, 'runner');
  mkdirSync(temporary, { recursive: true });
  const runner = {
    RUNNER_TEMP: temporary,
    GITHUB_PATH: write('runner/path', ''),
    GITHUB_STEP_SUMMARY: write('runner/summary', ''),
  };
  const [codes, groups] = [{}, []];
  let output = '';
  try {
    for (const step of parse(read(WORKFLOW)).jobs.argus.steps) {
      if (!step.run || step.name === skip || (!step.if && Object.values(codes).some(Boolean))) continue;
      const PATH = [...read('runner/path').split('\n').filter(Boolean), env.PATH].join(':');
      const script = write(
        'runner/step.sh',
        step.run.replaceAll(/\$\{\{ '(.*?)' \}\}/g, (_, text) => text),
      );
      const log = { file: join(temporary, 'step.log') };
      const options = {
        cwd: home,
        env: { ...env, ...runner, ...step.env, PATH },
        extendEnv: false,
        reject: false,
        detached: true,
      };
      const running = execa('bash', ['-e', script], { ...options, stdout: log, stderr: log });
      groups.push(running.pid);
      codes[step.name] = (await running).exitCode;
      output += readFileSync(log.file, 'utf8');
    }
  } finally {
    for (const pid of groups) sendSignal(-pid, 'SIGKILL');
  }
  return { codes, output, summary: read('runner/summary') };
}
