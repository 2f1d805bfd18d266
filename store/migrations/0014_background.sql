-- What a session still runs between its turns, and what its host cannot tell.
ALTER TABLE views ADD COLUMN background TEXT NOT NULL DEFAULT '';
ALTER TABLE views ADD COLUMN unclear TEXT NOT NULL DEFAULT '';
