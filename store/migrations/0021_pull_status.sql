-- A pull request as it was last seen, and what an item is doing about it.
ALTER TABLE views ADD COLUMN pull TEXT;
ALTER TABLE items ADD COLUMN pull TEXT;
