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
