import { basename } from 'node:path';
import { z } from 'zod';
import { ACTION_STEPS, type Action } from '../../actions/index.js';
import { LAUNCH_FIELDS } from '../../actions/shared/launch-command.js';
import { PERMISSION_FIELDS } from '../../actions/shared/permissions.js';
import { ASSERTION_STEPS, type Assertion } from '../../assertions/index.js';
import type { Capabilities } from '../../drivers/capabilities.js';
import { capabilitiesOf, type Target } from '../../drivers/factory.js';
import { STEPS } from '../../runner/written-steps.js';
import { closest, isMapping, Malformed, parseFields, parseStep, unknownKey } from '../../steps/parse.js';
import { type Fields, phrase, plainKey, SCENARIO_VERSION } from '../../steps/syntax.js';
import { asText, listOf, whole } from '../../system/lenient.js';
import { safeRelativePath } from '../../system/paths.js';
import { YamlFile } from './yaml-file.js';

// Version 2 only adds keys and steps, so every file is read alike.
const MAX_SENTENCE_LENGTH = 2000;

export type ScenarioStep = Action | Assertion | { kind: 'sentence'; text: string };

export type Serve = Fields<typeof SERVE>;

export interface Scenario {
  file: string;
  name: string;
  target: Target;
  stage: string[];
  collect: string[];
  before?: string;
  serve?: Serve;
  /** Where those two keys are. */
  lines: { before: number; serve: number };
  steps: { line: number; step: ScenarioStep }[];
}

export const isAssertion = (step: ScenarioStep): step is Assertion => Object.hasOwn(ASSERTION_STEPS, step.kind);
export const isAction = (step: ScenarioStep): step is Action =>
  Object.values(ACTION_STEPS).some(({ kind }) => kind === step.kind);

const args = listOf(asText(z.string()), 100, 0);
export const TARGETS = {
  app: { ...LAUNCH_FIELDS, args: args.default([]) },
  url: {
    url: z.string().trim().min(1).max(8000),
    width: whole(50, 8000).default(1280),
    height: whole(50, 8000).default(720),
    ...PERMISSION_FIELDS,
  },
  command: {
    command: z.string().trim().min(1),
    args: args.optional(),
    columns: whole(10, 500).default(80),
    rows: whole(2, 200).default(24),
  },
};
export const versionUpTo = (newest: number) =>
  whole(1, 1000)
    .refine((number) => number <= newest, 'is from a newer Argus. Update this one')
    .optional();
const version = versionUpTo(SCENARIO_VERSION);
const shellLine = z
  .string()
  .trim()
  .min(1, 'must not be empty')
  .refine((line) => !line.includes('\0'), 'must not hold a NUL');
export const SERVE = { command: shellLine, url: TARGETS.url.url, timeout: whole(1, 3600).default(60) };
const paths = listOf(
  asText(z.string().max(4096).refine(safeRelativePath, 'must be a relative path that stays inside its folder')),
  100,
  0,
);
export const HEADER = {
  version,
  name: phrase.optional(),
  description: z.string().optional(),
  stage: paths.optional(),
  collect: paths.optional(),
  before: shellLine.optional(),
};

function parseTarget(given: unknown): Target {
  const keys = isMapping(given) ? Object.keys(given) : [];
  const named = keys.filter((key) => Object.hasOwn(TARGETS, key));
  if (named.length === 0 && keys[0] && closest(keys[0], Object.keys(TARGETS)))
    throw unknownKey(keys[0], Object.keys(TARGETS));
  if (named.length !== 1) throw new Malformed('must have one of app, url and command, as in {app: mousepad}');
  if (named[0] === 'app') return { platform: 'screen', ...parseFields(TARGETS.app, given) };
  if (named[0] === 'url') return { platform: 'web', ...parseFields(TARGETS.url, given) };
  return { platform: 'terminal', ...parseFields(TARGETS.command, given) };
}

/** Text is a sentence for the model, unless it looks like a step that was written wrongly. */
function parseText(text: string, supports: Capabilities): ScenarioStep {
  const names = Object.keys(STEPS);
  const [, word = '', rest = ''] = /^([^\s:=：]*)(.*)$/s.exec(text) ?? [];
  const name = plainKey(word);
  // Languages without spaces have whole sentences in one "word".
  const isAlone = rest === '' && /^[\w-]+$/.test(word);
  if (isAlone || names.includes(plainKey(text))) return parseStep(STEPS, { [plainKey(text)]: null }, supports);
  const meant = (/^\s*[:=：]/.test(rest) || name.includes('_')) && closest(name, names);
  if (meant)
    throw new Malformed(
      `this looks like a step. Write "${meant}: " with a colon and a space, and without quotes around it`,
    );
  if (text.length > MAX_SENTENCE_LENGTH) throw new Malformed(`a sentence may have ${MAX_SENTENCE_LENGTH} characters`);
  return { kind: 'sentence', text };
}

function parseEntry(entry: unknown, supports: Capabilities): ScenarioStep {
  if (typeof entry === 'string') return parseText(entry.trim(), supports);
  const [key = ''] = isMapping(entry) ? Object.keys(entry) : [];
  if (key.split('_').length > 2)
    throw new Malformed('there is no such step. Put a sentence that holds ": " in quotes', [key]);
  return parseStep(STEPS, entry, supports);
}

const plain = (path: string): string => safeRelativePath(path) as string;

export function readScenario(file: string): Scenario {
  const yaml = new YamlFile(file);
  const {
    name,
    target,
    steps,
    stage = [],
    collect = [],
    before,
    serve,
  } = yaml.reading([], () => {
    if (!isMapping(yaml.value))
      throw new Malformed('a scenario has a target and steps. `argus init` writes an example');
    // A newer file's unknown keys are explained by its version.
    parseFields({ version }, { version: yaml.value.version });
    const later = z.unknown().optional();
    return parseFields({ ...HEADER, serve: later, target: later, steps: z.array(z.unknown()) }, yaml.value);
  });
  const parsed = yaml.reading(['target'], () => parseTarget(target));
  const server = serve === undefined ? undefined : yaml.reading(['serve'], () => parseFields(SERVE, serve));
  const read = steps.flatMap((entry, index) => {
    const isEmpty =
      entry === null ||
      (typeof entry === 'string' && !entry.trim()) ||
      (isMapping(entry) && Object.keys(entry).length === 0);
    const path = ['steps', index];
    return isEmpty
      ? []
      : [{ line: yaml.lineOf(path), step: yaml.reading(path, () => parseEntry(entry, capabilitiesOf(parsed))) }];
  });
  return yaml.reading(['steps'], () => {
    if (read.length === 0) throw new Malformed('there are none, so nothing would be tested');
    return {
      file,
      name: name ?? basename(stemOf(file)),
      target: parsed,
      steps: read,
      stage: stage.map(plain),
      collect: collect.map(plain),
      before,
      serve: server,
      lines: { before: yaml.lineOf(['before']), serve: yaml.lineOf(['serve']) },
    };
  });
}

/** The path without `.test.yaml`, to which the files beside a scenario add their own endings. */
export const stemOf = (file: string): string => file.replace(/(?:\.test)?\.ya?ml$/i, '');
