// What is kept of an action as it runs. Typed text stays out until it is known to be no secret.
import { asRecorded, descriptionsOf, mapDescriptions } from '../actions/descriptions.js';
import { type Action, mapSecrets, masked } from '../actions/index.js';
import type { LaunchCommand } from '../actions/shared/launch-command.js';
import type { RecordedInput } from '../actions/shared/recorded-input.js';
import type { ActionObserver, Located } from '../drivers/driver.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import type { Rect } from '../tree/geometry.js';
import { maskedAction, withoutAnswer } from './typed-texts.js';

export interface Recorded {
  action?: Action;
  inputs?: RecordedInput[];
  aimed?: Rect;
  partialLabels?: { given: string; full: string }[];
}

export class Recording implements ActionObserver {
  readonly secrets: string[] = [];
  /** With its secrets, and with the answer that a dialog got. */
  unredacted: Action;
  /** Set where someone reads what the action changed. */
  comparesPixels = false;
  /** As the driver gets them. */
  private readonly descriptions: string[];

  /** Keeps `record` up to date, so that it is right even if the action then fails. */
  constructor(
    private action: Action,
    private readonly record: Recorded,
    private readonly onSecret?: (text: string) => void,
  ) {
    this.unredacted = action;
    this.descriptions = descriptionsOf(asRecorded(action));
    record.action = maskedAction(action);
  }

  secret(text: string): void {
    this.secrets.push(text);
    // A field may turn out to be masked only after it was taken for an ordinary one.
    if (text) this.record.action = maskedAction(this.action);
    this.onSecret?.(text);
  }

  notSecret(): void {
    this.record.action = withoutAnswer(this.action);
  }

  aimed(at: Rect): void {
    this.record.aimed = at;
  }

  located(description: string, { recorded: own, full, isGuess }: Located): void {
    const { descriptions, record } = this;
    if (!descriptions.includes(description)) return;
    const recorded = descriptions.map((one, index) =>
      one === description ? own : (this.action.recorded?.[index] ?? null),
    );
    const updated = (action: Action): Action => ({
      ...mapDescriptions(action, (one, index) => (descriptions[index] === description && full) || one),
      recorded,
    });
    [this.action, this.unredacted, record.action] = [this.action, this.unredacted, record.action ?? this.action].map(
      updated,
    ) as [Action, Action, Action];
    if (isGuess && full) record.partialLabels = [...(record.partialLabels ?? []), { given: description, full }];
  }

  switched(app: string, command: LaunchCommand): void {
    this.action = this.unredacted = this.record.action = { kind: 'switch_app', app, command };
  }

  dialogAccepted(promptText: string | undefined, isPublic = false): void {
    const { action, record } = this;
    this.unredacted = { ...action, acceptDialog: true, promptText };
    record.action = {
      ...(record.action ?? action),
      acceptDialog: true,
      promptText: promptText ? (isPublic ? promptText : PLACEHOLDER) : undefined,
    };
  }

  recorded(input: RecordedInput): void {
    const isSecret = input.value !== undefined && this.secrets.includes(input.value);
    this.record.inputs = [...(this.record.inputs ?? []), isSecret ? { ...input, value: PLACEHOLDER } : input];
  }

  /** Once all of a form is filled, it is known which of its fields are secure. */
  finish(): void {
    const isSecret = (text: string): boolean => this.secrets.includes(text.replace(/\n$/, ''));
    if (this.action.kind === 'form')
      this.record.action = {
        ...mapSecrets(this.action, (text) => (isSecret(text) ? masked(text) : text)),
        ...(this.record.action?.acceptDialog && { acceptDialog: true, promptText: this.record.action.promptText }),
      };
  }
}
