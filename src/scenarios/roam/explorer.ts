// Chooses the next action without a model: seeded and random, preferring controls that have not been tried.
import type { Action } from '../../actions/index.js';
import { placesOf } from '../../assertions/shared/view-history.js';
import { describe, title } from '../../locator/describe.js';
import { isDestructiveLabel, isDestructiveLink } from '../../locator/destructive.js';
import { ancestors, descendants, isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { categoryOf, isControl } from '../../tree/roles.js';

// What the file choosers of GTK, Qt and macOS call their parts.
const IN_FILE_CHOOSER = /^(?:file chooser widget|look in:|save as:|where:)$/i;
const SAMPLES = ['Argus', 'Héllo 日本語 😀', '0', '-1', '99999999999', '1.5', `<b>"it's"</b>`, 'a'.repeat(200), ''];
const MAX_CONTROLS = 300;

/** A button such as "OK" is judged by the text of its dialog. */
function isDestructive(element: UiElement): boolean {
  const dialog = ancestors(element).find(({ role }) => role === 'dialog' || role === 'alert');
  const confirms = dialog && /^(?:ok|yes|confirm|continue|proceed)\b/i.test(element.name);
  const dialogTexts = confirms ? [dialog, ...descendants(dialog)].map(({ name }) => name) : [];
  const { name, aliases, href = '' } = element;
  return [name, ...aliases, href, ...dialogTexts].some(isDestructiveLabel) || isDestructiveLink(href);
}

/** A file chooser reaches real files even on a private desktop, so everything in it but Cancel is skipped. */
function inFileChoosers({ url, elements }: Snapshot): Set<UiElement> {
  const choosers = (url ? [] : elements)
    .filter(({ name }) => IN_FILE_CHOOSER.test(name))
    .flatMap((part) => ancestors(part).find(({ role }) => role === 'dialog' || role === 'window') ?? []);
  return new Set(choosers.flatMap(descendants).filter(({ role, name }) => role !== 'button' || name !== 'Cancel'));
}

function isWorthTrying(element: UiElement): boolean {
  const { role, name, states, href } = element;
  const isUsable =
    (isControl(role) || role === 'row' || role === 'cell') &&
    isReachable(element) &&
    !states.has('disabled') &&
    !states.has('read-only');
  // A button without a name may do anything. A link with an absolute URL leaves the site.
  const isKnown = name !== '' || categoryOf(role) === 'edit';
  const leavesSite = /^[a-z][\w+.-]*:|^\/\//i.test(href ?? '');
  return isUsable && isKnown && role !== 'password field' && !leavesSite && !isDestructive(element);
}

export class Explorer {
  /** How often each control was tried, in total and in each state of the app. */
  private readonly tries = new Map<string, number>();
  /** The controls that appeared right after each control was used. */
  private readonly leadsTo = new Map<string, Set<string>>();
  private last: { key: string; visible: Set<string> } | undefined;
  readonly seen = new Set<string>();

  constructor(private state: number) {}

  get triedCount(): number {
    return [...this.seen].filter((key) => this.tries.has(key)).length;
  }

  /** Call this after a restart, whose screen is not a result of the last action. */
  forgetLast(): void {
    this.last = undefined;
  }

  /** Undefined if there is nothing that may be tried. */
  next(snapshot: Snapshot): Action | undefined {
    const avoided = inFileChoosers(snapshot);
    const controls = snapshot.elements
      .filter((element) => isWorthTrying(element) && !avoided.has(element))
      .slice(0, MAX_CONTROLS);
    const keyOf = (element: UiElement): string =>
      `${snapshot.url ? placesOf(snapshot)[0]?.replace(/\d+/g, '#') : ''} ${title(element).replace(/\d+/g, '#')}`;
    const keys = new Set(controls.map(keyOf));
    for (const key of keys) this.seen.add(key);
    if (this.last) {
      const { key, visible } = this.last;
      const revealed = [...keys].filter((other) => !visible.has(other));
      this.leadsTo.set(key, new Set([...(this.leadsTo.get(key) ?? []), ...revealed]));
    }
    const appState = JSON.stringify([[...keys], controls.filter(({ states }) => states.has('checked')).map(keyOf)]);
    const count = (key: string): number => this.tries.get(key) ?? 0;
    // Cheapest first: untried controls, then those that lead to one, then those not tried in this state.
    const costs = controls.map((element) => {
      const key = keyOf(element);
      const here = count(`${appState}${key}`);
      if (count(key) === 0) return this.random();
      return (this.leadsToUntried(key, new Set(keys)) ? 1 + here / 4 : 2 + here + count(key) / 10) + this.random();
    });
    const chosen = controls[costs.indexOf(Math.min(...costs))];
    if (!chosen) return undefined;
    const key = keyOf(chosen);
    for (const counted of [key, `${appState}${key}`]) this.tries.set(counted, count(counted) + 1);
    this.last = { key, visible: keys };
    const target = describe(snapshot, chosen);
    if (categoryOf(chosen.role) !== 'edit') return { kind: 'click', target, button: 'left', count: 1 };
    const text = SAMPLES[Math.floor(this.random() * SAMPLES.length)] ?? '';
    // A text area may contain someone's writing, so append to it.
    if (chosen.role === 'text area') return { kind: 'type', target, text: text || ' ', mode: 'append' };
    // Return submits a field. Outside a form, it usually does what the next button does.
    const after = snapshot.elements.slice(snapshot.elements.indexOf(chosen) + 1).find(({ role }) => isControl(role));
    const maySubmit =
      snapshot.url &&
      !(after?.role === 'button' && isDestructive(after)) &&
      !snapshot.elements.some(
        (other) => other.role === 'button' && isDestructive(other) && formOf(other) && formOf(other) === formOf(chosen),
      );
    return { kind: 'type', target, text: maySubmit && this.random() < 0.5 ? `${text}\n` : text };
  }

  private leadsToUntried(key: string, visited: Set<string>): boolean {
    return [...(this.leadsTo.get(key) ?? [])].some(
      (next) =>
        !visited.has(next) && visited.add(next) && (!this.tries.has(next) || this.leadsToUntried(next, visited)),
    );
  }

  /** A linear congruential generator: the same seed takes the same path through the same app. */
  private random(): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.state / 2 ** 32;
  }
}

const formOf = (element: UiElement): UiElement | undefined => ancestors(element).find(({ role }) => role === 'form');
