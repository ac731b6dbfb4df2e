import { z } from 'zod';
import { typed } from '../locator/chain.js';
import { Malformed } from '../steps/parse.js';
import { phrase } from '../steps/syntax.js';
import { choice, listOf, yesOrNo } from '../system/lenient.js';
import { defineAction } from './shared/definition.js';
import { INJECT_FAULT } from './shared/web-faults.js';

/** Each completes "when …". */
export const FAULTS = {
  http_500: { on: 'web', words: 'the server answers 500' },
  http_401: { on: 'web', words: 'the server answers 401' },
  dropped_connection: { on: 'web', words: 'the connection drops' },
  slow_response: { on: 'web', words: 'the answer takes 8 s' },
  offline: { on: 'web', words: 'the browser is offline' },
  storage_full: { on: 'web', words: 'storage is full' },
  pressed_twice: { on: 'web', words: 'the button is pressed twice' },
  read_only: { on: 'screen', words: 'the folder is read-only' },
  disk_full: { on: 'screen', words: 'the disk is full' },
  killed_after_save: { on: 'screen', words: 'the app is killed right after saving' },
  killed_during_save: { on: 'screen', words: 'the app is killed while saving' },
} as const;

export type FaultName = keyof typeof FAULTS;
export const FAULT_NAMES = Object.keys(FAULTS) as [FaultName, ...FaultName[]];

export const faultsFor = ({ kind }: { kind: string }): FaultName[] =>
  FAULT_NAMES.filter((name) => FAULTS[name].on === kind);

export const fault = defineAction({
  about: 'Injects a [fault](sabotage.md#faults-as-steps), which lasts until the next restart or load.',
  short: 'name',
  effect: 'view',
  fields: {
    name: choice(FAULT_NAMES),
    request: z
      .string()
      .regex(/^[A-Z]+ \/\S*$/, 'must be a method and a path, as in POST /api/tasks')
      .optional(),
    containing: phrase.optional(),
    folder: phrase.optional(),
    passes_if_reported: yesOrNo.optional(),
    usual: listOf(phrase, 50, 0).optional(),
  },
  fromFields(fields, supports) {
    const names = faultsFor(supports);
    if (names.includes(fields.name)) return fields;
    throw new Malformed(`is not for ${supports.noun}, whose faults are ${names.join(', ')}`, ['name']);
  },
  words: ({ name, request }) => `inject the fault that ${FAULTS[name].words}${request ? ` (${request})` : ''}`,
  playwright({ name, request, containing }, writer) {
    writer.use(typed(INJECT_FAULT).replace('/*this: IDBObjectStore, */', 'this: IDBObjectStore, '));
    return [`const fault = await injectFault(page, ${JSON.stringify({ name, request, containing })});`];
  },
});
