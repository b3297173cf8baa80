package backup

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/messages"
)

const day = 24 * time.Hour

// host is a folder and a database, which outlast servers. Virtual time begins on 1 January 2000.
type host struct {
	t        *testing.T
	dir      string
	board    status.Board
	diskFull atomic.Bool
	errors   atomic.Int32
}

func (h *host) CopySlowly(_ context.Context, file *os.File) error {
	_, err := file.WriteString("half")
	if h.diskFull.Load() {
		return errors.New("the disk is full")
	}
	return err
}

func (h *host) Run(_ *zerolog.Event, level zerolog.Level, _ string) {
	if level == zerolog.ErrorLevel {
		h.errors.Add(1)
	}
}

// serve runs a server for that long.
func (h *host) serve(length time.Duration) {
	ctx, stop := context.WithTimeout(context.Background(), length)
	defer stop()
	schedule := Schedule{Backups: config.Backups{BackupDir: h.dir, BackupEvery: day, BackupKeep: 2},
		Database: h, Board: &h.board, Log: zerolog.New(io.Discard).Hook(h)}
	schedule.Run(ctx)
}

func (h *host) wantFiles(want string) {
	h.t.Helper()
	entries, _ := os.ReadDir(h.dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		h.t.Errorf("got %s, want %s", got, want)
	}
}

func (h *host) create(name string) {
	if err := os.WriteFile(filepath.Join(h.dir, name), nil, 0o600); err != nil {
		h.t.Fatal(err)
	}
}

func onHost(t *testing.T, test func(h *host)) {
	synctest.Test(t, func(t *testing.T) { test(&host{t: t, dir: t.TempDir()}) })
}

func TestRestartsKeepTheScheduleAndOnlyOwnFilesGo(t *testing.T) {
	onHost(t, func(h *host) {
		h.create("wizard-by-hand.db")
		h.create(draftName)
		for range 5 {
			h.serve(11 * time.Hour)
		}
		h.wantFiles("wizard-20000102T000000Z.db wizard-20000103T000000Z.db wizard-by-hand.db")
		time.Sleep(2 * day)
		h.serve(time.Second)
		h.wantFiles("wizard-20000103T000000Z.db wizard-20000105T070000Z.db wizard-by-hand.db")
	})
}

func TestAFailureCostsNoOldBackupAndOneLine(t *testing.T) {
	onHost(t, func(h *host) {
		h.serve(day + time.Hour)
		h.diskFull.Store(true)
		time.AfterFunc(3*day+time.Minute, func() {
			h.wantFiles("wizard-20000101T000000Z.db wizard-20000102T000000Z.db")
			if state := h.board.Backups.Load(); !strings.Contains(state.Problem, "the disk is full") || state.Last.Day() != 2 {
				t.Errorf("got %+v", state)
			}
			h.diskFull.Store(false)
		})
		h.serve(3*day + time.Hour)
		h.wantFiles("wizard-20000102T000000Z.db wizard-20000105T010500Z.db")
		if h.errors.Load() != 1 || h.board.Backups.Load().Problem != "" {
			t.Errorf("%d lines, and %+v", h.errors.Load(), h.board.Backups.Load())
		}
	})
}

func TestBackupsFromAWrongClockStopNoOthers(t *testing.T) {
	onHost(t, func(h *host) {
		h.create("wizard-20380101T000000Z.db")
		h.create("wizard-20380102T000000Z.db")
		h.serve(2*day + time.Hour)
		h.wantFiles("wizard-20000102T000000Z.db wizard-20000103T000000Z.db wizard-20380101T000000Z.db wizard-20380102T000000Z.db")
	})
}

func TestABackupWaitsOutAnOverload(t *testing.T) {
	onHost(t, func(h *host) {
		h.board.Load.Store(int32(messages.Load_LOAD_OVERLOADED))
		time.AfterFunc(90*time.Second-time.Millisecond, func() { h.board.Load.Store(int32(messages.Load_LOAD_BUSY)) })
		h.serve(time.Hour)
		h.wantFiles("wizard-20000101T000130Z.db")
	})
}
