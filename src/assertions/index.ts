// What derives from the table of assertions.
import type { StepsOf, StepTypes } from '../steps/syntax.js';
import type { AssertionDefinition } from './shared/definition.js';
import * as ASSERTIONS from './table.js';

export type Assertion = StepsOf<typeof ASSERTIONS>;

const DEFINITIONS: Record<Assertion['kind'], AssertionDefinition> = ASSERTIONS;

export const definitionOf = ({ kind }: Pick<Assertion, 'kind'>): AssertionDefinition => DEFINITIONS[kind];

export const describeAssertion = (assertion: Assertion): string =>
  `${assertion.kind} ${definitionOf(assertion).words?.(assertion) ?? ''}`.trim();

export const ASSERTION_STEPS: StepTypes = Object.fromEntries(
  Object.entries(ASSERTIONS).flatMap(([kind, { isInternal, needs, ...syntax }]): [string, StepTypes[string]][] =>
    isInternal ? [] : [[kind, { ...syntax, kind, isSupported: (supports) => !needs || !!supports[needs] }]],
  ),
);
