-- The agents that an item names for itself.
ALTER TABLE items ADD COLUMN writer TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN reviewed_by TEXT NOT NULL DEFAULT '';
