-- A start reads only the live rows. A query must repeat an index's condition to use it.
CREATE INDEX live_views ON views (id) WHERE NOT archived OR life <> 'over' OR cleanup_due;
CREATE INDEX live_items ON items (id) WHERE NOT archived OR cleanup_due;
CREATE INDEX archived_views_by_name ON views (name) WHERE archived;
CREATE INDEX archived_views_sessions ON views (id, instance) WHERE archived;
CREATE INDEX messages_by_view ON messages (view, finished);

-- The highest ids at the last pruning, so that those of deleted rows are not given out again.
CREATE TABLE pruned_ids (
    id              INTEGER PRIMARY KEY CHECK (id = 1),
    view            INTEGER NOT NULL,
    message         INTEGER NOT NULL,
    item            INTEGER NOT NULL,
    run             INTEGER NOT NULL
) STRICT;

INSERT INTO pruned_ids VALUES (1, 0, 0, 0, 0);

-- For rows that are already archived, the event has the time. If that event is no longer
-- kept, it came before the oldest that is.
ALTER TABLE views ADD COLUMN archived_at INTEGER;
ALTER TABLE items ADD COLUMN archived_at INTEGER;

CREATE TEMP TABLE archivings (subject TEXT PRIMARY KEY, time INTEGER);
INSERT INTO archivings SELECT subject, max(time) FROM events WHERE kind IN ('archive', 'work_archive') AND refused = '' GROUP BY subject;

UPDATE items SET archived_at = coalesce(
    (SELECT time FROM archivings WHERE subject = 'w' || items.id),
    (SELECT time FROM events ORDER BY seq LIMIT 1), since
) WHERE archived;

UPDATE views SET archived_at = coalesce(
    (SELECT time FROM archivings WHERE subject = 'v' || views.id),
    (SELECT archived_at FROM items WHERE id = views.item),
    (SELECT time FROM events ORDER BY seq LIMIT 1), since, created
) WHERE archived;

DROP TABLE archivings;
