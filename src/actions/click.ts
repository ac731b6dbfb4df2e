import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';
import { clicking, clickingOf, clickWord, named } from './shared/fields.js';
import { clickOn } from './shared/playwright.js';

export const click = defineAction({
  about: 'Clicks the one element that a description means.',
  short: 'target',
  fields: { target: phrase, ...clicking },
  fromFields: (fields, supports) => clickingOf(fields, supports),
  opensDialogs: true,
  words: (action) => `${clickWord(action)} ${named(action.target)}`,
  playwright: (action, writer) => writer.recorded() ?? [clickOn(writer.locator(action.target), action)],
});
