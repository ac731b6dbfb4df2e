import { phrase } from '../steps/syntax.js';
import { defineAction } from './shared/definition.js';

export const device = defineAction({
  about: 'Reopens the page as a device, such as iPhone 15.',
  short: 'name',
  fields: { name: phrase },
});
