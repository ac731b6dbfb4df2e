export const PROTOCOL = `How to test
1. Map: see what the app offers, and pick the journeys that matter most to its users.
2. Hypothesize: say what should happen before you act. Try the ordinary way, then empty, long, odd and repeated input.
3. Act on an element by its description in the outline. Do a journey that you know in one call: run_steps {"steps": [{"type": {"into": "Title", "text": "Milk"}}, {"click": "Add"}, {"text_visible": "Milk"}], "save_as": "add-task"}
4. Observe what changed. A success message is a claim, not proof.
5. Verify: after any save, edit or delete, call verify_persistence.
6. Record each bug with the steps that cause it and what SHOULD hold: record_bug verify {"steps": [{"click": "Sort by name"}], "should": [{"order": ["Ada", "Bo"]}]}. Read the steps in the reply. export_test makes it a test.
7. Cover: keep the goals up to date with coverage_update, and leave unfinished what you did not test.
A bug is behaviour that would mislead, block or harm a user. Taste goes to record_observation. A console error alone is not a bug.
Severity: critical loses data or money, or breaks security. high blocks a main task. medium has a workaround. low is a blemish. info is a remark.`;
