-- The sender's own name for a remark, by which a repeat of it is known.
ALTER TABLE remarks ADD COLUMN key TEXT NOT NULL DEFAULT '';

-- This index cost every commit a page for each of its subjects, and more as the
-- table grew. The events are few enough to be read through.
DROP INDEX events_by_subject;
