import type { Deadline } from '../../system/deadline.js';
import { hasCode } from '../../system/errors.js';
import { centre, contains } from '../../tree/geometry.js';
import { SecretFields } from '../../tree/secret-fields.js';
import { refOf } from './apps/apps.js';
import { explainFailure, type KnownApp } from './apps/exit-status.js';
import { busySignsOf } from './busy.js';
import type { Helper } from './helper/helper.js';
import { capture } from './pixels/screen.js';
import type { Method, Params, Result } from './protocol/methods.js';
import { type Area, hasWord, paintedAreas, spinButtonSamples, withPaintedText } from './tree/painted-text.js';
import { regionsWithoutTree, withRecognizedText } from './tree/pixels.js';
import { buildSnapshot, type DesktopSnapshot } from './tree/snapshot.js';

const TREE_BUDGET_MS = 4000;

export type AppMethod = { [M in Method]: 'app' extends keyof Params<M> ? M : never }[Method];

/** One process, and every request about it. A crash or a hang comes back as such. */
export class AppClient {
  private readonly secretFields = new Map<number, SecretFields>();

  constructor(
    readonly helper: Helper,
    public app: KnownApp,
    private readonly onSecret?: (...texts: string[]) => void,
  ) {}

  call<M extends AppMethod>(method: M, params: Omit<Params<M>, 'app'>, deadline: Deadline): Promise<Result<M>> {
    return this.callOn(this.app, method, params, deadline);
  }

  /** For an ordinary field into which a secret has strayed. */
  hideField(id: string): void {
    for (const fields of this.secretFields.values()) fields.add(id);
  }

  /** What shows now. With `thorough`, also empty cells and what is scrolled out of view. */
  async read(deadline: Deadline, { thorough = false } = {}): Promise<DesktopSnapshot> {
    const budget_ms = Math.min(TREE_BUDGET_MS * this.helper.slowdown(), deadline.remainingMs / 2);
    const snapshot = await this.readTree({ budget_ms, thorough }, deadline);
    snapshot.busy = await busySignsOf(snapshot, thorough ? () => capture(this, deadline) : undefined);
    if (regionsWithoutTree(snapshot).length === 0) return snapshot;
    try {
      return withRecognizedText(snapshot, (await this.call('recognize', {}, deadline)).lines);
    } catch (error) {
      if (!hasCode(error, 'unsupported', 'not_actionable')) throw error;
      return {
        ...snapshot,
        gaps: [...snapshot.gaps, `Part of the app has no accessibility tree. ${error.message} ${error.next}`],
      };
    }
  }

  /** It changes the snapshot's elements, which must not be compared with any others afterwards. */
  async addPaintedText(snapshot: DesktopSnapshot, deadline: Deadline): Promise<DesktopSnapshot> {
    const isRead = snapshot.elements.some(({ states }) => states.has('read from pixels'));
    if (isRead || snapshot.openItems.size > 0) return snapshot;
    const linesIn = async ({ region, is_label }: Area): Promise<Result<'recognize'>['lines']> => {
      const { lines } = await this.call('recognize', { region, is_label }, deadline);
      // A helper may ignore the region.
      return lines.filter(({ frame }) => !region || contains(region, centre(frame)));
    };
    try {
      const samples = await Promise.all(spinButtonSamples(snapshot).map(linesIn));
      const areas = paintedAreas(snapshot, { withSpinButtons: samples.length === 0 || samples.some(hasWord) });
      return areas.length > 0 ? withPaintedText(snapshot, (await Promise.all(areas.map(linesIn))).flat()) : snapshot;
    } catch (error) {
      if (!hasCode(error, 'unsupported', 'not_actionable', 'permission_denied')) throw error;
      return snapshot;
    }
  }

  protected async readTree(params: Omit<Params<'tree'>, 'app'>, deadline: Deadline): Promise<DesktopSnapshot> {
    return this.snapshotOf(this.app, await this.callOn(this.app, 'tree', params, deadline));
  }

  protected snapshotOf({ pid }: KnownApp, tree: Result<'tree'>): DesktopSnapshot {
    const fields = this.secretFields.get(pid) ?? new SecretFields(this.onSecret);
    this.secretFields.set(pid, fields);
    return buildSnapshot(tree, fields);
  }

  protected async callOn<M extends AppMethod>(
    app: KnownApp,
    method: M,
    params: Omit<Params<M>, 'app'>,
    deadline: Deadline,
  ): Promise<Result<M>> {
    try {
      return await this.helper.call(method, { ...params, app: refOf(app) } as Params<M>, deadline);
    } catch (error) {
      throw hasCode(error, 'app_exited', 'app_not_responding') ? await explainFailure(this.helper, app, error) : error;
    }
  }
}
