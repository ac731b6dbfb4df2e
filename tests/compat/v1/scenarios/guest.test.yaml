# Only a guest can stage and collect, so elsewhere this is read and then refused.
stage: [bugs]
collect: [notes.json]
target: { app: "{{tests}}/fixtures/notes.py" }
steps:
  - still_running
