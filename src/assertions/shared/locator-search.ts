// Finds the Playwright locator that matches on a page what a description matches for Argus.
import { callsOf } from '../../actions/shared/recorded-input.js';
import type { LocatorMatch, Probe } from '../../drivers/driver.js';
import type { Call, Chain } from '../../locator/chain.js';
import {
  anyOf,
  distinct,
  headOf,
  headsOf,
  inSection,
  isSection,
  parsesOf,
  scopeOf,
  scopesOf,
} from '../../locator/compile.js';
import type { Query } from '../../locator/grammar.js';
import { hasModal, type Snapshot, type UiElement } from '../../tree/element.js';
import { isControl, KINDS } from '../../tree/roles.js';
import { fold, quote } from '../../tree/text.js';
import { elementsIn } from './container.js';
import type { Target } from './definition.js';

/** Each method gives null if no locator does, and undefined if the page cannot tell. */
export class LocatorSearch {
  constructor(
    private readonly probe: Probe,
    private readonly snapshot: Snapshot,
  ) {}

  /** One that holds all of the container's content, and nothing else. */
  async container(description: string): Promise<Chain | null | undefined> {
    const region = elementsIn(this.snapshot, { in: description });
    const [root] = region;
    if (!root) return undefined;
    if (!root.parent) return { calls: [['locator', 'body']] };
    const frames = await this.probe.framesOf(root);
    const leaves = this.snapshot.elements.filter(({ children, name }) => children.length === 0 || name);
    const inside = new Set(region.map(({ id }) => id));
    const ids = [root, ...leaves].map(({ id }) => id);
    const holdsRegion = async (chain: Chain): Promise<boolean> => {
      const matches = await this.probe.match(chain, ids);
      const held = new Set(matches.flatMap(({ same, holds }) => [...same, ...holds]));
      const isOne = matches.length === 1 || isSection(chain.calls);
      return isOne && held.has(root.id) && leaves.every(({ id }) => held.has(id) === inside.has(id));
    };
    const compiled = parsesOf(description).flatMap((query) => scopesOf(query, root.role));
    // A heading that is alone on the broken page has its content on the fixed one.
    const tried = root.role === 'heading' ? compiled.filter((calls) => isWider(calls)) : compiled;
    for (const calls of distinct(tried)) if (await holdsRegion({ frames, calls })) return { frames, calls };
    if (root.role === 'document') return { frames: await this.framesInside(root), calls: [['locator', 'body']] };
    // Its text is what a fix is likely to change.
    const recorded = await this.probe.locatorOf(root);
    const chain = recorded && recorded.by !== 'text' && { frames, calls: callsOf(recorded) };
    return chain && (await holdsRegion(chain)) ? chain : null;
  }

  async target(sought: Target, container?: Chain): Promise<Chain | null> {
    const { elements } = sought;
    const ids = elements.map(({ id }) => id);
    const frames = container?.frames ?? (await this.framesFor(sought));
    const section = container && isSection(container.calls) ? container.calls : undefined;
    const fits = async (chain: Chain): Promise<boolean> => areSame(await this.probe.match(chain, ids), elements);
    for await (const own of this.candidates(sought, section ? [] : (container?.calls ?? []))) {
      const chain = { frames, calls: section ? inSection(own, section) : own };
      if (own.length > 0 && (await fits(chain))) return chain;
    }
    const recorded = elements[0] && !sought.isSet && (await this.probe.locatorOf(elements[0]));
    // An "alert" that is known by its text would count as gone once that text differs.
    const isNarrower =
      recorded &&
      recorded.by === 'text' &&
      !sought.descriptions
        .flatMap(parsesOf)
        .some(({ label = '' }) => fold(recorded.value).includes(fold(label)) && label);
    const chain = recorded && !isNarrower && { frames: recorded.frames, calls: callsOf(recorded) };
    return chain && (await fits(chain)) ? chain : null;
  }

  /** What is missing may come in any frame, and so may one more of what is counted. */
  private async framesFor({ elements, isSet }: Target): Promise<Chain['frames']> {
    if (!this.snapshot.elements.some(({ role, parent }) => role === 'document' && parent)) return undefined;
    return elements.length === 1 && !isSet ? this.probe.framesOf(elements[0] as UiElement) : 'all';
  }

  private framesInside(frame: UiElement): Promise<string[]> {
    return this.probe.framesOf(frame.children[0] ?? frame);
  }

  private async *candidates({ descriptions, elements, roles }: Target, outer: Call[]): AsyncGenerator<Call[]> {
    const parses = descriptions.flatMap(parsesOf);
    const outers: Call[][] = hasModal(this.snapshot) && outer.length === 0 ? [[], [['getByRole', 'dialog']]] : [outer];
    for (const scope of outers) {
      const all: Call[][] = [];
      for (const query of parses) {
        const context = query.near ?? query.within;
        const known = context && (await this.container(descriptionOf(context)));
        const section = known && isSection(known.calls) ? known.calls : undefined;
        const inner = section || !context ? scope : (known?.calls ?? scopeOf(context, scope));
        const limited = (calls: Call[]): Call[] => (section && calls.length > 0 ? inSection(calls, section) : calls);
        const kinds = KINDS.get(query.kind ?? '');
        const head = headOf(
          inner,
          query,
          kinds && roles ? kinds.filter((role) => roles.includes(role)) : (kinds ?? roles),
        );
        if (elements.length === 0) all.push(limited(head));
        else yield* headsOf(inner, query, [...new Set(elements.map(({ role }) => role))]).map(limited);
      }
      // Which parse is meant shows only once the element is there.
      yield anyOf(distinct(all.filter(({ length }) => length > 0)));
    }
  }
}

const isWider = (calls: Call[]): boolean => ['locator', 'rowOf', 'sectionOf'].includes(calls.at(-1)?.[0] ?? '');

function descriptionOf({ kind, label, ordinal, near, within }: Query): string {
  const context = near ?? within;
  const words = [ordinal === -1 && 'last', kind, label && quote(label), ordinal && ordinal > 0 && `#${ordinal}`];
  return [...words, context && `${near ? 'near' : 'in'} ${descriptionOf(context)}`].filter(Boolean).join(' ');
}

/** One match for each element. Playwright finds a text by its innermost element, which need not be Argus's. */
function areSame(matches: LocatorMatch[], elements: UiElement[]): boolean {
  const isOf = ({ id, role }: UiElement, { same, holds, heldBy }: LocatorMatch): boolean =>
    same.includes(id) ||
    (role === 'text' && holds.includes(id)) ||
    ((!isControl(role) || role === 'clickable') && heldBy.includes(id));
  return (
    matches.length === elements.length && elements.every((element) => matches.some((match) => isOf(element, match)))
  );
}
