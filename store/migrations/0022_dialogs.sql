-- The dialog that a session waits at, and whether its host has yet to read it.
ALTER TABLE views ADD COLUMN open_dialog TEXT;
ALTER TABLE views ADD COLUMN opening INTEGER NOT NULL DEFAULT 0;
