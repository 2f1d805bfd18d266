-- A base that is a remote's branch, how a row stands to its base, and its latest update from there.
ALTER TABLE views ADD COLUMN base_remote TEXT NOT NULL DEFAULT '';
ALTER TABLE views ADD COLUMN drift TEXT;
ALTER TABLE views ADD COLUMN updating TEXT;
ALTER TABLE items ADD COLUMN base_remote TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN drift TEXT;
ALTER TABLE items ADD COLUMN updating TEXT;
