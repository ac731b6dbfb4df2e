import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Download } from 'playwright-core';
import { BoundedLog } from '../../bounded-log.js';
import { firstLine } from '../failures.js';

export interface Downloaded {
  name: string;
  url: string;
  /** Resolves when the download has finished or failed. */
  done: Promise<void>;
  path?: string;
  bytes?: number;
  failure?: string;
}

export class Downloads {
  readonly log: BoundedLog<Downloaded>;
  private count = 0;

  /** The first page may begin a download before the session has a folder. */
  saveIn: (folder: () => string) => void = () => {};
  private readonly folder = new Promise<() => string>((known) => {
    this.saveIn = known;
  });

  constructor(capacity: number) {
    this.log = new BoundedLog(capacity);
  }

  add(download: Download): void {
    const name = download.suggestedFilename();
    const save = async (): Promise<void> => {
      const folder = (await this.folder)();
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const path = join(folder, `${++this.count}_${name.replace(/[^\w.-]+/g, '_').slice(-100)}`);
      await download.saveAs(path);
      chmodSync(path, 0o600);
      Object.assign(entry, { path, bytes: statSync(path).size });
    };
    const entry: Downloaded = {
      name,
      url: download.url(),
      done: save().catch((error: unknown) => {
        entry.failure = firstLine(error);
      }),
    };
    this.log.add(entry);
  }
}
