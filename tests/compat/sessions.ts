// What an agent did to make each run of v1/ledger.sql. Each returns the answer that began its session.
import { expect } from 'vitest';
import { LAST_KEY, PASSWORD, PIN } from './site.js';

const claim = (title, verify, evidence = {}) => ['record_bug', { title, severity: 'high', verify, evidence }];
const present = (target_text, more = {}) => ({ expect: 'present', target_text, ...more });
const absent = (target_text, more = {}) => ({ expect: 'absent', target_text, ...more });
const go = (url) => ['navigate', { url }];
const END = ['end_session', {}];

async function play(argus, started, calls) {
  for (const [tool, input] of calls) {
    const { data, text, code } = await argus.call(tool, input);
    expect([undefined, 'app_exited', 'app_not_responding'], text).toContain(code);
    if (input.verify) expect(data.verdict, text).toBe('verified');
  }
  return started;
}

const web =
  (path, brief, ...calls) =>
  async (argus, { site }) =>
    play(argus, await argus.must('start_session', { url: site.url + path, ...brief }), calls);
const desktop =
  (app, ...calls) =>
  async (argus, { launch }) =>
    play(argus, await launch(argus, app), [...calls, END]);

export const SESSIONS = {
  'web-loads': web(
    '/welcome',
    { goals: ['Pages load', 'Print'], constraints: ['No payments'], build: 'b1', time_budget_minutes: 30 },
    ['coverage_update', { goal: 'Pages load', status: 'in_progress' }],
    claim('A first visit greets nobody', present('Hello undefined', { clear_storage: true })),
    claim('The report fails', { expect_status: 500, at_url: '/report' }, { bug_type: 'network_error' }),
    claim(
      'The chart throws',
      { error_text: 'drawChart is not defined', at_url: '/chart' },
      { bug_type: 'console_error' },
    ),
    claim('No birthday', present('Invalid Date', { at_url: '/profile', steps: [{ click: 'Details' }] })),
    ['verify_persistence', present('Hello friend')],
    ['record_observation', { title: 'Plain', evidence: 'No colours', category: 'visual' }],
    ['end_session', { coverage_updates: [{ goal: 'Pages load', status: 'fail', evidence: 'Four bugs' }] }],
  ),
  'web-views': web(
    '/',
    { viewport_width: 800, viewport_height: 600 },
    // Only `check.harmless` excuses this page's failed request.
    claim('An invoice is missing', absent('Invoice 17', { at_url: '/archive', anchor_text: 'Old invoices' })),
    claim('The tax is no number', present('Tax: NaN', { at_url: '/price' }), { expected: 'Tax: 2', actual: 'NaN' }),
    // Only `check.views[].harmless` excuses this one's sign-in form, message and failed request.
    go('/board'),
    ['type_into', { description: 'New card', text: 'Plan trip\n' }],
    claim('A card is lost', absent('Plan trip')),
    END,
  ),
  'web-hang': web(
    '/cart',
    {},
    ['click_what', { description: 'Help' }],
    ['click_what', { description: 'Remove' }],
    claim('The cart goes below nothing', present('Items: -1', { replay: true, minimize: true })),
    go('/sort'),
    ['click_what', { description: 'Sort' }],
    claim('Sorting hangs', { hang: true }),
    END,
  ),
  'web-replays': web(
    '/login',
    {},
    ['test_form', { form_fields: { User: 'ada', Password: PASSWORD } }],
    go('/order'),
    ['type_into', { description: 'Item', text: 'Lamp' }],
    ['press_key', { key: 'Control+Shift+U', description: 'Item' }],
    ['select_into', { description: 'Size', value: 'Large' }],
    ['type_into', { description: 'PIN', text: PIN }],
    ['press_key', { key: LAST_KEY }],
    ['click_what', { description: 'Order' }],
    claim('An order has no total', present('Total NaN', { replay: true })),
    go('/account'),
    ['capsule_save', { name: 'ada', liveness_marker: 'user=ada gold orders' }],
    END,
  ),
  'desktop-replays': desktop(
    'notes',
    claim(
      'Search minds the case',
      present('No matches', { steps: [{ type: { into: 'Search field', text: 'TRIP' } }, { click: 'Find' }] }),
    ),
    ['screen_type_into', { description: 'Search field', text: 'xyz' }],
    ['screen_press_key', { key: 'ctrl-a' }],
    ['screen_keys', { keys: ['t', 'r', 'i', 'x', 'delete', 'p'] }],
    ['screen_click_what', { description: 'Find' }],
    claim('A word typed by keys is not found', present('No matches', { replay: true })),
  ),
  'desktop-loads': desktop(
    'notes',
    ['screen_click_what', { description: 'Edit > Rename' }],
    ['screen_type_into', { description: 'Title', text: 'Café' }],
    ['screen_click_what', { description: 'Rename button' }],
    claim('A title loses its accent', present('CafÃ©')),
    ['screen_click_what', { description: 'Wrap lines' }],
    ['screen_click_what', { description: 'Export' }],
    claim('Export crashes', { crash: true }, { bug_type: 'crash' }),
  ),
  'desktop-modal': desktop(
    'backup',
    // Only `check.views[].harmless` excuses the modal window, its password field and its message.
    ['screen_type_into', { description: 'Folder', text: 'Holiday photos' }],
    ['screen_click_what', { description: 'Add' }],
    claim('A folder is forgotten', absent('Holiday photos')),
    ['screen_type_into', { description: 'Passphrase', text: PIN }],
    ['screen_press_key', { key: LAST_KEY }],
    ['screen_click_what', { description: 'Verify' }],
    claim('Verifying hangs', { hang: true }),
  ),
  external: async (argus, { home }) =>
    play(argus, await argus.must('start_external_session', { target: 'A game' }), [
      claim('The door is stuck'),
      ['attach_evidence', { kind: 'file', description: 'The door', path: `${home}/picture.png`, finding_id: 'F1' }],
      ['attach_evidence', { kind: 'reproduction', description: 'Tried', attempts: 3, reproduced: 2 }],
      END,
    ]),
  async unfinished(argus, machine) {
    const started = await web(
      '/cart',
      { goals: ['Empty the cart'], max_actions: 3 },
      ['click_what', { description: 'Help' }],
      claim('Help does nothing'),
    )(argus, machine);
    // Killed in the middle of an action.
    machine.routes['/never'] = () => process.kill(argus.pid, 'SIGKILL');
    await argus.call(...go('/never')).catch(() => {});
    return started;
  },
};
