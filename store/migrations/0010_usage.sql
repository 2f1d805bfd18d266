-- A view's tokens, and how far its transcripts have been counted.
ALTER TABLE views ADD COLUMN tokens_in INTEGER NOT NULL DEFAULT 0;
ALTER TABLE views ADD COLUMN tokens_cached INTEGER NOT NULL DEFAULT 0;
ALTER TABLE views ADD COLUMN tokens_out INTEGER NOT NULL DEFAULT 0;
ALTER TABLE views ADD COLUMN cost REAL NOT NULL DEFAULT 0;
ALTER TABLE views ADD COLUMN meter TEXT;
ALTER TABLE views ADD COLUMN windows TEXT;

ALTER TABLE items ADD COLUMN max_tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN tokens_excused INTEGER NOT NULL DEFAULT 0;

-- Each addition to those tokens, so that a period's can be told.
CREATE TABLE spending (
    view            INTEGER NOT NULL,
    time            INTEGER NOT NULL,
    tokens_in       INTEGER NOT NULL,
    tokens_cached   INTEGER NOT NULL,
    tokens_out      INTEGER NOT NULL,
    cost            REAL NOT NULL
) STRICT;

CREATE INDEX spending_by_time ON spending (time);

-- The times that a digest goes by.
ALTER TABLE views ADD COLUMN turn_ended INTEGER;
ALTER TABLE views ADD COLUMN merged_at INTEGER;
ALTER TABLE views ADD COLUMN limited_at INTEGER;
ALTER TABLE views ADD COLUMN limited_until INTEGER;

UPDATE views SET turn_ended = since WHERE reply <> '';
UPDATE views SET merged_at = merges.time
FROM (SELECT subject, max(time) AS time FROM events WHERE kind = 'merged' GROUP BY subject) AS merges
WHERE merges.subject = 'v' || views.id;

CREATE INDEX archived_views_by_time ON views (archived_at) WHERE archived;
CREATE INDEX archived_items_by_time ON items (archived_at) WHERE archived;
