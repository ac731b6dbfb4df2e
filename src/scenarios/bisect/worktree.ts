// A checkout of its own for `git bisect`, which is removed however the process ends.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ArgusError } from '../../system/errors.js';
import { escapeControls, quote } from '../../tree/text.js';

export type Mark = 'good' | 'bad' | 'skip';

// With this, `git bisect` says that only skipped commits are left.
const ONLY_SKIPPED = 2;

function git(cwd: string, args: string[], next = 'Check the repository.', accepted = [0]): string {
  // The user's hooks are for their own checkout.
  const { status, stdout, stderr, error } = spawnSync(
    'git',
    ['-c', 'core.hooksPath=/dev/null', '-c', 'submodule.recurse=false', ...args],
    {
      cwd,
      encoding: 'utf8',
      maxBuffer: Number.POSITIVE_INFINITY,
    },
  );
  if (status !== null && accepted.includes(status)) return stdout.trim();
  throw new ArgusError('invalid_argument', `git ${args.join(' ')} failed: ${error?.message ?? stderr.trim()}`, next);
}

export class Worktree {
  /** Where the user's working folder is in it. */
  readonly folder: string;
  readonly good: string;
  readonly bad: string;
  private readonly origin = process.cwd();
  private readonly root: string;
  private readonly skipped = new Set<string>();

  constructor(revisions: { good: string; bad: string }) {
    const { origin } = this;
    // In a hook these name the user's own index, for git and for the build alike.
    for (const name of git(origin, ['rev-parse', '--local-env-vars'], 'Install git.').split('\n'))
      if (!name.startsWith('GIT_CONFIG')) delete process.env[name];
    const prefix = git(origin, ['rev-parse', '--show-prefix'], 'Run it inside a git repository.');
    const commitOf = (revision: string): string => {
      const hash = git(origin, ['rev-parse', '-q', '--verify', '--end-of-options', `${revision}^{commit}`], '', [0, 1]);
      if (hash) return hash;
      throw new ArgusError(
        'invalid_argument',
        `There is no commit ${quote(revision)}.`,
        'Check it, or fetch more history.',
      );
    };
    [this.good, this.bad] = [commitOf(revisions.good), commitOf(revisions.bad)];
    if (this.good === this.bad || git(origin, ['merge-base', this.good, this.bad], '', [0, 1]) !== this.good) {
      const cause = `${revisions.good} does not come before ${revisions.bad} in its history.`;
      throw new ArgusError(
        'invalid_argument',
        cause,
        'Give --good an ancestor of the bad commit, such as their merge base.',
      );
    }
    this.root = realpathSync(mkdtempSync(join(tmpdir(), 'argus-bisect-')));
    this.folder = join(this.root, prefix);
    process.on('exit', this.remove);
    // `git worktree` would share the user's config and hooks, which an install script may write.
    const source = git(origin, ['rev-parse', '--path-format=absolute', '--git-common-dir']);
    git(origin, [
      'clone',
      '-q',
      '--shared',
      '--no-checkout',
      '-c',
      'remote.origin.pushurl=/dev/null',
      source,
      this.root,
    ]);
    git(this.root, ['update-ref', '--no-deref', 'HEAD', this.bad]);
    git(this.root, ['bisect', 'start', '--no-checkout', this.bad, this.good]);
  }

  /** As in a fresh clone, since another commit's build could hide what this one does. */
  checkOut(commit: string): void {
    process.chdir(this.root);
    git(this.root, ['reset', '--hard', '-q', commit]);
    git(this.root, ['clean', '-ffdxq']);
  }

  mark(commit: string, mark: Mark): void {
    if (mark === 'skip') this.skipped.add(commit);
    git(this.root, ['bisect', mark, commit], undefined, [0, ONLY_SKIPPED]);
  }

  /** The commits that may be the first bad one, those that tell most first. */
  get suspects(): string[] {
    const range = ['refs/bisect/bad', '--not', '--glob=refs/bisect/good-*'];
    return git(this.root, ['rev-list', '--bisect-all', ...range]).match(/^\w+/gm) ?? [];
  }

  /** After a skip git would jump at random, which takes more runs than the next best commit does. */
  get next(): string | undefined {
    const bad = git(this.root, ['rev-parse', 'refs/bisect/bad']);
    return this.suspects.find((commit) => commit !== bad && !this.skipped.has(commit));
  }

  parentOf(commit: string): string {
    return git(this.root, ['rev-parse', `${commit}^`]);
  }

  /** Each commit's hash and subject, oldest first. */
  describe(...commits: string[]): string[] {
    const args = ['rev-list', '--no-walk', '--reverse', '--no-commit-header', '--format=%H %s', ...commits];
    return git(this.root, args).split('\n').map(escapeControls);
  }

  readonly remove = (): void => {
    process.off('exit', this.remove);
    process.chdir(this.origin);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  };
}
