PRAGMA journal_mode = wal;
PRAGMA application_id = 1098016579;
PRAGMA user_version = 1;
BEGIN;
CREATE TABLE runs (id TEXT PRIMARY KEY, name TEXT NOT NULL, started_at TEXT NOT NULL, launch TEXT);
CREATE TABLE calls (
      run TEXT NOT NULL, number INTEGER NOT NULL, tool TEXT NOT NULL, status TEXT NOT NULL, started_at TEXT NOT NULL,
      ms REAL, summary TEXT NOT NULL, arguments_cut INTEGER NOT NULL, result_cut INTEGER NOT NULL, result_bytes INTEGER,
      arguments TEXT NOT NULL, result TEXT,
      PRIMARY KEY (run, number)
    );
CREATE INDEX calls_by_tool ON calls (run, tool, status, ms);
INSERT INTO runs VALUES ('20261229_025029_3f8a2f', 'scripted', '2026-12-29T02:50:29.229Z', '{"argv":["sh","-c","cd && exec node \"$SERVER\""],"cwd":"/","seal":"260102641e72fd3ef59a3ea51bb48dc4f45bff17caa6f43534e44d0201569498"}');
INSERT INTO calls VALUES ('20261229_025029_3f8a2f', 1, 'say', 'completed', '2026-12-29T02:50:29.229Z', 9.5, 'Hello', 0, 0, 78, '{"words":"Hello"}', '{"content":[{"type":"text","text":"Hello"}]}');
INSERT INTO calls VALUES ('20261229_025029_3f8a2f', 2, 'say', 'completed', '2026-12-29T02:50:29.243Z', 3.36, 'Again', 0, 0, 78, '{"words":"Again","password":"[secret]"}', '{"content":[{"type":"text","text":"Again"}]}');
INSERT INTO calls VALUES ('20261229_025029_3f8a2f', 3, 'fail', 'error', '2026-12-29T02:50:29.247Z', 0.58, 'It failed', 0, 0, 97, '{}', '{"content":[{"type":"text","text":"It failed"}],"isError":true}');
INSERT INTO calls VALUES ('20261229_025029_3f8a2f', 4, 'missing', 'error', '2026-12-29T02:50:29.251Z', 4.46, '{ "error": { "code": -32602, "message": "No such tool" } }', 0, 0, 73, '{}', '{"error":{"code":-32602,"message":"No such tool"}}');
COMMIT;
