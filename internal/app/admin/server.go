// Package admin is both ends of `wizard admin`: HTTP over a Unix socket in DATA_DIR.
//
// The socket's file mode is the only access control: whoever can open it could read the database
// beside it. The requests are private to this package, and may change between releases.
package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/messages"
)

// Backup writes a consistent copy of the database into a new file.
type Backup func(ctx context.Context, path string) error

// draftsName is the folder in DATA_DIR that holds a backup while it is sent. /tmp may be tiny.
const draftsName = ".backup"

// Parts is what the commands reach besides the actors.
type Parts struct {
	Backup       Backup
	Repair       Repair
	DeleteResult DeleteResult
	Bans         *BanKeeper
	// Apply gives changed settings to all that use them and are no actor.
	Apply func(*config.Serve)
	// Warnings returns what a start with these settings would warn of.
	Warnings func(*config.Serve) []string
}

type server struct {
	Parts
	env     *actors.Env
	started time.Time
	// settings is env.Config with all that `set` has changed. Only one `set` at a time holds setting.
	settings atomic.Pointer[config.Serve]
	setting  sync.Mutex
	// backingUp has room for one, so that backups cannot fill the disk together.
	backingUp chan struct{}
}

// Serve answers on the socket in DATA_DIR until stop is called. The caller must hold that folder's
// lock from before Serve until after stop.
func Serve(env *actors.Env, parts Parts) (stop func(), err error) {
	dataDir := env.Config.DataDir
	listener, err := listen(dataDir)
	if err != nil {
		return nil, fmt.Errorf("DATA_DIR=%q cannot hold the admin socket: %w", dataDir, err)
	}
	_ = os.RemoveAll(filepath.Join(dataDir, draftsName)) // left by a server that was killed

	s := &server{env: env, started: time.Now(), Parts: parts, backingUp: make(chan struct{}, 1)}
	s.settings.Store(env.Config)
	web := &http.Server{Handler: s.routes(), ReadHeaderTimeout: 5 * time.Second, WriteTimeout: time.Hour, IdleTimeout: time.Minute}
	go func() { _ = web.Serve(listener) }()
	ctx, cancel := context.WithCancel(context.Background())
	var keeper sync.WaitGroup
	keeper.Go(func() { s.keepSocket(ctx, web) })
	return func() {
		cancel()
		keeper.Wait()
		_ = web.Close()
		_ = os.Remove(filepath.Join(dataDir, socketName))
	}, nil
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	// A handler returns an error only before it has written anything.
	route := func(pattern string, handle func(http.ResponseWriter, *http.Request) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); errors.As(err, new(*config.Error)) {
				http.Error(w, err.Error(), http.StatusBadRequest)
			} else if err != nil {
				http.Error(w, err.Error(), http.StatusConflict)
			}
		})
	}
	route("GET /status", s.status)
	route("GET /tree", s.tree)
	route("GET /sample", s.sample)
	route("GET /nodes", s.nodes)
	route("GET /bans", s.listBans)
	route("POST /bans", s.ban)
	route("DELETE /bans", s.unban)
	route("POST /announcements", s.announce)
	route("POST /settings", s.set)
	route("GET /tables", s.list)
	route("GET /tables/{code}", s.show)
	route("DELETE /tables/{code}", s.close)
	route("GET /tables/{code}/record", s.export)
	route("DELETE /results/{id}", s.deleteResult)
	route("PUT /drain", s.drain)
	route("DELETE /drain", s.drain)
	route("GET /backup", s.sendBackup)
	route("POST /repair", s.repairDatabase)
	return mux
}

func reply(w io.Writer, value any) error { return json.NewEncoder(w).Encode(value) }

// decode reads what the client's post has sent.
func decode[T any](r *http.Request) (request T, err error) {
	err = json.Unmarshal([]byte(r.FormValue("request")), &request)
	return request, err
}

func (s *server) status(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, s.readStatus())
}

func (s *server) tree(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, s.env.System.Tree())
}

// list sends one page, so that the server's memory does not grow with its database.
func (s *server) list(w http.ResponseWriter, r *http.Request) error {
	page, err := askActor[*messages.TablesListed](r.Context(), s.env.System.Root, s.env.Journal,
		&messages.ListTables{Id: rand.Uint64(), After: r.FormValue("after")})
	if err != nil {
		return err
	}
	return reply(w, describeTables(page.Tables, s.env.System.Tree()))
}

func (s *server) close(_ http.ResponseWriter, r *http.Request) error {
	code := r.PathValue("code")
	closed, err := askActor[*messages.LobbyClosed](r.Context(), s.env.System.Root, s.env.Directory, &messages.CloseLobby{Code: code})
	if err != nil {
		return err
	}
	if !closed.Found {
		return fmt.Errorf("no lobby has the code %s", code)
	}
	return nil
}

// export sends the finished rounds. If the journal is broken, the rounds before the fault are what a
// bug report needs, so they are sent with the fault in a header.
func (s *server) export(w http.ResponseWriter, r *http.Request) error {
	code := r.PathValue("code")
	game, err := askActor[*messages.GameLoaded](r.Context(), s.env.System.Root, s.env.Journal, &messages.ExportGame{Id: rand.Uint64(), Code: code})
	if err != nil {
		return err
	}
	if len(game.Events) == 0 && game.Damage == "" {
		return fmt.Errorf("no game is stored under the code %s", code)
	}
	var rounds bytes.Buffer
	if err := record.WriteNamed(&rounds, game.Events, record.ResultOf(game.Events).GetNames()); err != nil {
		w.Header().Set(damageHeader, strconv.Quote(err.Error()))
	} else if game.Damage != "" {
		w.Header().Set(damageHeader, strconv.Quote(game.Damage))
	}
	_, _ = rounds.WriteTo(w)
	return nil
}

const damageHeader = "Wizard-Damage"

func (s *server) drain(w http.ResponseWriter, r *http.Request) error {
	on := r.Method == http.MethodPut
	if _, err := askActor[*messages.ServerStatus](r.Context(), s.env.System.Root, s.env.Admission, &messages.Drain{On: on}); err != nil {
		return err
	}
	s.env.Log.Info().Bool("draining", on).Int64("active_games", s.env.Board.ActiveGames.Load()).Msg("an operator set draining")
	return s.status(w, r)
}

// sendBackup streams the copy, so that it can leave a container, and so that the server never
// writes to a path that it was told.
func (s *server) sendBackup(w http.ResponseWriter, r *http.Request) error {
	select {
	case s.backingUp <- struct{}{}:
		defer func() { <-s.backingUp }()
	default:
		return errors.New("another backup is under way")
	}
	drafts := filepath.Join(s.env.Config.DataDir, draftsName)
	if err := os.MkdirAll(drafts, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(drafts)

	draft := filepath.Join(drafts, "wizard.db")
	if err := s.Backup(r.Context(), draft); err != nil {
		return err
	}
	file, err := os.Open(draft)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// With the length, the client notices a copy that was cut short.
	w.Header().Set("Content-Length", strconv.FormatInt(info.Size(), 10))
	if _, err := io.Copy(w, file); err == nil {
		s.env.Log.Info().Int64("bytes", info.Size()).Msg("an operator took a backup")
	}
	return nil
}
