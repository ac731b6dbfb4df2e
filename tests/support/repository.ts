import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { newProject } from './project.js';

/** A history in which the file `text` says Works before the commit `broken`, with uncommitted work on top. Commits count from 1. */
export function newRepository(files, { count = 30, broken, unbuildable = [], file }, whenDone) {
  const project = newProject({ ...files, '.gitignore': 'built\nargus-reports\ntemporary\n.argus\n.cache\n' }, whenDone);
  const { home, write, read } = project;
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  // Between two equally good commits git chooses by hash, which depends on the dates.
  const env = { ...process.env, GIT_AUTHOR_DATE: '2026-01-02T00:00:00Z', GIT_COMMITTER_DATE: '2026-01-02T00:00:00Z' };
  const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: home, env, encoding: 'utf8' }).trim();
  git('init', '-q', '-b', 'main');
  mkdirSync(`${home}/temporary`);
  const commits = [''];
  for (let number = 1; number <= count; number++) {
    write('text', `${number < broken ? 'Works' : 'Broken'} ${number}`);
    write(
      'build.sh',
      unbuildable.includes(number) ? 'echo does not compile; exit 1' : 'git config core.hooksPath hooks; cp text built',
    );
    git('add', '-A');
    git('commit', '-qm', `Change ${number}`);
    commits.push(git('rev-parse', 'HEAD'));
  }
  write('text', 'Staged');
  git('add', 'text');
  write('text', 'Works, uncommitted');
  write('a.test.yaml', file);
  return {
    ...project,
    commits,
    state: () => [
      git('status', '--porcelain', '--branch'),
      git('diff', '--cached'),
      git('for-each-ref'),
      git('worktree', 'list'),
      read('text'),
      read('.git/config'),
      readdirSync(`${home}/.git`).filter((name) => /worktrees|BISECT|lock/.test(name)),
    ],
    bisect: (...flags) =>
      project.argus(['bisect', 'a.test.yaml', '--good', commits[1], '--build', 'sh build.sh', ...flags], {
        TMPDIR: `${home}/temporary`,
      }),
  };
}
