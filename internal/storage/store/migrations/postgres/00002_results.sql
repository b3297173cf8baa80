-- +goose Up
-- It only adds, so that nodes which know schema 1 go on running beside it.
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

-- A node of the first release would play a variant by the classic rules, so none is allowed while one is a
-- member. Such a node leaves this column to its default, also when it joins again, as it does to drain.
-- Once the last of them has gone the default is null, so that none can come back to find a variant.
CREATE FUNCTION first_release_remains() RETURNS boolean STABLE LANGUAGE plpgsql AS
    'BEGIN RETURN (SELECT true FROM members WHERE first_release LIMIT 1); END';
ALTER TABLE members ADD COLUMN first_release boolean NOT NULL DEFAULT true;
ALTER TABLE members ALTER COLUMN first_release SET DEFAULT first_release_remains();

-- Finished games, in one row each. Left in `events` itself, each would keep a page of the index in use
-- that its moves had filled. Whoever reads or deletes `events` reaches these rows too, with schema 1 as well.
CREATE TABLE folded (PRIMARY KEY (code, game)) INHERITS (events);
