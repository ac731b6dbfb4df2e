// Chooses the next action without a model: by a seed, preferring what has not been tried.
import type { Action } from '../../actions/index.js';
import { placesOf } from '../../assertions/shared/view-history.js';
import { describe, title } from '../../locator/describe.js';
import { ancestors, descendants, isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { isControl, natureOf } from '../../tree/roles.js';

const DESTRUCTIVE =
  /\b(?:delete|remove|destroy|erase|wipe|trash|discard|clear|empty|reset|revert|replace|overwrite|format disk|uninstall|deactivate|revoke|drop|purge|quit|exit|shut ?down|restart|sleep|lock|(?:log|sign) ?(?:out|off)|pay|buy|purchase|order|check ?out|(?:un)?subscribe|send|publish|share|transfer|print|install|force|don.t save|close (?:(?:my|this) )?(?:account|window)|cancel (?:\w+ )?(?:account|subscription|plan|booking|membership)|archive|disable|disconnect|unlink|ban|block|suspend|leave|terminate|kill|reboot|power ?off|factory|move to bin|refund|withdraw|donate|deploy)\b|🗑|^[x×✕✖]$/iu;
// What the file choosers of GTK, Qt and macOS call their parts.
const IN_FILE_CHOOSER = /^(?:file chooser widget|look in:|save as:|where:)$/i;
const SAMPLES = ['Argus', 'Héllo 日本語 😀', '0', '-1', '99999999999', '1.5', `<b>"it's"</b>`, 'a'.repeat(200), ''];
const MAX_CONTROLS = 300;

/** A button that only says "OK" means what its dialog says. */
function isDestructive(element: UiElement): boolean {
  const dialog = ancestors(element).find(({ role }) => role === 'dialog' || role === 'alert');
  const agrees = dialog && /^(?:ok|yes|confirm|continue|proceed)\b/i.test(element.name);
  const said = agrees ? [dialog, ...descendants(dialog)].map(({ name }) => name) : [];
  return [element.name, ...element.aliases, element.href ?? '', ...said].some((label) =>
    // Names that come from code, such as deleteAll and delete_all, are words too.
    [label, label.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ')].some((words) => DESTRUCTIVE.test(words)),
  );
}

/** Even on a private desktop a file chooser reaches real files, so all in it but Cancel is left alone. */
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
  // A button without a name may do anything. A link with a whole address leaves the site.
  const isKnown = name !== '' || natureOf(role) === 'edit';
  return (
    isUsable &&
    isKnown &&
    role !== 'password field' &&
    !(href && /^[a-z][\w+.-]*:|^\/\//i.test(href)) &&
    !isDestructive(element)
  );
}

export class Explorer {
  /** How often each control was tried at all, and how often in each state of the app. */
  private readonly tries = new Map<string, number>();
  /** The controls that showed just after each control was used. */
  private readonly leadsTo = new Map<string, Set<string>>();
  private last: { key: string; beside: Set<string> } | undefined;
  readonly seen = new Set<string>();

  constructor(private state: number) {}

  get triedCount(): number {
    return [...this.seen].filter((key) => this.tries.has(key)).length;
  }

  /** After a fresh start, which is no result of the last action. */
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
      const { key, beside } = this.last;
      this.leadsTo.set(
        key,
        new Set([...(this.leadsTo.get(key) ?? []), ...[...keys].filter((other) => !beside.has(other))]),
      );
    }
    const situation = JSON.stringify([[...keys], controls.filter(({ states }) => states.has('checked')).map(keyOf)]);
    const count = (key: string): number => this.tries.get(key) ?? 0;
    // Least first: what was never tried, then the way to such a control, then what was not tried in this situation.
    const costs = controls.map((element) => {
      const key = keyOf(element);
      const here = count(`${situation}${key}`);
      return (
        (count(key) === 0 ? 0 : this.leadsToUntried(key, new Set(keys)) ? 1 + here / 4 : 2 + here + count(key) / 10) +
        this.random()
      );
    });
    const chosen = controls[costs.indexOf(Math.min(...costs))];
    if (!chosen) return undefined;
    const key = keyOf(chosen);
    for (const counted of [key, `${situation}${key}`]) this.tries.set(counted, count(counted) + 1);
    this.last = { key, beside: keys };
    const target = describe(snapshot, chosen);
    if (natureOf(chosen.role) !== 'edit') return { kind: 'click', target, button: 'left', count: 1 };
    const text = SAMPLES[Math.floor(this.random() * SAMPLES.length)] ?? '';
    // A text area may hold someone's writing, and a lone field is sent with return.
    if (chosen.role === 'text area') return { kind: 'type', target, text: text || ' ', mode: 'append' };
    // Outside a form, return usually does what the next button does.
    const after = snapshot.elements.slice(snapshot.elements.indexOf(chosen) + 1).find(({ role }) => isControl(role));
    const mayBeSent =
      snapshot.url &&
      !(after?.role === 'button' && isDestructive(after)) &&
      !snapshot.elements.some(
        (other) => other.role === 'button' && isDestructive(other) && formOf(other) && formOf(other) === formOf(chosen),
      );
    return { kind: 'type', target, text: mayBeSent && this.random() < 0.5 ? `${text}\n` : text };
  }

  private leadsToUntried(key: string, passed: Set<string>): boolean {
    return [...(this.leadsTo.get(key) ?? [])].some(
      (next) => !passed.has(next) && passed.add(next) && (!this.tries.has(next) || this.leadsToUntried(next, passed)),
    );
  }

  /** A linear congruential generator: the same seed takes the same way through the same app. */
  private random(): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.state / 2 ** 32;
  }
}

const formOf = (element: UiElement): UiElement | undefined => ancestors(element).find(({ role }) => role === 'form');
