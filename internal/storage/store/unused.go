package store

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// warnOfUnusedFiles tells the operator of games in DATA_DIR that this server will not serve.
func warnOfUnusedFiles(ctx context.Context, options Options, secret []byte) {
	rescues, _ := fs.Glob(os.DirFS(options.Dir), rescuePattern) // the pattern is valid
	for _, name := range rescues {
		options.Log.Warn().Str("file", filepath.Join(options.Dir, name)).
			Msg(`an earlier server lost its database and saved this copy: bring it back with "wizard admin restore", or delete it`)
	}
	if options.URL == "" {
		return
	}
	path := filepath.Join(options.Dir, FileName)
	if lobbies := uncopiedLobbies(ctx, path, secret, options.clock()); lobbies > 0 {
		options.Log.Warn().Str("file", path).Int("lobbies", lobbies).
			Msg(`DATABASE_URL is set, so the games in this SQLite file are not served, and their players have no seats: ` +
				`to keep them, stop the server and run "wizard copy-database"`)
	}
}

// uncopiedLobbies is 0 for a file that is missing or cannot be read. Copy takes the key along, so a
// file with the same key has been copied.
func uncopiedLobbies(ctx context.Context, path string, secret []byte, clock *Clock) (lobbies int) {
	look, err := connect(path, "mode=ro&"+readerPragmas, 1)
	if err != nil {
		return 0
	}
	defer look.close()
	var stored []byte
	err = look.db.QueryRowContext(ctx, "SELECT value, (SELECT count(*) FROM lobbies WHERE expires_ms > ?) FROM secrets WHERE name = 'token'",
		clock.Cutoff().UnixMilli()).Scan(&stored, &lobbies)
	if err != nil || bytes.Equal(stored, secret) {
		return 0
	}
	return lobbies
}
