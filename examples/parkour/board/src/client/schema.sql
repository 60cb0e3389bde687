-- A board is its address, or '' for the one on this machine.
CREATE TABLE sessions (
    board TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    token TEXT NOT NULL,
    -- JSON: the last that the board sent.
    standings TEXT NOT NULL
) STRICT;

-- Times that a board has yet to confirm. They outlast a session.
CREATE TABLE outbox (
    id TEXT PRIMARY KEY,
    board TEXT NOT NULL,
    name TEXT NOT NULL,
    -- JSON.
    time TEXT NOT NULL
) STRICT;
