import type { Action } from '../actions/index.js';

/** The tools that do what each action does, on the web and on the desktop. */
export const ACTION_TOOLS: Record<Action['kind'], { web?: string; screen?: string }> = {
  back: { web: 'go_back' },
  click: { web: 'click_what', screen: 'screen_click_what' },
  click_at: { web: 'click_at', screen: 'screen_click_at' },
  close_tab: { web: 'tabs_close' },
  device: { web: 'emulate_device' },
  drag: { web: 'drag_at', screen: 'screen_drag' },
  drag_onto: { web: 'drag_what' },
  drop: { web: 'drop_file' },
  form: { web: 'test_form' },
  hover: { web: 'hover_what' },
  hover_at: { web: 'hover_at', screen: 'screen_hover_at' },
  keys: { web: 'press_key', screen: 'screen_press_key' },
  media: { web: 'emulate_media' },
  navigate: { web: 'navigate' },
  paste: { web: 'paste_into' },
  relaunch: { web: 'navigate', screen: 'verify_persistence' },
  resize: { web: 'resize' },
  scroll: { web: 'scroll_down', screen: 'screen_scroll' },
  select: { web: 'select_into' },
  switch_tab: { web: 'tabs_switch' },
  type: { web: 'type_into', screen: 'screen_type_into' },
  type_at: { web: 'type_at', screen: 'screen_type_at' },
  upload: { web: 'upload_file' },
  wait: { web: 'run_steps', screen: 'run_steps' },
};
