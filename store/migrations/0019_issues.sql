-- The issue that an item was imported from. Its key finds the item again, even in the archive.
ALTER TABLE items ADD COLUMN issue TEXT;
CREATE INDEX archived_items_by_issue ON items (issue ->> 'key') WHERE archived AND issue IS NOT NULL;

-- An archived item is live until its issue has been closed.
DROP INDEX live_items;
CREATE INDEX live_items ON items (id) WHERE NOT archived OR cleanup_due OR pulling ->> 'step' IS NOT NULL OR issue ->> 'closing' = 'due';
