// What the formats of an exported test share.
import type { BrowserContextOptions } from 'playwright-core';
import type { Action } from '../actions/index.js';
import { typedIn } from '../actions/index.js';
import { type Check, type CheckStep, isActionStep } from '../ledger/receipts.js';
import { inputName } from '../secrets/inputs.js';
import { PLACEHOLDER } from '../secrets/redaction.js';

export interface ExportedTest {
  source: string;
  /** The variables that it reads secrets from. */
  inputs: string[];
}

/** Why a format cannot express a finding. */
export class Inexpressible extends Error {}

export const secretsIn = (step: CheckStep): number =>
  isActionStep(step) ? typedIn(step.action).join('').split(PLACEHOLDER).length - 1 : 0;

/** Names the secrets: those that the steps typed in order, as a regression check does, and then any others. */
export class Inputs {
  private typed = 0;
  private total: number;

  constructor(steps: CheckStep[]) {
    this.total = steps.reduce((sum, step) => sum + secretsIn(step), 0);
  }

  nextTyped(): string {
    return inputName(++this.typed);
  }

  nextOther(): string {
    return inputName(++this.total);
  }

  get names(): string[] {
    return Array.from({ length: this.total }, (_, index) => inputName(index + 1));
  }
}

export function requireNoSetup({ setup }: Check): void {
  if (setup.length > 0) throw new Inexpressible(`no step can repeat what ${setup.join(' and ')} did to the app`);
}

/** The options of a check on the web. `user` is the one that it begins as, if not the first. */
export type StoredOptions = BrowserContextOptions & { user?: string };

export const beginningAs = (user: string | undefined): { action: Action }[] =>
  user ? [{ action: { kind: 'switch_user', name: user } }] : [];
