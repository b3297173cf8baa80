-- +goose Up
-- Times are Unix milliseconds. Each record and body begins with its checksum.
CREATE TABLE secrets (name text PRIMARY KEY, value bytea NOT NULL);

-- One sequence for all lobbies, so that a code that is used again never repeats an epoch.
CREATE SEQUENCE epochs;

CREATE TABLE lobbies (
    code       text COLLATE "C" PRIMARY KEY,
    -- The owner, for as long as it is in `members`.
    node       text,
    epoch      bigint NOT NULL,
    -- The number of the owner's write that stored the record.
    written    bigint NOT NULL DEFAULT 0,
    expires_ms bigint NOT NULL,
    -- Null before the first commit and after the lobby's deletion.
    record     bytea,
    -- Hashes, of no use as tokens.
    players    text[] NOT NULL DEFAULT '{}'
);
CREATE INDEX lobbies_by_expiry ON lobbies (expires_ms);
CREATE INDEX lobbies_by_player ON lobbies USING gin (players) WITH (fastupdate = off);

CREATE TABLE games (code text COLLATE "C", game bigint, expires_ms bigint NOT NULL, PRIMARY KEY (code, game));
CREATE INDEX games_by_expiry ON games (expires_ms);

-- A stretch of one game's events, from number `first` on. Stretches may overlap.
CREATE TABLE events (code text COLLATE "C", game bigint, first integer, body bytea NOT NULL, PRIMARY KEY (code, game, first));

CREATE TABLE quotas (address text PRIMARY KEY, full_ms bigint NOT NULL);

-- The nodes of the cluster. A node takes a new id each time it joins.
CREATE TABLE members (
    id        text PRIMARY KEY,
    cluster   text NOT NULL,
    address   text NOT NULL,
    seen      timestamptz NOT NULL,
    draining  boolean NOT NULL,
    accepting boolean NOT NULL,
    lobbies   integer NOT NULL,
    capacity  integer NOT NULL
);
