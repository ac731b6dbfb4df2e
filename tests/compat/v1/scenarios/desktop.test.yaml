target: { app: "{{tests}}/fixtures/notes.py", args: [--store, "{{home}}/notes.json"] }
steps:
  - type: { into: text area, text: " and oats", mode: append }
  - click: Save
  - click: Search field
  - press: [x, ctrl-a, o]
  - value: { of: Search field, is: o }
  - relaunch: { app: "{{tests}}/fixtures/notes.py", args: [--store, "{{home}}/notes.json"] }
  - text_visible: Milk and oats
  - click: Edit > Count Words
  - text_visible: 3 words
