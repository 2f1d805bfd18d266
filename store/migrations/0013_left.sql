-- The model, effort and mode that an agent was left with, and the conversation
-- that it was seen to have stored. One that it has replied in was stored.
ALTER TABLE views ADD COLUMN left_as TEXT;
UPDATE views SET left_as = json_object('stored', conversation) WHERE reply <> '' AND transcript <> '';
