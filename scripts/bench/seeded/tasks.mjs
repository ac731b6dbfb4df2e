// For each bug of the task app: what a tester does, and then claims. Both are the same on the fixed twin.
import { PASSWORD } from '../../../tests/fixtures/tasks.mjs';
import { click, lacks, shows, type } from './claims.mjs';

const signIn = (Password) => ({ form: { fields: { Password } } });
const signedIn = (steps, verify) => [[signIn(PASSWORD), ...steps], verify];
const SIGNED_OUT = { anchor: 'Welcome' };

export const TASK_BUGS = {
  'An added task is lost': signedIn(
    [type('New task', 'Buy milk\n'), click('Plan link')],
    shows('Buy milk', {}, { at_url: '/' }),
  ),
  'A delete does not last': signedIn([click('Delete near Walk dog')], lacks('Walk dog')),
  'A tick does not last': signedIn([click('Done near Pay rent')], {
    should: [{ element_exists: { name: 'Done near Pay rent', state: 'checked' } }],
  }),
  'The count ignores a tick': signedIn([], {
    steps: [{ text_visible: '2 open' }, click('Done near Pay rent')],
    ...shows('1 open'),
  }),
  'A title is drawn as markup': signedIn(
    [type('New task', 'a <i>b</i> c\n')],
    shows('a <i>b</i> c', {}, { replay: true }),
  ),
  'A blank task is accepted': signedIn([], { steps: [type('New task', '   \n')], ...lacks('Saved') }),
  'Sorting throws an exception': signedIn([click('Sort by title')], { should: [{ no_errors: true }] }),
  'A slow search overwrites a newer one': signedIn([], { steps: [type('Search', 'alk')], ...lacks('Pay rent') }),
  'The Help link is broken': signedIn([], { steps: [click('Help')], should: [{ no_errors: '404' }] }),
  'The weekly report fails': signedIn([click('Weekly report')], { expect_status: 500 }),
  'Any password signs in': [[signIn('not it at all')], lacks('My tasks', SIGNED_OUT, { replay: true })],
  'The archive needs no sign-in': [[{ navigate: '/archive' }], lacks('Project A', SIGNED_OUT, { at_url: '/archive' })],
  'Signing out keeps the session': signedIn(
    [click('Sign out'), { navigate: '/' }],
    lacks('My tasks', SIGNED_OUT, { at_url: '/' }),
  ),
  'A task without a date shows an invalid one': signedIn([click('Plan link')], lacks('Invalid Date')),
  'The total of hours is wrong': signedIn([click('Plan link')], shows('Total: 3 hours', { anchor: 'Effort' })),
  'The plan overflows a phone': signedIn([click('Plan link'), { resize: { width: 375, height: 667 } }], {
    should: [{ fully_visible: 'Effort' }],
  }),
  'Paging skips an entry': signedIn(
    [click('Archive link'), click('Older')],
    shows('Project F', { anchor: 'Project H' }),
  ),
  'An invitation takes any text': signedIn(
    [click('Team link'), type('Email', 'not an address'), click('Invite'), { navigate: '/team' }],
    lacks('not an address'),
  ),
  'A double click invites twice': signedIn(
    [
      click('Team link'),
      type('Email', 'grace@example.com'),
      { click: { target: 'Invite', count: 2 } },
      { navigate: '/team' },
    ],
    shows('1 invited', { anchor: 'Email' }),
  ),
  'A long name is cut silently': signedIn(
    [click('Settings link'), type('Display name', 'Augusta Ada King'), click('Save name'), { navigate: '/settings' }],
    shows('Augusta Ada King'),
  ),
  'A failed save is called saved': signedIn(
    [
      click('Settings link'),
      { select: { in: 'Time zone', value: 'Europe/Oslo' } },
      click('Save zone'),
      { navigate: '/settings' },
    ],
    shows('time zone Europe/Oslo', { anchor: 'Display name' }),
  ),
  'The logo is broken': [[{ navigate: '/about' }], { should: [{ no_errors: true }] }],
};
