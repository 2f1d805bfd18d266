-- The files that go with a message. The index tells which copies are still wanted, without reading any text.
ALTER TABLE messages ADD COLUMN files TEXT;
CREATE INDEX messages_with_files ON messages (files) WHERE files IS NOT NULL;
