import { z } from 'zod';
import { ASSERTION_STEPS } from '../../src/assertions/index.js';
import { capabilitiesOf } from '../../src/drivers/factory.js';
import { STEPS } from '../../src/runner/written-steps.js';
import type { StepType } from '../../src/steps/syntax.js';
import { code, fromPlainText, table } from './markdown.js';
import { argumentsOf } from './tools.js';

const PLATFORMS = { desktop: 'screen', web: 'web', terminal: 'terminal' } as const;
// The page explains these once.
const COMMON_KEYS = ['accept_dialog', 'prompt_text', 'within'];

function rowOf([name, { about, short, fields, isSupported }]: [string, StepType]): string[] {
  const own = Object.entries(fields).filter(([key]) => !COMMON_KEYS.includes(key));
  const platforms = Object.entries(PLATFORMS).filter(([, platform]) => isSupported(capabilitiesOf({ platform })));
  return [
    code(short ? `${name}: ${short.toUpperCase()}` : name) + ('accept_dialog' in fields ? ' †' : ''),
    argumentsOf(z.object(Object.fromEntries(own))).join('<br>'),
    platforms.map(([word]) => word).join(', '),
    fromPlainText(about),
  ];
}

export function stepTables(): Record<string, string> {
  const actions = Object.entries(STEPS).filter(([name]) => !(name in ASSERTION_STEPS));
  const sorted = (steps: [string, StepType][]): string[][] => steps.sort(([a], [b]) => a.localeCompare(b)).map(rowOf);
  return {
    actions: table(['Step', 'Keys', 'On', 'What it does'], sorted(actions)),
    assertions: table(['Step', 'Keys', 'On', 'Passes when'], sorted(Object.entries(ASSERTION_STEPS))),
  };
}
