import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { ArgusError } from '../../../system/errors.js';
import { inPackage } from '../../../system/paths.js';

const PRODUCT = 'argus-helper';

/** Finds the Swift helper: the prebuilt binary, or one compiled once per source version. */
export class MacHelper {
  private building: Promise<string> | undefined;
  private progress = 'starting';
  private readonly stop = new AbortController();

  constructor(
    private readonly root = inPackage(''),
    private readonly cache = join(homedir(), 'Library/Caches/argus'),
  ) {}

  /** After `timeoutMs`, throws with the build's progress. The build continues for the next call. */
  async binary(timeoutMs?: number): Promise<string> {
    const prebuilt = join(this.root, 'prebuilt', PRODUCT);
    if (existsSync(prebuilt)) return prebuilt;
    const cached = join(this.cache, `${PRODUCT}-${this.sourceHash()}`);
    if (existsSync(cached)) return cached;

    this.building ??= this.build(cached).finally(() => {
      this.building = undefined;
    });
    if (timeoutMs === undefined) return this.building;
    const built = await Promise.race([this.building, sleep(timeoutMs, undefined, { ref: false })]);
    if (built) return built;
    throw new ArgusError(
      'timeout',
      `The macOS helper is being compiled, which happens once (${this.progress}). Nothing was done.`,
      'Retry the call. `argus-mcp --doctor` compiles it ahead of time.',
    );
  }

  stopBuilding(): void {
    this.stop.abort();
  }

  private sourceHash(): string {
    const folder = join(this.root, 'swift-helper');
    const sources = readdirSync(join(folder, 'Sources'), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.swift'))
      .map((name) => join('Sources', name));
    const hash = createHash('sha256').update(process.arch);
    for (const name of ['Package.swift', ...sources.sort()]) hash.update(readFileSync(join(folder, name)));
    return hash.digest('hex').slice(0, 12);
  }

  private async build(destination: string): Promise<string> {
    // Without the tools, `swift` would open the system's install prompt and wait.
    if ((await execa('xcode-select', ['--print-path'], { reject: false })).failed) {
      throw new ArgusError(
        'desktop_unavailable',
        "The macOS helper has to be compiled, and Xcode's command line tools are not installed.",
        'Run `xcode-select --install`, or install a release tarball of Argus, which has the helper built.',
      );
    }
    mkdirSync(this.cache, { recursive: true });
    const scratch = `${destination}.build`;
    const paths = ['--package-path', join(this.root, 'swift-helper'), '--scratch-path', scratch];
    const options = { all: true, reject: false, stdin: 'ignore', cancelSignal: this.stop.signal } as const;
    const swift = execa('swift', ['build', '--configuration', 'release', '--product', PRODUCT, ...paths], options);
    swift.all.on('data', (chunk: Buffer) => {
      const step = chunk
        .toString()
        .match(/^\[\d+\/\d+\]/gm)
        ?.at(-1);
      if (!step) return;
      this.progress = `step ${step.slice(1, -1)}`;
      console.error(`argus: compiling the macOS helper, ${this.progress}`);
    });
    const { failed, all, shortMessage } = await swift;
    if (failed) {
      const errors = all?.split('\n').filter((line) => line.includes('error:')) ?? [];
      throw new ArgusError(
        'desktop_unavailable',
        `The macOS helper did not compile:\n${errors.slice(0, 5).join('\n') || shortMessage}`,
        'It needs macOS 14 and Xcode 15 or later. If you have them, please report these lines as a bug.',
      );
    }
    // Copy and rename, so that another server never starts a partial file.
    copyFileSync(join(scratch, 'release', PRODUCT), `${destination}.${process.pid}`);
    renameSync(`${destination}.${process.pid}`, destination);
    return destination;
  }
}
