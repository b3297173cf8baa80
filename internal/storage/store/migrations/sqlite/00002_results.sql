-- +goose Up
-- `origin` is a short hash of the address that started the game. The repair knows a table by the types
-- of its columns, so their order matters.
CREATE TABLE results (finished_ms INTEGER NOT NULL, origin INTEGER NOT NULL, id TEXT PRIMARY KEY, record BLOB NOT NULL);
CREATE INDEX results_by_age ON results (finished_ms);
CREATE INDEX results_by_origin ON results (origin, finished_ms);

CREATE TABLE reviews (result TEXT, seat INTEGER, body BLOB NOT NULL, PRIMARY KEY (result, seat));
-- +goose StatementBegin
CREATE TRIGGER reviews_go_with_their_result AFTER DELETE ON results BEGIN
    DELETE FROM reviews WHERE result = old.id;
END;
-- +goose StatementEnd

-- `until_ms` is 0 for a ban without an end.
CREATE TABLE bans (network TEXT PRIMARY KEY, reason TEXT NOT NULL, since_ms INTEGER NOT NULL, until_ms INTEGER NOT NULL) WITHOUT ROWID;
