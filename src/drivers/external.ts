import { ViewHistory } from '../assertions/shared/view-history.js';
import { ArgusError } from '../system/errors.js';
import type { Driver, Subject } from './driver.js';

const outOfReach = (): Promise<never> =>
  Promise.reject(
    new ArgusError(
      'unsupported',
      'Argus cannot see what an external session tests.',
      'Use your own tools, and attach what they show with attach_evidence.',
    ),
  );

/** Something that the agent tests with other tools. Argus only keeps the record. */
export class ExternalDriver implements Driver {
  readonly kind = 'external';
  readonly seen = new ViewHistory();
  readonly subject: Subject;
  readonly observe = outOfReach;
  readonly picture = outOfReach;
  readonly act = outOfReach;

  constructor(name: string) {
    this.subject = { url: `external://${encodeURIComponent(name.toWellFormed())}`, id: name, name };
  }
}
