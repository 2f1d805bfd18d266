-- What an item has taken over from the view that it was made from.
ALTER TABLE items ADD COLUMN origin TEXT;

-- A message that asks for a plan, and waits behind a turn.
ALTER TABLE messages ADD COLUMN plans INTEGER NOT NULL DEFAULT 0;
