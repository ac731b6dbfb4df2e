// The texts that given steps type. Each may be a password until its step has run and found an ordinary field.
import { type Action, definitionOf, mapSecrets, masked, typedIn, typesText } from '../actions/index.js';
import { isAssertion } from '../assertions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import { isSecretLabel } from '../secrets/classifier.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import { Vault } from '../secrets/vault.js';
import { isMapping, parseStep } from '../steps/parse.js';
import { type RunnableStep, STEPS } from './written-steps.js';

// Arguments are stored before the session's driver is asked, and `argus wrap` has none.
const ANY_DRIVER: Capabilities = {
  kind: 'external',
  noun: 'any app',
  timeout: 'callTimeoutS',
  actions: Object.values(STEPS).map(({ kind }) => kind),
  ...{ dialogs: true, keyTarget: true, keySequences: true },
};

const withoutReturn = (text: string): string => text.replace(/\n$/, '');

const textsOf = (action: Action): string[] =>
  (typesText(action) ? typedIn(action) : [action.promptText ?? '']).filter(Boolean);

/** An action as it may be stored before it has run. */
export const maskedAction = (action: Action): Action =>
  typesText(action) ? mapSecrets(action, masked) : withoutAnswer(action);

/** What a prompt asks for may be a password. */
export const withoutAnswer = (action: Action): Action =>
  action.promptText ? { ...action, promptText: PLACEHOLDER } : action;

function leavesOf(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(leavesOf);
  return typeof value === 'string' || typeof value === 'number' ? [String(value)] : [];
}

/** In a step that cannot be read, any value may be the password. */
function typedBy(written: unknown): string[] {
  const [name = '', other] = isMapping(written) ? Object.keys(written) : [];
  if (Object.hasOwn(STEPS, name) && isAssertion({ kind: name }) && !other) return [];
  const leaves = leavesOf(written);
  try {
    const texts = textsOf(parseStep<Action>(STEPS, written, ANY_DRIVER));
    // A key such as shift-q is not written as the character that it types.
    return texts.every((text) => leaves.includes(text)) ? texts : leaves;
  } catch {
    return leaves;
  }
}

/** What the written steps among a call's arguments would type. `keys` name a list of steps, or a clause with one. */
export function typedInArguments(args: Record<string, unknown>, keys: readonly string[]): string[] {
  const inClause = (clause: Record<string, unknown>): unknown[] =>
    // A list under another key is a misspelt `steps`.
    Object.entries(clause).flatMap(([key, value]) =>
      key === 'steps' || (key !== 'should' && typeof value === 'object') ? value : [],
    );
  return keys.flatMap((key) => {
    const value = args[key];
    const isClause = key !== 'steps' && isMapping(value);
    // An action among `should` is refused, but only after the call has been stored.
    const steps = isClause ? [...inClause(value), ...[value.should].flat()] : [value].flat();
    return steps.flatMap(typedBy).filter((text) => withoutReturn(text) !== '');
  });
}

/** The arguments without those texts, also where an assertion repeats one. */
export function maskedArguments(args: Record<string, unknown>, keys: readonly string[] = []): Record<string, unknown> {
  const typed = new Set(typedInArguments(args, keys).map(withoutReturn));
  const mask = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(mask);
    if (isMapping(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mask(item)]));
    return leavesOf(value).some((leaf) => typed.has(withoutReturn(leaf))) ? PLACEHOLDER : value;
  };
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [key, keys.includes(key) ? mask(value) : value]),
  );
}

/** The texts of `steps` that none of the `stored` actions holds in the clear. */
export class UnclearedTexts {
  private readonly vault = new Vault();
  private readonly cleared: Set<string>;
  private readonly actions: Action[];

  constructor(steps: RunnableStep[], stored: Action[]) {
    this.cleared = new Set(stored.flatMap(textsOf).map(withoutReturn));
    this.actions = steps.filter((step): step is Action => !isAssertion(step));
    for (const text of this.actions.flatMap(textsOf)) if (!this.isCleared(text)) this.vault.add(withoutReturn(text));
  }

  /** Those that were meant for a field which is described as a password's. */
  get passwords(): string[] {
    return this.actions
      .flatMap((action) => definitionOf(action).entered?.(action) ?? [])
      .flatMap(([target, text]) => (isSecretLabel(target) && !this.isCleared(text) ? withoutReturn(text) : []));
  }

  redact<T>(value: T): T {
    return this.vault.redact(value);
  }

  /** An action that did not run, as it may be stored. */
  mask(action: Action): Action {
    return textsOf(action).every((text) => this.isCleared(text)) ? action : maskedAction(action);
  }

  private isCleared(text: string): boolean {
    return this.cleared.has(withoutReturn(text));
  }
}
