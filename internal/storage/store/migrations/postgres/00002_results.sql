-- +goose Up
-- Only new tables, so that nodes which know schema 1 go on running beside it.
CREATE TABLE results (
    finished_ms bigint NOT NULL,
    -- A short hash of the address that started the game.
    origin      integer NOT NULL,
    id          text COLLATE "C" PRIMARY KEY,
    record      bytea NOT NULL
);
CREATE INDEX results_by_age ON results (finished_ms);
CREATE INDEX results_by_origin ON results (origin, finished_ms);

CREATE TABLE reviews (
    result text COLLATE "C" REFERENCES results ON DELETE CASCADE,
    seat   integer,
    body   bytea NOT NULL,
    PRIMARY KEY (result, seat)
);

-- `until_ms` is 0 for a ban without an end.
CREATE TABLE bans (network text PRIMARY KEY, reason text NOT NULL, since_ms bigint NOT NULL, until_ms bigint NOT NULL);

-- Finished games that still have a row in `events` for each move.
CREATE TABLE unfolded (code text COLLATE "C", game bigint, PRIMARY KEY (code, game));
