import { expect, test } from 'vitest';
import { fixture } from '../support/host.js';
import { newProject, scenario } from '../support/project.js';

test("a scenario checks a private desktop's log, home and clipboard, and the working folder", async () => {
  const project = newProject({
    '.argus/desktop.test.yaml': scenario(
      { app: fixture('ledger.py') },
      'file: { path: ~/ledger.csv, exists: false }',
      'click: Save',
      'file: { path: ~/ledger.csv, contains: "rent,900" }',
      'click: Copy',
      'clipboard: INV-17 für Zoë',
      'click: Chat',
      'no_errors: { within: 0 }',
      'click: Total',
      'no_errors: true',
    ),
    '.argus/terminal.test.yaml': scenario(
      { command: 'echo done > out.txt' },
      'file: { path: out.txt, contains: done }',
    ),
  });
  const { stdout } = await project.argus(['run', '--desktop', 'private']);
  expect(project.results().map(({ outcome }) => outcome)).toEqual(['failed', 'passed']);
  expect(stdout).toContain('The app logged "ZeroDivisionError: division by zero".');
});
