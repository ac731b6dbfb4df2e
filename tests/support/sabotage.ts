import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fixture } from './host.js';
import { newProject, scenario } from './project.js';

export const outcomes = (text) =>
  Object.fromEntries([...text.matchAll(/^ *(\w+): ([a-zA-Z ]+)\. /gm)].map(([, ...pair]) => pair));

export const testsOf = ({ output }) => readdirSync(join(output, 'tests')).map((name) => join(output, 'tests', name));

export const STORE = JSON.stringify([
  ['Groceries', 'Milk'],
  ['Trip', 'Book the ferry'],
]);

export function notesProject(bugs, whenDone, args = ['--store', 'notes.json']) {
  const steps = [
    'type: {into: text area, text: " and oat bars", mode: append}',
    'click: Save',
    'text_visible: {text: Saved, within: 1}',
    'relaunch: true',
    'text_visible: {text: oat bars, within: 1}',
  ];
  const target = { app: fixture('notes.py'), args: [...args, '--bugs', './bugs'] };
  return newProject({ bugs, 'notes.json': STORE, 'save.test.yaml': scenario(target, ...steps) }, whenDone);
}
