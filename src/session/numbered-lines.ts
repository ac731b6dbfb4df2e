// A line such as `button #3` counts from the top of the view, so it means another element once one before it comes or goes.
import { describe, numberedIn } from '../locator/describe.js';
import { outlineSuffixOf } from '../locator/grammar.js';
import { resolve } from '../locator/resolve.js';
import { ArgusError } from '../system/errors.js';
import { isReachable, type Snapshot } from '../tree/element.js';

export class NumberedLines {
  /** The element that each description stood for in the last reply that had it. */
  private readonly ids = new Map<string, string>();

  note(snapshot: Snapshot): void {
    for (const [description, { id }] of numberedIn(snapshot)) this.ids.set(description, id);
  }

  /** For the descriptions that a refusal has offered, which count as the view is now. */
  forget(descriptions: string[]): void {
    for (const description of descriptions) this.ids.delete(description);
  }

  /** Throws if the element that the description was listed for is still there, and another has its number. */
  async requireSameElement(given: string, read: () => Promise<Snapshot>): Promise<void> {
    const description = given.slice(0, given.length - outlineSuffixOf(given).suffix.length);
    const id = this.ids.get(description);
    if (id === undefined) return;
    const now = await read();
    const [listed, [found]] = [now.elements.find((element) => element.id === id), resolve(now, description)];
    if (!listed || !isReachable(listed) || !found || found === listed) return;
    const candidates = [describe(now, listed), description];
    throw new ArgusError(
      'ambiguous',
      `The view has changed, and the element that was listed as ${description} is now:\n  ${candidates[0]}`,
      `Nothing was done. Use that description, or repeat the call for the element that is ${description} now.`,
      { candidates },
    );
  }
}
