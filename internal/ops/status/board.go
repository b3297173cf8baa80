// Package status holds the figures behind /health and the gauges.
//
// Each figure has one writer and is read without asking an actor, so that the server can say how it
// is doing even when an actor is stuck.
package status

import (
	"math"
	"sync/atomic"

	"github.com/wizard/wizard/messages"
)

// Board is safe for concurrent use, and its zero value is ready.
type Board struct {
	// Written by the load monitor. Lag is in seconds; the others are shares of 1.
	Lag, CPU, Throttled, Memory Float
	// AdmissionStuck says that the server is overloaded, and that admission, which would say so, does not answer.
	AdmissionStuck atomic.Bool

	// Written by admission.
	Load           atomic.Int32 // a messages.Load
	AdmissionReady atomic.Bool  // it has counted the games and read the quotas, once
	AcceptingGames atomic.Bool
	Draining       atomic.Bool
	Admission      Word // the breaker's state
	Lobbies        atomic.Int64
	ActiveGames    atomic.Int64
	Sessions       atomic.Int64

	// Written by the journal.
	StorageDegraded  atomic.Bool // so much that new games are refused; StorageOK also knows of lesser faults
	StorageUnsafe    atomic.Bool // what players are shown may not be kept
	StorageSetAside  atomic.Int64
	StorageRollbacks atomic.Int64
	storageProblem   atomic.Pointer[string]

	// Written by the cluster.
	Cluster       atomic.Pointer[Cluster] // nil on a single server
	RoomElsewhere atomic.Bool             // another node would admit a new game

	// Written by the backups' schedule.
	Backups atomic.Pointer[Backups] // nil without BACKUP_DIR

	// Written by the gateway.
	Connections atomic.Int64

	// Written by the AI bridge.
	AIAvailable   atomic.Bool
	AIConnections atomic.Int64
	AIPending     atomic.Int64
	AIPaused      atomic.Bool
	AIBreaker     Word
}

// Level is the load level. It does not say that all is well while the actor that would say otherwise is stuck.
func (b *Board) Level() messages.Load {
	if b.AdmissionStuck.Load() {
		return messages.Load_LOAD_OVERLOADED
	}
	return messages.Load(b.Load.Load())
}

// Accepting reports whether a new game would be admitted.
func (b *Board) Accepting() bool { return b.AcceptingGames.Load() && !b.AdmissionStuck.Load() }

// Float is an atomic float64.
type Float struct{ bits atomic.Uint64 }

// Load returns the value.
func (f *Float) Load() float64 { return math.Float64frombits(f.bits.Load()) }

// Store sets the value.
func (f *Float) Store(v float64) { f.bits.Store(math.Float64bits(v)) }

// Word is the name of a breaker's state, stored atomically. It is "serving" until it is set.
type Word struct{ text atomic.Pointer[string] }

// Load returns the name.
func (w *Word) Load() string {
	if text := w.text.Load(); text != nil {
		return *text
	}
	return "serving"
}

// Store sets the name.
func (w *Word) Store(text string) { w.text.Store(&text) }
