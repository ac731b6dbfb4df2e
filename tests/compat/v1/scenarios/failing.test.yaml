target: { command: "echo Ready; read name" }
steps:
  - text_visible: Ready
  - text_visible: { text: Done, within: 0 }
