target:
  command: sh
  args: [-c, 'stty size; read name; echo "Hello, $name"; exit 3']
  columns: 40
  rows: 10
steps:
  - text_visible: 10 40
  - still_running: { seconds: 0.2 }
  - screenshot: { name: asking, tolerance: 0.5, within: 10 }
  - type: { text: Ad }
  - press: { key: [a, return] }
  - text_visible: Hello, Ada
  - text_absent: { text: Goodbye, in_fields: false, anchor: Hello, within: 0 }
  - exit_code: { code: 3, within: 10 }
