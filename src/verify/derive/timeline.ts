// A session's history up to a claim, as actions and the moments between them.
import { definitionOf, typedIn, typesText } from '../../actions/index.js';
import { FIRST_USER } from '../../actions/switch-user.js';
import type { Moment } from '../../assertions/shared/definition.js';
import { placeKey } from '../../assertions/shared/view-history.js';
import { describe } from '../../locator/describe.js';
import { isDestructiveLabel, isDestructiveLink } from '../../locator/destructive.js';
import { isSubmitLabel } from '../../locator/harmless.js';
import { type Effect, effectOf, elementOf, hasMoved, targetOf } from '../../runner/effect.js';
import type { HistoryEntry } from '../../session/history.js';
import type { Snapshot, UiElement } from '../../tree/element.js';
import { hasModal } from '../../tree/element.js';
import { categoryOf } from '../../tree/roles.js';
import { selectedTabs, tabLeft } from './tabs.js';

const MAX_ACTIONS_BEFORE = 50;

export interface Entry extends HistoryEntry, Effect {
  index: number;
  /** The texts that it put into the app, without secrets. */
  texts: string[];
  /** It was no action of the session: the app opened on this tab, and another start may open on another. */
  opensTab?: string[];
}

export interface TimedMoment extends Moment {
  /** How many entries came before it. */
  position: number;
}

export const isChange = ({ kind }: Entry): boolean => kind === 'edit' || kind === 'command';
/** After it, nothing is left of the view before. */
export const replacesView = (entry: Entry): boolean => entry.kind === 'load' || hasMoved(entry);
export const isSamePage = (a = '', b = ''): boolean => placeKey(a) === placeKey(b);
export const labelOf = (entry: Entry): string => elementOf(entry)?.name || (targetOf(entry.action) ?? '');

function textsOf({ action, typedSecret }: HistoryEntry): string[] {
  if (action.kind === 'select') return [action.value];
  return typedSecret || !typesText(action) ? [] : typedIn(action).flatMap((text) => text.trim() || []);
}

/** Desktop apps reopen on the tab that was last used, so the one that a launch opened on may have to be chosen. */
function firstTabs(
  history: HistoryEntry[],
  at: number,
  now: Snapshot | undefined,
): (HistoryEntry & Pick<Entry, 'opensTab'>)[] {
  const [entry, next] = [history[at] as HistoryEntry, history[at + 1]];
  const view = next ? next.before : now;
  if (entry.action.kind !== 'relaunch' || !view || view.url || hasModal(view)) return [];
  const wasLeft = ({ name }: UiElement): boolean =>
    history.some(({ after }) => !hasModal(after) && tabLeft(view, after)?.name === name);
  return selectedTabs(view)
    .filter(wasLeft)
    .map((tab) => {
      const action = { kind: 'click', target: describe(view, tab), button: 'left', count: 1 } as const;
      return {
        action,
        stored: { action },
        call: entry.call,
        before: { ...view },
        after: { ...view },
        opensTab: [tab.name],
      };
    });
}

export class Timeline {
  readonly entries: Entry[];
  readonly moments: TimedMoment[] = [];

  /** `now` is how the app looks at the claim. */
  constructor(
    history: HistoryEntry[],
    private readonly now: Snapshot | undefined,
  ) {
    const all = history.flatMap((entry, at) => [entry, ...firstTabs(history, at, now)]);
    this.entries = all.map((entry, index) => ({ ...entry, ...effectOf(entry), index, texts: textsOf(entry) }));
    let errors: Moment['errors'] = [];
    const add = (snapshot: Snapshot | undefined, position: number): void => {
      const actions = all.slice(Math.max(0, position - MAX_ACTIONS_BEFORE), position).map(({ action }) => action);
      if (snapshot) this.moments.push({ snapshot, actions, errors, position });
    };
    for (const entry of this.entries) {
      add(entry.before, entry.index);
      errors = [...(entry.kind === 'load' ? [] : errors), ...(entry.errors ?? [])];
      add(entry.after, entry.index + 1);
    }
    add(now, all.length);
  }

  /** The page at a position. Undefined for an app without pages. */
  urlAt(position: number): string | undefined {
    const next = position < this.entries.length ? this.entries[position]?.from : this.now?.url;
    const url = next ?? this.entries[position - 1]?.to;
    // A save may jump to the new record's id.
    const isJump = this.entries.slice(0, position).findLast(({ from, to }) => to === url && from !== url)?.writes;
    return isJump ? url?.replace(/#(?![!/]).*$/, '') : url;
  }

  /** The entries since the view at this position was loaded. */
  sinceLoad(position: number): Entry[] {
    const earlier = this.entries.slice(0, position);
    return earlier.slice(earlier.findLastIndex(replacesView) + 1);
  }

  /** What wrote nothing is gone with the next load. */
  lastsUntil(entry: Entry, position: number): boolean {
    const isLoaded = this.entries.slice(entry.index + 1, position).some(({ kind }) => kind === 'load');
    return !isLoaded || this.groupOf(entry).some(({ writes }) => writes);
  }

  /** The edits that belong with an entry, and the commands that commit them. */
  groupOf(entry: Entry): Entry[] {
    const earlier = this.sinceLoad(entry.index).filter(isChange);
    const isOwn = (edit: Entry): boolean => edit.kind === 'edit' && !(edit.hasWritten && edit.texts.length === 0);
    // A question that a command opened belongs with its answer.
    const opens = (other: Entry): boolean =>
      hasModal(entry.before) && hasModal(other.after) && (other.writes || hasModal(other.before));
    const group = [...earlier.slice(earlier.findLastIndex((other) => !isOwn(other) && !opens(other)) + 1), entry];
    for (const next of this.entries.slice(entry.index + 1)) {
      const last = group.at(-1) as Entry;
      const isUnsent = last.kind === 'command' && this.leavesUnsent(last, group);
      if ((replacesView(last) && !isUnsent) || next.kind === 'load') break;
      if (!isChange(next)) continue;
      if (
        !isUnsent &&
        !(hasModal(last.after) && hasModal(next.before)) &&
        !(last.kind === 'edit' && commits(next, group))
      )
        break;
      group.push(next);
    }
    return group;
  }

  /** A command in the middle of a form, such as Preview: the text is still in its field, and the form's own button comes next. */
  private leavesUnsent(command: Entry, group: Entry[]): boolean {
    const texts = group.filter(({ action }) => typesText(action)).flatMap((entry) => entry.texts);
    const isInField = command.after?.elements.some(
      ({ role, value }) => categoryOf(role) === 'edit' && texts.includes(value?.trim() ?? ''),
    );
    if (command.hasWritten === undefined || !isInField || isSubmitLabel(labelOf(command))) return false;
    const submit = this.entries
      .slice(command.index + 1)
      .find(({ kind, writes }) => kind === 'load' || (kind === 'command' && writes));
    return submit?.kind === 'command' && isSubmitLabel(labelOf(submit));
  }

  /** Whose sign-in the session was in at a position. */
  userAt(position: number): string {
    const last = this.entries.slice(0, position).findLast(({ action }) => action.kind === 'switch_user')?.action;
    return last?.kind === 'switch_user' ? last.name : FIRST_USER;
  }
}

/** Text waits for a command. A control that is toggled may need none, so a risky command is not taken to be its. */
function commits(next: Entry, edits: Entry[]): boolean {
  const hasText = edits.some(({ action }) => typesText(action));
  if (!hasText && edits.at(-1)?.hasWritten) return false;
  return next.kind === 'edit' || !(hasText ? isDestructiveLink : isDestructiveLabel)(labelOf(next));
}

/** The fields that it filled. */
export const targetsOf = ({ action }: Entry): string[] =>
  definitionOf(action)
    .entered?.(action)
    .map(([target]) => target) ?? [];
