-- Contained Runs. An item that was approved before has no permissions, and so its agents still ask.

ALTER TABLE views ADD COLUMN containment TEXT NOT NULL DEFAULT '';
ALTER TABLE views ADD COLUMN granted TEXT;

ALTER TABLE items ADD COLUMN permissions TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN network INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN sandbox INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN granted TEXT;

ALTER TABLE runs ADD COLUMN denied TEXT;
