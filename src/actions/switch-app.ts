import { defineAction } from './shared/definition.js';
import { quoted } from './shared/fields.js';
import { commandOf, fieldsOf, LAUNCH_FIELDS, type LaunchCommand } from './shared/launch-command.js';

export const switchApp = defineAction({
  about: 'Goes to another app of the session. In a scenario file it launches one that is not running yet.',
  short: 'app',
  effect: 'view',
  isSetting: true,
  fields: LAUNCH_FIELDS,
  /** Without a `command`, the app has to be running. */
  fromFields: (fields): { app: string; command?: LaunchCommand } => ({ app: fields.app, command: commandOf(fields) }),
  toFields: ({ app, command }) => (command ? fieldsOf(command) : { app }),
  words: ({ app }) => `switch to the app ${quoted(app)}`,
});
