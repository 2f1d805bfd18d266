-- How far the opening of a pull request has got.
ALTER TABLE views ADD COLUMN pulling TEXT;
ALTER TABLE items ADD COLUMN pulling TEXT;

-- An archived row is live meanwhile.
DROP INDEX live_views;
DROP INDEX live_items;
CREATE INDEX live_views ON views (id) WHERE NOT archived OR life <> 'over' OR cleanup_due OR pulling ->> 'step' IS NOT NULL;
CREATE INDEX live_items ON items (id) WHERE NOT archived OR cleanup_due OR pulling ->> 'step' IS NOT NULL;
