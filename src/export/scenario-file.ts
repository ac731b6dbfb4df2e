// Writes steps as a scenario file.
import { existsSync } from 'node:fs';
import { Document, isMap, isSeq } from 'yaml';
import { asRecorded } from '../actions/descriptions.js';
import { type Action, definitionOf as actionOf, mapSecrets } from '../actions/index.js';
import { fieldsOf, type LaunchCommand } from '../actions/shared/launch-command.js';
import type { Permissions } from '../actions/shared/permissions.js';
import { type Assertion, definitionOf as assertionOf, isAssertion } from '../assertions/index.js';
import type { Capabilities } from '../drivers/capabilities.js';
import type { Start } from '../drivers/driver.js';
import { needsInput } from '../secrets/inputs.js';
import { PLACEHOLDER } from '../secrets/redaction.js';
import type { TypedValues } from '../secrets/typed-values.js';
import { SCENARIO_VERSION, writeStep } from '../steps/syntax.js';
import { mapTexts } from '../system/variables.js';
import { escapeForPattern } from '../tree/text.js';
import { type ExportedTest, Inexpressible, Inputs } from './exported-test.js';

const DEFAULT_VIEWPORT = { width: 1280, height: 720 };

export interface ScenarioContent {
  name: string;
  start: Start;
  viewport?: { width: number; height: number };
  granted?: Permissions;
  /** With a placeholder for each secret. */
  steps: (Action | Assertion)[];
  comment?: string;
  /** The keys `before` and `serve` of the file that the steps came from. */
  commands?: object;
  /** These become variables too. */
  hidden?: TypedValues;
}

const escaped = <T>(value: T): T => mapTexts(value, (text) => text.replaceAll('${', () => '$${'));

/** In a repository, a test has to work on the files of whichever clone it runs in. */
function withinClone<T>(value: T): T {
  if (!existsSync('.git')) return value;
  const folder = new RegExp(`(?<=^|=|file://)${escapeForPattern(process.cwd())}(?=/|$)`, 'g');
  return mapTexts(value, (text) => text.replace(folder, () => `\${PWD}`));
}

/** Secrets become the variables ARGUS_INPUT_n, and any other `${` stays literal. Throws `Inexpressible`. */
export function writeScenario(content: ScenarioContent, supports: Capabilities): ExportedTest {
  const { start, viewport, steps, comment, hidden } = content;
  const name = hidden?.redact(content.name) ?? content.name;
  const withoutTyped = <T>(value: T): T =>
    mapTexts(value, (text) => {
      const changed = hidden ? hidden.withVariables(text) : text;
      if (changed !== undefined) return changed;
      throw new Inexpressible(
        'a typed value follows a $ or is part of an address or a longer word, and --hide-typed-values is on',
      );
    });
  const inputs = new Inputs(steps.flatMap((step) => (isAssertion(step) ? [] : { action: step })));
  const asVariable = (next: () => string) => (text: string) =>
    // After a dollar sign, the variable would read as an escape.
    text.replaceAll(PLACEHOLDER, (_, at: number) => {
      if (text[at - 1] === '$') throw new Inexpressible('a secret follows a dollar sign');
      return `\${${next()}}`;
    });
  const [typed, other] = [asVariable(() => inputs.nextTyped()), asVariable(() => inputs.nextOther())];
  const ownNames = new Set<string>();
  // A secret in a launch's environment is read from the variable of the same name, as in a regression check.
  const withVariables = ({ env, ...command }: LaunchCommand): LaunchCommand => {
    const pairs = Object.entries(env ?? {}).map(([variable, value]) => {
      if (needsInput(value)) ownNames.add(variable);
      return [variable, needsInput(value) ? `\${${variable}}` : value];
    });
    return { ...command, ...(env && { env: Object.fromEntries(pairs) }) };
  };
  const written = steps.map((given) => {
    const step = isAssertion(given) ? given : asRecorded(given);
    if (isAssertion(step)) {
      if (assertionOf(step).isInternal) throw new Inexpressible(`a scenario has no assertion like ${step.kind}`);
      return mapTexts(writeStep(assertionOf(step), escaped(step), supports), other);
    }
    if (step.kind === 'relaunch' && step.command)
      return mapTexts(writeAction({ ...step, command: withVariables(escaped(step.command)) }, supports), other);
    const action =
      step.kind === 'keys'
        ? {
            ...mapSecrets({ ...escaped(step), chords: [] }, typed),
            chords: step.chords.map((chord) => ({ ...chord, key: typed(chord.key) })),
          }
        : mapSecrets(escaped(step), typed);
    return mapTexts(writeAction(action, supports), other);
  });
  const isDefault = viewport?.width === DEFAULT_VIEWPORT.width && viewport.height === DEFAULT_VIEWPORT.height;
  const target =
    'url' in start
      ? escaped({ ...start, ...(!isDefault && viewport), ...content.granted })
      : fieldsOf(withVariables(escaped(start)));
  const document = new Document(
    {
      version: SCENARIO_VERSION,
      name,
      ...content.commands,
      target: withoutTyped(withinClone(mapTexts(target, other))),
      steps: withoutTyped(withinClone(written)),
    },
    { aliasDuplicateObjects: false },
  );
  const list = document.get('steps');
  for (const step of isSeq(list) ? list.items : []) {
    const value = isMap(step) && step.items[0]?.value;
    if (isMap(value) || isSeq(value)) value.flow = true;
  }
  if (comment) document.commentBefore = ` ${comment}`;
  return {
    source: document.toString({ lineWidth: 0 }),
    inputs: [...inputs.names, ...ownNames, ...(hidden?.variables ?? [])],
  };
}

function writeAction(action: Action, supports: Capabilities): object {
  const definition = actionOf(action);
  const { acceptDialog, promptText } = action;
  if (!acceptDialog) return writeStep(definition, action, supports);
  const [[name, fields]] = Object.entries(writeStep({ ...definition, short: undefined }, action, supports)) as [
    [string, object | true],
  ];
  if (!definition.opensDialogs) throw new Inexpressible(`${name} cannot answer a dialog in a scenario`);
  const answer = promptText ? { prompt_text: promptText } : { accept_dialog: true };
  return { [name]: { ...(fields === true ? {} : fields), ...answer } };
}
