-- Baton's tables for MySQL and MariaDB, format 1. The first client fills in the fixed rows.
-- A name is the namespace, a slash and the user's name, in UTF-8. Times are microseconds since 1970.

-- One row for each holder or waiter, and the marker, whose name is a lone slash.
CREATE TABLE IF NOT EXISTS baton_claim (
    id         VARCHAR(32) CHARACTER SET ascii COLLATE ascii_bin NOT NULL PRIMARY KEY,
    name       VARBINARY(600) NOT NULL,
    place      BIGINT NOT NULL,
    weight     INTEGER NOT NULL,
    capacity   INTEGER NOT NULL,
    label      VARCHAR(4000) CHARACTER SET ascii NOT NULL,
    granted    BOOLEAN NOT NULL,
    revoked    BOOLEAN NOT NULL,
    since      BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    news_for   VARCHAR(32) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
    INDEX baton_claim_queue (name, place),
    INDEX baton_claim_news (news_for)
) ENGINE = InnoDB;

-- 1,024 fixed rows. A transaction locks the bucket of each name that it changes.
CREATE TABLE IF NOT EXISTS baton_bucket (
    id         INTEGER NOT NULL PRIMARY KEY,
    last_place BIGINT NOT NULL
) ENGINE = InnoDB;

-- Latches, cooldowns and the last run of each job. The row named by a lone slash says how far back they are complete.
CREATE TABLE IF NOT EXISTS baton_cell (
    name       VARBINARY(600) NOT NULL PRIMARY KEY,
    content    MEDIUMTEXT CHARACTER SET ascii NOT NULL,
    written_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    INDEX baton_cell_expiry (expires_at)
) ENGINE = InnoDB;

-- Comes last, so that a client that finds it knows that the rest is there.
CREATE TABLE IF NOT EXISTS baton_format (
    version       INTEGER NOT NULL PRIMARY KEY,
    longest_lease INTEGER NOT NULL -- of any client, in milliseconds
) ENGINE = InnoDB;
