// A verified finding as a scenario that fails while the symptom is there.
import { Document, isMap, isSeq } from 'yaml';
import { definitionOf as actionOf } from '../actions/index.js';
import { definitionOf as assertionOf } from '../assertions/index.js';
import { isFreshlyTyped } from '../assertions/shared/text.js';
import type { Capabilities } from '../drivers/capabilities.js';
import type { Start } from '../drivers/driver.js';
import { type Check, isActionStep } from '../ledger/receipts.js';
import type { Finding } from '../ledger/records.js';
import { inputName } from '../secrets/inputs.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import { writeStep } from '../steps/syntax.js';
import type { ExportedTest } from './playwright-test.js';

const variable = (name: string): string => `\${${name}}`;

export function scenarioFile({ id, title }: Finding, check: Check, supports: Capabilities): ExportedTest {
  const start = check.start as Start;
  const actions = check.steps.filter(isActionStep).map(({ action }) => action);
  const [inputs, manual]: [string[], string[]] = [[], []];
  const escaped = (value: object, onSecret: () => string): object =>
    JSON.parse(
      JSON.stringify(value, (_, item) =>
        typeof item === 'string' ? item.replaceAll('${', () => '$${').replaceAll(PLACEHOLDER, onSecret) : item,
      ),
    );
  const asInput = (): string => {
    inputs.push(inputName(inputs.length + 1));
    return variable(inputName(inputs.length));
  };
  const byHand = (where: string) => (): string => {
    manual.push(`a secret in ${where}`);
    return variable('SET_THIS');
  };
  const steps = [...check.steps, ...check.should].map((step) => {
    if (isActionStep(step)) {
      const { action } = step;
      return escaped(
        writeStep(actionOf(action), action, supports),
        'text' in action ? asInput : byHand(`a ${action.kind} step`),
      );
    }
    const { assertion, isSymptom } = step;
    const isTyped = isSymptom && 'text' in assertion && isFreshlyTyped(assertion.text, actions);
    const written = writeStep(assertionOf(assertion), { ...assertion, ...(isTyped && { in_fields: false }) }, supports);
    return escaped(written, byHand('the assertion'));
  });
  const target = 'url' in start ? start : { app: start.target, args: start.args.length > 0 ? start.args : undefined };
  const document = new Document({
    version: 1,
    name: title,
    target: escaped(target, byHand("the app's arguments")),
    steps: steps,
  });
  const list = document.get('steps');
  for (const step of isSeq(list) ? list.items : []) {
    const value = isMap(step) && step.items[0]?.value;
    if (isMap(value) || isSeq(value)) value.flow = true;
  }
  document.commentBefore = ` Exported by Argus from the finding ${id}. It fails while the symptom is there.`;
  return { source: document.toString({ lineWidth: 0 }), manual: [...new Set(manual)], inputs };
}
