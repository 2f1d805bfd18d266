-- All that was said, in order. The index for searching it is a file of its own, and this table
-- has none, because each would cost every send a page. A text that was revised is left empty.
CREATE TABLE passages (
    id              INTEGER PRIMARY KEY,
    view            INTEGER NOT NULL,
    item            INTEGER NOT NULL,
    kind            TEXT    NOT NULL,
    message         INTEGER NOT NULL,
    time            INTEGER NOT NULL,
    text            TEXT    NOT NULL
) STRICT;

INSERT INTO passages (view, item, kind, message, time, text)
SELECT * FROM (
    SELECT view, 0, 'prompt', id, created AS time, text FROM messages WHERE purpose = ''
    UNION ALL
    SELECT id, 0, 'reply', 0, coalesce(turn_ended, since, created), reply FROM views
    UNION ALL
    SELECT view, 0, 'prompt', 0, started, value FROM runs, json_each(typed)
    UNION ALL
    SELECT 0, id, 'goal', 0, created, trim(concat_ws(char(10), title, goal, (SELECT group_concat(value, char(10)) FROM json_each(criteria))), char(10)) FROM items
    UNION ALL
    SELECT 0, item, 'report', 0, coalesce(ended, started), report ->> 'summary' FROM runs
    UNION ALL
    SELECT 0, item, 'finding', 0, coalesce((SELECT ended FROM runs WHERE id = run), (SELECT coalesce(since, created) FROM items WHERE id = item)), note FROM findings
    UNION ALL
    SELECT 0, item, CASE author WHEN 'user' THEN 'prompt' WHEN 'lead' THEN 'reply' ELSE 'note' END, 0, at, text FROM remarks
) WHERE text <> '' ORDER BY time;

-- The message that the view is answering, and the view whose agent started it.
ALTER TABLE views ADD COLUMN exchange INTEGER NOT NULL DEFAULT 0;
ALTER TABLE views ADD COLUMN exchange_cut TEXT NOT NULL DEFAULT '';
ALTER TABLE views ADD COLUMN parent INTEGER NOT NULL DEFAULT 0;
