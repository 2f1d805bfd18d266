-- Whether a shell has been asked to close, and whether a worktree waits for such a sidecar.
ALTER TABLE views ADD COLUMN dismissed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE views ADD COLUMN cleanup_soon INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN cleanup_soon INTEGER NOT NULL DEFAULT 0;
