-- +goose Up
-- Times are Unix milliseconds. Each record and body begins with its checksum.
CREATE TABLE secrets (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;

CREATE TABLE lobbies (code TEXT PRIMARY KEY, expires_ms INTEGER NOT NULL, record BLOB NOT NULL) WITHOUT ROWID;
CREATE INDEX lobbies_by_expiry ON lobbies (expires_ms);

-- An index into the lobbies' records. A player is a hash, of no use as a token.
CREATE TABLE seats (code TEXT, player TEXT, since_ms INTEGER NOT NULL, PRIMARY KEY (code, player)) WITHOUT ROWID;
CREATE INDEX seats_by_player ON seats (player);

CREATE TABLE games (code TEXT, game INTEGER, expires_ms INTEGER NOT NULL, PRIMARY KEY (code, game)) WITHOUT ROWID;
CREATE INDEX games_by_expiry ON games (expires_ms);

-- A stretch of one game's events, from number `first` on. Stretches may overlap.
CREATE TABLE events (code TEXT, game INTEGER, first INTEGER, body BLOB NOT NULL, PRIMARY KEY (code, game, first)) WITHOUT ROWID;

-- The newest events: one row for a commit, whatever games it holds. They move to `events` in bulk.
CREATE TABLE tail (id INTEGER PRIMARY KEY, entries BLOB NOT NULL);

CREATE TABLE quotas (address TEXT PRIMARY KEY, full_ms INTEGER NOT NULL) WITHOUT ROWID;
