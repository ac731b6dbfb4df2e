// A line such as `button #3` counts from the top of the view, so it means another element once one before it comes or goes.
import { describe, numberedIn, title } from '../locator/describe.js';
import { outlineSuffixOf } from '../locator/grammar.js';
import { resolve } from '../locator/resolve.js';
import { ArgusError } from '../system/errors.js';
import { isReachable, type Snapshot } from '../tree/element.js';

export class NumberedLines {
  /** The element that each description stood for in the last reply that had it. */
  private readonly listed = new Map<string, { id: string; name: string }>();

  note(snapshot: Snapshot): void {
    for (const [description, { id, name }] of numberedIn(snapshot)) this.listed.set(description, { id, name });
  }

  /** For the descriptions that a refusal has offered, which count as the view is now. */
  forget(descriptions: string[]): void {
    for (const description of descriptions) this.listed.delete(description);
  }

  /** Throws if another element has the number, unless it has replaced the listed one and has its name. */
  async requireSameElement(given: string, read: () => Promise<Snapshot>): Promise<void> {
    const description = given.slice(0, given.length - outlineSuffixOf(given).suffix.length);
    const old = this.listed.get(description);
    if (!old) return;
    const now = await read();
    const [listed, [found]] = [now.elements.find(({ id }) => id === old.id), resolve(now, description)];
    if (!found || found === listed) return;
    if (!listed || !isReachable(listed)) {
      if (found.name === old.name) return;
      throw new ArgusError(
        'no_match',
        `The view has changed. The element that was listed as ${description} is gone, and the ${title(found)} has its number.`,
        'Nothing was done. Observe, and use a description from the new outline.',
      );
    }
    const candidates = [describe(now, listed), description];
    throw new ArgusError(
      'ambiguous',
      `The view has changed, and the element that was listed as ${description} is now:\n  ${candidates[0]}`,
      `Nothing was done. Use that description, or repeat the call for the element that is ${description} now.`,
      { candidates },
    );
  }
}
