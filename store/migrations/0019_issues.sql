-- The issue that an item was imported from. Its key finds the item again, even in the archive.
ALTER TABLE items ADD COLUMN issue TEXT;
CREATE INDEX archived_items_by_issue ON items (issue ->> 'key') WHERE archived AND issue IS NOT NULL;
