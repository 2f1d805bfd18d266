-- An item that opens its pull request, and sees it through.
ALTER TABLE items ADD COLUMN pr INTEGER NOT NULL DEFAULT 0;
