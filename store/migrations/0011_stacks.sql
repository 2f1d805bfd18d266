-- The item that an item is to build on, and where its branch stands.
ALTER TABLE items ADD COLUMN stacked_on INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN stack TEXT;
