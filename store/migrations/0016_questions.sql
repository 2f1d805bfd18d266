-- A question that holds one Action, and what the person has typed into a Run.
ALTER TABLE actions ADD COLUMN asks TEXT NOT NULL DEFAULT '';
ALTER TABLE actions ADD COLUMN question TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN typed TEXT;
