// Package store keeps lobbies, games, results, bans and quotas in SQLite or PostgreSQL.
//
// A Write is atomic, synced before it returns, and harmless to repeat. Each lobby has an epoch, which
// every Claim raises, and a change under an older epoch is refused. Every record carries a checksum,
// so that damage costs the one game or lobby that it hit.
//
// A store says which kind of trouble it is in: see ErrRejected, ErrWentBack, ErrDetached and ErrDamaged.
// Any other error may pass by itself.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/messages"
)

// Store is safe for concurrent use, and reading never waits for writing.
type Store interface {
	// Write stores a batch, except for the lobbies whose codes it returns: those have a newer owner.
	// It clears each quota's SpentMs, so that a repeat spends nothing again.
	Write(ctx context.Context, batch Batch) (fenced []string, err error)
	// Claim reads a lobby and raises its epoch. Without create, a code that nobody uses leaves no trace.
	Claim(ctx context.Context, code string, create bool) (Claim, error)
	// Runs returns what is stored of a game, for Events to decode.
	Runs(ctx context.Context, code string, game uint64) ([]Run, error)
	// LatestGame returns the highest game that is kept under a code, or 0.
	LatestGame(ctx context.Context, code string) (uint64, error)
	// Seats returns a player's seats in lobbies that have not expired.
	Seats(ctx context.Context, player string) ([]Seat, error)
	// Tables returns up to limit lobbies whose codes come after the given one. Of a damaged lobby it
	// returns the code alone.
	Tables(ctx context.Context, after string, limit int) ([]*messages.StoredTable, error)
	// Quotas returns the quotas that are not full.
	Quotas(ctx context.Context) ([]*messages.Quota, error)
	// Sweep frees room: it deletes some of what had expired by the cutoff or is too much, and in
	// PostgreSQL folds some finished games. It reports whether more is left.
	Sweep(ctx context.Context, cutoff time.Time) (more bool, err error)

	Results() Results
	Bans() Bans

	// Secret is the key that signs tokens. It is made with the database and never changes.
	Secret() []byte
	// Backup writes a consistent copy to a new file, while the store is in use.
	Backup(ctx context.Context, path string) error
	// Local is nil if other processes may write to the store.
	Local() Local
	Close(ctx context.Context) error
}

// Local is what only a store with a single writing process can do.
type Local interface {
	// Owns reports, without waiting, whether a change under this epoch would be accepted.
	Owns(code string, epoch uint64) bool
	// Fold moves some events to where they stay, and reports whether more are due.
	Fold(ctx context.Context, now time.Time) (more bool, err error)
	// Check looks for trouble that no Write reports. It returns ErrWentBack once for each time that it
	// may have happened, and ErrDetached or ErrDamaged until the next Repair.
	Check(ctx context.Context) error
	// Repair puts all that can be read into a new file, and goes on with that one. Writes wait meanwhile.
	Repair(ctx context.Context) (Repaired, error)
}

// Batch is one transaction.
type Batch struct {
	// Changes holds each code once at most.
	Changes []*Change
	// Quotas holds each address once at most.
	Quotas []*messages.Quota
}

// Change is all that a batch stores for one lobby.
type Change struct {
	Code  string
	Epoch uint64
	// Owned says that Local.Owns has agreed already, so that no later Claim may refuse the change.
	Owned bool
	// Lobby replaces the lobby's row, and Delete removes it. At most one of them is set.
	Lobby  *messages.LobbyRecord
	Delete bool
	// Release leaves the lobby without an owner.
	Release bool
	// Restore says that the change is all that its owner knows, for a store that has gone back. Its
	// epoch then replaces an older one, and a row that is missing is made again.
	Restore bool
	// Keep says until when games stay, in Unix milliseconds.
	Keep map[uint64]int64
	Runs []Run
	// Results are of games that have finished. One that is stored already stays as it is.
	Results []Result
}

// Claim is a lobby as its new owner finds it.
type Claim struct {
	// Lobby is nil if there is none, or it has expired or is damaged.
	Lobby *messages.LobbyRecord
	Epoch uint64
	// Previous is the epoch that was stored before. It is 0 where no other process can have had the lobby.
	Previous uint64
	// Damage says why the row cannot be read, if it cannot.
	Damage string
	// Fenced says that another living node owns the lobby.
	Fenced bool
}

// Seat says where a player sits, and since when.
type Seat struct {
	Code    string
	SinceMs int64
}

// The errors that callers tell apart.
var (
	ErrDamaged = errors.New("the record is damaged")
	ErrInUse   = errors.New("in use by another server")
	ErrNewer   = errors.New("written by a newer version of Wizard")
	// ErrRejected says that something in the batch cannot be stored, however often it is tried. The rest can.
	ErrRejected = errors.New("the database rejects a change")
	// ErrWentBack says that writes which had succeeded are gone. The Write that returns it has stored nothing.
	ErrWentBack = errors.New("the database has lost commits that it had confirmed")
	// ErrDetached says that writes go to a file which the next start would not find.
	ErrDetached = errors.New("the database file has been deleted, moved or replaced")
)

// A game whose lobby never names it is kept this long.
const orphanTTL = time.Hour

// sweepStep bounds the rows of one kind that one Sweep deletes, since commits may wait behind it.
const sweepStep = 64

// Options say which store to open.
type Options struct {
	// Dir is DATA_DIR. It is created if need be, and locked until Close.
	Dir string
	// URL names a PostgreSQL database to use in place of SQLite.
	URL string
	// Cluster names the cluster that shares that database. The store is then a Membership too.
	Cluster string
	Log     zerolog.Logger
	// Clock says what has expired. It may be nil.
	Clock *Clock
	// ResultTTL and MaxResults bound the results that are kept. Zero is no bound.
	ResultTTL  time.Duration
	MaxResults int
}

func (o Options) clock() *Clock { return cmp.Or(o.Clock, &Clock{}) }

// Open opens a store and brings its schema up to date. It refuses one that is in use or is from a
// newer version, and leaves that as it was.
func Open(ctx context.Context, options Options) (Store, error) {
	lock, err := lockDir(options.Dir)
	if err != nil {
		return nil, err
	}
	var s Store
	if options.URL == "" {
		s, err = openSQLite(ctx, options, lock)
	} else {
		s, err = openPostgres(ctx, options, lock)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	warnOfUnusedFiles(ctx, options, s.Secret())
	return s, nil
}

// lockDir takes a lock that the operating system gives back however the process ends.
func lockDir(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("DATA_DIR %s cannot be created: %w", dir, err)
	}
	lock := flock.New(filepath.Join(dir, "wizard.lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("DATA_DIR %s cannot be written to: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("DATA_DIR %s is %w: stop that one, or give this one its own DATA_DIR", dir, ErrInUse)
	}
	return lock, nil
}

func newSecret() []byte {
	secret := make([]byte, 32)
	_, _ = rand.Read(secret) // never fails
	return secret
}
