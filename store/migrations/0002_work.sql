CREATE TABLE items (
    id              INTEGER PRIMARY KEY,
    revision        INTEGER NOT NULL CHECK (revision > 0),
    created         INTEGER NOT NULL,
    since           INTEGER NOT NULL,
    archived        INTEGER NOT NULL,

    title           TEXT    NOT NULL CHECK (title <> ''),
    goal            TEXT    NOT NULL,
    criteria        TEXT,
    checks          TEXT,
    attachments     TEXT,
    risk            TEXT    NOT NULL CHECK (risk IN ('low', 'medium', 'high')),
    workflow        TEXT    NOT NULL CHECK (workflow IN ('oneshot', 'reviewed', 'planned')),
    priority        INTEGER NOT NULL,
    after           TEXT,
    auto_merge      INTEGER NOT NULL,

    place_dir       TEXT    NOT NULL,
    repo            TEXT    NOT NULL,
    git             TEXT    NOT NULL,
    base            TEXT    NOT NULL,
    own_branch      TEXT    NOT NULL,
    worktree        TEXT    NOT NULL,
    recipe          TEXT,
    cleanup_due     INTEGER NOT NULL,
    kept            TEXT    NOT NULL,

    environment     TEXT    NOT NULL,
    staff           TEXT,
    reviewer        TEXT    NOT NULL,
    reviewer_model  TEXT    NOT NULL,

    phase           TEXT    NOT NULL CHECK (phase IN ('draft', 'ready', 'planning', 'implementing', 'verifying',
                        'judging', 'revising', 'accepted', 'escalated', 'done', 'cancelled')),
    question        TEXT    NOT NULL,
    occasion        TEXT    NOT NULL,
    alert           TEXT    NOT NULL,
    reference       TEXT    NOT NULL,
    waiting         TEXT    NOT NULL,
    head            TEXT    NOT NULL,
    epoch           INTEGER NOT NULL,
    spent_runs      INTEGER NOT NULL,
    revisions       INTEGER NOT NULL,
    recoveries      INTEGER NOT NULL,
    rejection       TEXT    NOT NULL,
    merge_step      TEXT    NOT NULL CHECK (merge_step IN ('', 'queued', 'staging', 'landing', 'landed')),
    merge_epoch     INTEGER NOT NULL,
    merge_tries     INTEGER NOT NULL,
    merge_base      TEXT    NOT NULL,
    merge_commit    TEXT    NOT NULL
) STRICT;

-- The parts of an item are each a list, kept by position.

CREATE TABLE actions (
    item            INTEGER NOT NULL REFERENCES items,
    position        INTEGER NOT NULL,
    id              TEXT    NOT NULL,
    kind            TEXT    NOT NULL CHECK (kind IN ('plan', 'research', 'implement', 'integrate', 'verify', 'review')),
    status          TEXT    NOT NULL
                    CHECK (status IN ('pending', 'running', 'succeeded', 'failed', 'blocked', 'replaced', 'cancelled')),
    generation      INTEGER NOT NULL CHECK (generation > 0),
    epoch           INTEGER NOT NULL,
    attempts        INTEGER NOT NULL,
    revises         INTEGER NOT NULL,
    apart           INTEGER NOT NULL,
    merges          TEXT    NOT NULL,
    "commit"        TEXT    NOT NULL,
    depends_on      TEXT,
    objective       TEXT    NOT NULL,
    guidance        TEXT,
    result          TEXT    NOT NULL,
    checks          TEXT,
    PRIMARY KEY (item, position)
) STRICT;

CREATE TABLE runs (
    item            INTEGER NOT NULL REFERENCES items,
    position        INTEGER NOT NULL,
    id              INTEGER NOT NULL UNIQUE,
    role            TEXT    NOT NULL CHECK (role IN ('plan', 'research', 'implement', 'review', 'lead')),
    action          TEXT    NOT NULL,
    generation      INTEGER NOT NULL,
    epoch           INTEGER NOT NULL CHECK (epoch > 0),
    program         TEXT    NOT NULL,
    apart           INTEGER NOT NULL,
    status          TEXT    NOT NULL CHECK (status IN ('preparing', 'running', 'closing',
                        'succeeded', 'failed', 'blocked', 'replaced', 'cancelled')),
    ending          TEXT    NOT NULL,
    hopeless        INTEGER NOT NULL,
    started         INTEGER NOT NULL,
    ended           INTEGER,
    view            INTEGER NOT NULL,
    "commit"        TEXT    NOT NULL,
    tree            TEXT    NOT NULL,
    brief_sha       TEXT    NOT NULL,
    brief           INTEGER NOT NULL,
    reported        INTEGER,
    problem         TEXT    NOT NULL,
    corrections     INTEGER NOT NULL,
    answers         INTEGER NOT NULL,
    recovers        TEXT    NOT NULL,
    saw             TEXT    NOT NULL,
    again           INTEGER NOT NULL,
    note            TEXT    NOT NULL,
    report          TEXT,
    PRIMARY KEY (item, position),
    UNIQUE (item, epoch)
) STRICT;

CREATE UNIQUE INDEX one_live_run_per_action ON runs (item, action) WHERE status IN ('preparing', 'running', 'closing');

CREATE TABLE briefs (
    run             INTEGER PRIMARY KEY REFERENCES runs (id),
    text            TEXT    NOT NULL
) STRICT;

CREATE TABLE findings (
    item            INTEGER NOT NULL REFERENCES items,
    position        INTEGER NOT NULL,
    run             INTEGER NOT NULL,
    severity        TEXT    NOT NULL CHECK (severity IN ('blocking', 'advisory')),
    criterion       TEXT    NOT NULL,
    note            TEXT    NOT NULL,
    PRIMARY KEY (item, position)
) STRICT;

CREATE TABLE remarks (
    item            INTEGER NOT NULL REFERENCES items,
    position        INTEGER NOT NULL,
    author          TEXT    NOT NULL CHECK (author IN ('user', 'lead', 'system')),
    at              INTEGER NOT NULL,
    unanswered      INTEGER NOT NULL,
    effect          TEXT    NOT NULL,
    text            TEXT    NOT NULL,
    PRIMARY KEY (item, position)
) STRICT;

CREATE TABLE plans (
    item            INTEGER NOT NULL REFERENCES items,
    position        INTEGER NOT NULL,
    at              INTEGER NOT NULL,
    run             INTEGER NOT NULL,
    reason          TEXT    NOT NULL,
    changes         TEXT,
    PRIMARY KEY (item, position)
) STRICT;

CREATE TABLE desk (
    id              INTEGER PRIMARY KEY CHECK (id = 1),
    paused          INTEGER NOT NULL,
    accepted        TEXT
) STRICT;

INSERT INTO desk VALUES (1, 0, NULL);
