-- The first of the ports that a row's worktree has, and whether its project is running on that.
ALTER TABLE views ADD COLUMN ports TEXT;
ALTER TABLE items ADD COLUMN ports TEXT;
ALTER TABLE runs ADD COLUMN port INTEGER NOT NULL DEFAULT 0;

-- What makes a view the shell, or the running project, of another row.
ALTER TABLE views ADD COLUMN sidecar TEXT;
