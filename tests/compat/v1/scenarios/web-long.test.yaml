version: 1
name: Web steps in their long form
description: With every key that they take.
target: { url: "{{origin}}/controls", width: 900, height: 500 }
steps:
  - click: { target: Count, button: right, count: 2 }
  - click: { target: Ask, accept_dialog: true, prompt_text: Yes }
  - type: { into: Name, text: 007, mode: replace, accept_dialog: true, prompt_text: x }
  - value: { of: Name, is: 007, within: 10 }
  - press: { key: F2, in: Name, accept_dialog: true, prompt_text: x }
  - paste: { into: Name, text: "$${Ada} ${SURNAME}", accept_dialog: true, prompt_text: x }
  - value: { of: Name, contains: "$${Ada}" }
  - select: { in: Size, value: Large, accept_dialog: true, prompt_text: x }
  - value: { of: Size, is: Large }
  - form: { fields: { City: Oslo }, submit: Send, accept_dialog: true, prompt_text: x }
  - text_visible: { text: Oslo, in_fields: true, within: 10 }
  - hover: { target: Tip }
  - text_visible: A hint
  - drag: { from: Card, to: Bin, accept_dialog: true, prompt_text: x }
  - upload: { into: Photo, files: [bugs, scenarios/failing.test.yaml], accept_dialog: true, prompt_text: x }
  - drop: { onto: Bin, file: bugs, accept_dialog: true, prompt_text: x }
  - hover_at: { x: 10, y: 20 }
  - click_at: { x: 20, y: 20, button: middle, count: 1, hold_ms: 10, accept_dialog: true, prompt_text: x }
  - drag_at: { from_x: 30, from_y: 20, to_x: 90, to_y: 20, duration_ms: 50, accept_dialog: true, prompt_text: x }
  - type_at: { x: 20, y: 60, text: here, accept_dialog: true, prompt_text: x }
  - value: { of: Spot, is: here }
  - element_exists: { name: Undo, control_type: button, state: disabled, within: 10 }
  - element_absent: { name: Send, control_type: button, state: disabled, anchor: City, within: 0 }
  - click: Prices
  - switch_tab: { index: 0 }
  - close_tab: { index: 1, accept_dialog: true, prompt_text: x }
  - scroll: { direction: down, amount: 2, target: Count }
  - resize: { width: 640, height: 480 }
  - media: { color_scheme: dark, reduced_motion: reduce }
  - navigate: { url: /screen, accept_dialog: true, prompt_text: x }
  - text_visible: 640x480 dark still desk
  - back: { accept_dialog: true, prompt_text: x }
  - device: { name: iPhone 15 }
  - wait: { seconds: 0.1 }
