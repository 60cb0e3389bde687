CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    -- Argon2id, with its salt and costs.
    password_hash TEXT NOT NULL
) STRICT;

CREATE TABLE sessions (
    -- SHA-256, so that a copy of this file logs nobody in.
    token_hash BLOB PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts,
    used_at INTEGER NOT NULL
) STRICT;

CREATE TABLE times (
    number INTEGER PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts,
    id TEXT NOT NULL,
    segment INTEGER NOT NULL,
    ms INTEGER NOT NULL,
    latency_ms REAL,
    -- JSON: each group's value.
    help TEXT NOT NULL,
    stored_at INTEGER NOT NULL,
    UNIQUE (account, id)
) STRICT;

-- Keeps the cost of the standings apart from the number of times.
CREATE TABLE bests (
    account INTEGER NOT NULL REFERENCES accounts,
    segment INTEGER NOT NULL,
    ms INTEGER NOT NULL,
    time INTEGER NOT NULL REFERENCES times,
    PRIMARY KEY (account, segment)
) STRICT;
CREATE INDEX fastest ON bests (segment, ms, time);

CREATE TRIGGER keep_best AFTER INSERT ON times BEGIN
    INSERT INTO bests VALUES (new.account, new.segment, new.ms, new.number)
    ON CONFLICT DO UPDATE SET ms = new.ms, time = new.number WHERE new.ms < bests.ms;
END;

CREATE TABLE tries (
    who TEXT PRIMARY KEY,
    since INTEGER NOT NULL,
    count INTEGER NOT NULL
) STRICT;
CREATE INDEX oldest ON tries (since);
