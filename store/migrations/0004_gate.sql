-- How an item's commits reach the base, and the message that the person gave for that.
ALTER TABLE items ADD COLUMN landing TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN message TEXT NOT NULL DEFAULT '';
ALTER TABLE views ADD COLUMN landing TEXT NOT NULL DEFAULT '';

-- What muster has found out about an item's commits, and what the person has overruled.
ALTER TABLE items ADD COLUMN inspection TEXT;
ALTER TABLE items ADD COLUMN overruling TEXT;

-- The files that were moved out of a worktree before its removal.
ALTER TABLE items ADD COLUMN set_aside TEXT NOT NULL DEFAULT '';
ALTER TABLE views ADD COLUMN set_aside TEXT NOT NULL DEFAULT '';

-- Causes, which rules go by. Until now there were only the words for them.
ALTER TABLE items ADD COLUMN escalation TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN waits_for TEXT NOT NULL DEFAULT '';
ALTER TABLE messages ADD COLUMN cause TEXT NOT NULL DEFAULT '';

UPDATE items SET escalation = CASE
    WHEN EXISTS (SELECT 1 FROM runs WHERE runs.item = items.id AND role = 'lead' AND report ->> '$.decision.question' = items.question) THEN 'lead_asks'
    ELSE 'other' END
WHERE phase = 'escalated';

UPDATE items SET waits_for = CASE
    WHEN waiting = 'work is paused' THEN 'paused'
    WHEN waiting LIKE 'comes after %, which was cancelled%' THEN 'after_cancelled'
    WHEN waiting LIKE 'comes after %' THEN 'after'
    ELSE '' END
WHERE waiting <> '';

UPDATE messages SET cause = CASE note
    WHEN 'the session was stopped' THEN 'stopped'
    WHEN 'the session ended' THEN 'ended'
    WHEN 'its Run ended; it goes to the Action''s next one' THEN 'run_ended'
    WHEN 'the turn was interrupted' THEN 'interrupted'
    WHEN 'the agent asked a question' THEN 'question'
    WHEN 'the turn failed' THEN 'turn_failed'
    WHEN 'the view was archived' THEN 'archived'
    WHEN 'the view was marked done' THEN 'done'
    WHEN 'the view was marked held' THEN 'held'
    WHEN 'dropped on request' THEN 'request'
    WHEN 'its Run ended; it is in the brief of the Action''s next one' THEN 'in_brief'
    ELSE '' END
WHERE note <> '';
