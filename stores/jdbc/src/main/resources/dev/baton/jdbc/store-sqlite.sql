-- Baton's tables for SQLite, format 1. The first client fills in the fixed rows.
-- A name is the namespace, a slash and the user's name, in UTF-8. Times are microseconds since 1970.

-- One row for each holder or waiter, and the marker, whose name is a lone slash.
CREATE TABLE IF NOT EXISTS baton_claim (
    id         TEXT NOT NULL PRIMARY KEY,
    name       BLOB NOT NULL,
    place      BIGINT NOT NULL,
    weight     INTEGER NOT NULL,
    capacity   INTEGER NOT NULL,
    label      TEXT NOT NULL,
    granted    BOOLEAN NOT NULL,
    revoked    BOOLEAN NOT NULL,
    since      BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    news_for   TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS baton_claim_queue ON baton_claim (name, place);
CREATE INDEX IF NOT EXISTS baton_claim_news ON baton_claim (news_for) WHERE news_for <> '-';

-- 1,024 fixed rows. A transaction locks the bucket of each name that it changes.
CREATE TABLE IF NOT EXISTS baton_bucket (
    id         INTEGER NOT NULL PRIMARY KEY,
    last_place BIGINT NOT NULL
) WITHOUT ROWID;

-- Latches, cooldowns and the last run of each job. The row named by a lone slash says how far back they are complete.
CREATE TABLE IF NOT EXISTS baton_cell (
    name       BLOB NOT NULL PRIMARY KEY,
    content    TEXT NOT NULL,
    written_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS baton_cell_expiry ON baton_cell (expires_at);

-- Comes last, so that a client that finds it knows that the rest is there.
CREATE TABLE IF NOT EXISTS baton_format (
    version       INTEGER NOT NULL PRIMARY KEY,
    longest_lease INTEGER NOT NULL -- of any client, in milliseconds
) WITHOUT ROWID;
