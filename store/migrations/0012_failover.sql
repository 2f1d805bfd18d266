-- Work that passed to another agent, and the usage limits that were waited out.
ALTER TABLE items ADD COLUMN failovers TEXT;
ALTER TABLE items ADD COLUMN spent_failovers INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN limit_waits TEXT;
ALTER TABLE runs ADD COLUMN account TEXT NOT NULL DEFAULT '';
