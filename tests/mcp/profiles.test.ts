import { expect, test } from 'vitest';
import { bareServer } from '../support/host.js';

// name: its arguments, then its hints (Read-only, Destructive, cLosed world).
const SHARED_TOOLS = {
  end_session: 'coverage_updates | DL',
  coverage_update: 'goal! status! evidence | L',
  verify_persistence:
    'expect! target_text! after_url clear_storage expect_status anchor_text relaunch steps should | D',
  regression_check: 'relaunch | D',
  export_test: 'finding_id! format run | D',
  record_bug: 'title! severity! evidence verify finding_id | D',
  record_observation: 'title! evidence! category screenshot | L',
  get_errors: ' | D',
  run_steps: 'steps! save_as relaunch | D',
  test_action: 'target! expectation expect accept_dialog | D',
};
const WEB_TOOLS = {
  start_session:
    'url! headless viewport_width viewport_height include_observation review_mode permissions geolocation goals constraints time_budget_minutes build max_actions resume | D',
  observe: 'query offset | R',
  click_what: 'description! button count modifiers accept_dialog | D',
  type_into: 'description! text! accept_dialog | D',
  select_into: 'description! value! accept_dialog | D',
  hover_what: 'description! | ',
  press_key: 'key! description accept_dialog | D',
  resize: 'width! height! | ',
  emulate_device: 'device! | D',
  upload_file: 'description! paths! accept_dialog | D',
  inspect_element: 'description! | R',
  check_layout: ' | R',
  capsule_save: 'name! liveness_marker | D',
  capsule_restore: 'name! | D',
  navigate: 'url! accept_dialog | D',
  go_back: 'accept_dialog | D',
  scroll_down: 'description | ',
  screenshot: 'name element full_page | R',
  screenshot_diff: 'before! after! name threshold | RL',
  test_form: 'form_fields! submit accept_dialog | D',
};
const ADVANCED_TOOLS = {
  start_external_session: 'target! goals constraints time_budget_minutes build max_actions resume | DL',
  attach_evidence: 'kind! description! path finding_id attempts reproduced | L',
  paste_into: 'description! text! accept_dialog | D',
  right_click: 'description! accept_dialog | D',
  emulate_media: 'color_scheme reduced_motion | ',
  click_at: 'x! y! modifiers accept_dialog | D',
  type_at: 'x! y! text! accept_dialog | D',
  drag_at: 'from_x! from_y! to_x! to_y! hold_ms accept_dialog | D',
  hover_at: 'x! y! | ',
  drag_what: 'from_description! to_description! hold_ms accept_dialog | D',
  drop_file: 'description! path! accept_dialog | D',
  set_dialog_handler: 'action text | D',
  eval_js: 'code! | D',
  network_requests: 'url_substring method status_min limit | R',
  network_request: 'url_substring! method | R',
  network_mock: 'url_pattern! status body content_type | ',
  network_unmock: 'url_pattern! | DL',
  network_clear_mocks: ' | DL',
  network_clear_log: ' | DL',
  cookies_get: 'url | R',
  cookies_set: 'cookies! | D',
  cookies_clear: ' | D',
  storage_get: 'kind | R',
  storage_set: 'key! value! kind | D',
  storage_remove: 'key! kind | D',
  storage_clear: 'kind | D',
  tabs_list: ' | R',
  tabs_switch: 'index! | ',
  tabs_close: 'index! | D',
  wait_for_text: 'text! timeout_s | R',
  wait_for_request: 'url_substring! method timeout_s | R',
  get_downloads: ' | R',
  sabotage: 'steps! faults relaunch | D',
  check_links: ' | D',
  check_performance: ' | R',
  crawl_site: 'max_pages | D',
};
const SCREEN_TOOLS = {
  start_screen_session: 'target_app other_apps goals constraints time_budget_minutes build max_actions resume | D',
  screen_session_status: ' | RL',
  screen_launch: 'target! args env cwd wait_s | D',
  screen_quit: 'target! force wait_s | D',
  screen_is_running: 'target! | R',
  screen_observe: 'screenshot query offset | R',
  screen_screenshot_region: 'x! y! width! height! name | R',
  screen_wait_for_stable: 'timeout_s threshold_pct stable_window_ms poll_ms | R',
  screen_click_what: 'description! button count modifiers | D',
  screen_type_into: 'description text! mode | D',
  screen_press_key: 'key! | D',
  screen_scroll: 'direction amount description | ',
};
const COORDINATE_TOOLS = {
  screen_click_at: 'x! y! button count modifiers hold_ms | D',
  screen_hover_at: 'x! y! | ',
  screen_drag: 'from_x! from_y! to_x! to_y! duration_ms hold_ms | D',
  screen_keys: 'keys! | D',
  screen_type_at: 'x! y! text! | D',
};

const RARELY_NEEDED =
  /^(?:emulate_device|screenshot_diff|screen_(?:session_status|screenshot_region|wait_for_stable))$/;
const STANDARD_TOOLS = Object.fromEntries(
  Object.entries({ ...WEB_TOOLS, ...SCREEN_TOOLS }).filter(([name]) => !RARELY_NEEDED.test(name)),
);

const signature = ({ inputSchema: { properties, required = [] }, annotations: hints }) => {
  const names = Object.keys(properties).map((name) => (required.includes(name) ? `${name}!` : name));
  return `${names.join(' ')} | ${hints.readOnlyHint ? 'R' : ''}${hints.destructiveHint ? 'D' : ''}${hints.openWorldHint ? '' : 'L'}`;
};

test.each([
  ['web', WEB_TOOLS],
  ['advanced', { ...WEB_TOOLS, ...ADVANCED_TOOLS }],
  ['screen', SCREEN_TOOLS],
  ['standard', STANDARD_TOOLS],
  ['full', { ...WEB_TOOLS, ...ADVANCED_TOOLS, ...SCREEN_TOOLS, ...COORDINATE_TOOLS }],
])('the %s profile offers its tools', async (profile, expected) => {
  const { argus } = await bareServer([`--tool-profile=${profile}`]);
  const { tools } = await argus.client.listTools();
  expect(Object.fromEntries(tools.map((tool) => [tool.name, signature(tool)]))).toEqual({
    ...SHARED_TOOLS,
    ...expected,
  });
  expect(argus.client.getInstructions()).toContain(profile === 'screen' ? 'start_screen_session' : 'start_session');
  expect(argus.client.getInstructions().length).toBeLessThan(2000);
  expect(argus.client.getServerVersion().name).toBe('argus');
});

test('the profiles have the sizes of the contract, the default list fits 20,000 bytes, and the standard one 25,000', async () => {
  const listOf = async (...flags) => (await bareServer(flags)).argus.client.listTools();
  const lists = await Promise.all(
    ['screen', 'web', 'advanced', 'full', 'standard'].map((profile) => listOf('--tool-profile', profile)),
  );
  expect(lists.map(({ tools }) => tools.length)).toEqual([22, 30, 66, 83, 37]);
  expect(Buffer.byteLength(JSON.stringify(lists.at(-1)))).toBeLessThanOrEqual(25_000);
  expect(Buffer.byteLength(JSON.stringify(await listOf()))).toBeLessThanOrEqual(20_000);
});
