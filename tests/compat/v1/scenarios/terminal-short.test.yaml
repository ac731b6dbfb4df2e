target: { command: 'echo Ready; read name; echo "Hello, $name"' }
steps:
  - text_visible: Ready
  - still_running: true
  - screenshot: ready
  - relaunch: true
  - type: Ad
  - press: [a, return]
  - text_visible: Hello, Ada
  - text_absent: Goodbye
  - exit_code: 0
