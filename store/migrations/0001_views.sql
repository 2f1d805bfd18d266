-- Times are nanoseconds since 1970, or NULL for never. Lists are JSON arrays.

-- The checks here use OR, not IN, for which SQLite would build a temporary table
-- at every write.

CREATE TABLE views (
    id              INTEGER PRIMARY KEY,
    revision        INTEGER NOT NULL CHECK (revision > 0),
    name            TEXT    NOT NULL CHECK (name <> ''),
    dir             TEXT    NOT NULL,
    branch          TEXT    NOT NULL,
    cols            INTEGER NOT NULL CHECK (cols > 0),
    rows            INTEGER NOT NULL CHECK (rows > 0),
    created         INTEGER NOT NULL,
    since           INTEGER,
    pinned          INTEGER NOT NULL,
    archived        INTEGER NOT NULL,
    environment     TEXT    NOT NULL,
    verdict         TEXT    NOT NULL CHECK (verdict = '' OR verdict = 'done' OR verdict = 'held'),
    verdict_at      INTEGER CHECK ((verdict = '') = (verdict_at IS NULL)),

    agent           TEXT    NOT NULL,
    argv            TEXT    NOT NULL,
    resume_argv     TEXT,
    model           TEXT    NOT NULL,
    effort          TEXT    NOT NULL,
    resumes         INTEGER NOT NULL,
    access          TEXT    NOT NULL CHECK (access = '' OR access = 'write' OR access = 'read' OR access = 'own'),
    allowed         TEXT,

    conversation    TEXT    NOT NULL,
    transcript      TEXT    NOT NULL,
    reply           TEXT    NOT NULL,
    failure         TEXT    NOT NULL,
    failure_message TEXT    NOT NULL,
    failure_until   INTEGER,
    restarts        INTEGER NOT NULL,
    restart_at      INTEGER,
    retries         INTEGER NOT NULL,
    limit_waits     INTEGER NOT NULL,

    forks           INTEGER NOT NULL,
    planning        TEXT    NOT NULL CHECK (planning = '' OR planning = 'asked' OR planning = 'proposed'),
    unread          INTEGER NOT NULL,
    occasion        TEXT    NOT NULL,
    alert           TEXT    NOT NULL,
    reference       TEXT    NOT NULL,

    -- Of a Run's view.
    item            INTEGER NOT NULL,
    run             INTEGER NOT NULL,
    role            TEXT    NOT NULL,
    continues       INTEGER NOT NULL,

    -- Of a view with a worktree of its own.
    place_dir       TEXT    NOT NULL,
    repo            TEXT    NOT NULL,
    git             TEXT    NOT NULL,
    base            TEXT    NOT NULL,
    own_branch      TEXT    NOT NULL,
    worktree        TEXT    NOT NULL,
    recipe          TEXT,
    cleanup_due     INTEGER NOT NULL,
    kept            TEXT    NOT NULL,
    prepared        INTEGER NOT NULL,
    merge_step      TEXT    NOT NULL CHECK (merge_step = '' OR merge_step = 'queued' OR merge_step = 'staging'
                        OR merge_step = 'landing' OR merge_step = 'landed'),
    merge_epoch     INTEGER NOT NULL,
    merge_tries     INTEGER NOT NULL,
    merge_base      TEXT    NOT NULL,
    merge_commit    TEXT    NOT NULL,
    merge_refused   TEXT    NOT NULL,

    -- The latest session.
    instance        INTEGER NOT NULL CHECK (instance > 0),
    life            TEXT    NOT NULL CHECK (life = 'launching' OR life = 'live' OR life = 'stopping'
                        OR life = 'sweeping' OR life = 'over'),
    host_pid        INTEGER NOT NULL,
    agent_pid       INTEGER NOT NULL,
    cursor          INTEGER NOT NULL,
    activity        TEXT    NOT NULL,
    dialog          TEXT    NOT NULL,
    detail          TEXT    NOT NULL,
    gate            TEXT    NOT NULL,
    evidence        TEXT    NOT NULL,
    degraded        TEXT    NOT NULL,
    attached        INTEGER NOT NULL,
    stalled         INTEGER NOT NULL,
    offers          INTEGER NOT NULL,
    prompt          INTEGER NOT NULL,
    interrupt_at    INTEGER,
    release_at      INTEGER,
    park_at         INTEGER,
    interrupted     INTEGER NOT NULL,
    held_since      INTEGER,
    held_long       INTEGER NOT NULL,
    ending          TEXT    NOT NULL,
    end_note        TEXT    NOT NULL,
    again           INTEGER NOT NULL
) STRICT;

CREATE TABLE messages (
    id              INTEGER PRIMARY KEY,
    view            INTEGER NOT NULL REFERENCES views,
    author          TEXT    NOT NULL CHECK (author = 'user' OR author = 'agent' OR author = 'system'),
    purpose         TEXT    NOT NULL CHECK (purpose = '' OR purpose = 'continue' OR purpose = 'brief'
                        OR purpose = 'correction'),
    key             TEXT    NOT NULL,
    command         INTEGER NOT NULL,
    urgent          INTEGER NOT NULL,
    created         INTEGER NOT NULL,
    rank            INTEGER NOT NULL,
    stage           TEXT    NOT NULL
                    CHECK (stage = 'queued' OR stage = 'accepted' OR stage = 'applied' OR stage = 'confirmed'
                        OR stage = 'unknown' OR stage = 'dropped'),
    finished        INTEGER NOT NULL,
    paused          INTEGER NOT NULL,
    note            TEXT    NOT NULL,
    not_before      INTEGER,
    attempt         INTEGER NOT NULL CHECK (attempt > 0),
    offer_instance  INTEGER NOT NULL,
    offer_serial    INTEGER NOT NULL,
    offer_at        INTEGER,
    mark_transcript TEXT    NOT NULL,
    mark_offset     INTEGER NOT NULL,
    text            TEXT    NOT NULL
) STRICT;

-- The first result of each recent command, by the id that its sender chose.
CREATE TABLE answers (
    seq             INTEGER PRIMARY KEY,
    command         TEXT    NOT NULL,
    view            INTEGER NOT NULL,
    message         INTEGER NOT NULL,
    item            INTEGER NOT NULL,
    refusal         TEXT
) STRICT;

CREATE TABLE events (
    seq             INTEGER PRIMARY KEY,
    time            INTEGER NOT NULL,
    kind            TEXT    NOT NULL,
    source          TEXT    NOT NULL CHECK (source = 'user' OR source = 'agent' OR source = 'system'),
    subject         TEXT    NOT NULL,
    message         INTEGER NOT NULL,
    detail          TEXT    NOT NULL,
    refused         TEXT    NOT NULL
) STRICT;

CREATE INDEX events_by_subject ON events (subject);
