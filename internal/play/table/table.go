// Package table holds what one table is and does apart from the cards: its seats, host and options,
// who is connected, and when its game runs, is parked or expires.
//
// A Table has no actor, clock, disk or network. Each method takes the time, and returns a Result that
// says what to tell whom. A command that changes the stored record returns the next record in a Change,
// and tells nobody yet: the caller stores it and then calls Stored. Between the two, only commands for
// which IsImmediate holds may be applied.
package table

import (
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/messages"
)

// Settings are the server's, and the same for all its tables.
type Settings struct {
	// SessionTTL and GameTTL are how long an absent player keeps a seat: without a running game, and with one.
	SessionTTL, GameTTL time.Duration
	// HostAfter is how long the host may be away before the role moves on.
	HostAfter time.Duration
	// Agent plays the bots for which the host has chosen none, and stands in.
	Agent string
	// OpenTables lets a host list the table.
	OpenTables bool
	// ResultID, if set, says which id the result of a lobby's game will have.
	ResultID func(code string, game uint64) string
	// AllUpgraded, if set, says whether every node to which a table could move can play the variants.
	AllUpgraded func() bool
	// WallClock, if set, turns a time into the wall time of that moment. Tests make it step.
	WallClock func(now time.Time) time.Time
}

// Table is not safe for concurrent use.
type Table struct {
	settings *Settings
	code     string

	// What is stored. record is nil if there is no such table, or its row is damaged.
	record  *messages.LobbyRecord
	damaged bool

	people []*person
	claims []*claim
	chat   []*messages.ChatMessage
	// With these, strangers who come and go cannot flood the players with states.
	knocks, watcherNews limit.Bucket
	claimsMade          *limit.Keyed // by address; nil until the first claim
	// watcherNewsAt is when a change among the watchers, which was held back, is announced.
	watcherNewsAt time.Time

	game game
	// unusedSince and desertedSince say since when no player has had a use for the game's actor, and
	// since when nobody at all has been connected.
	unusedSince, desertedSince time.Time

	// result collects what the current call will return.
	result Result
}

// New returns a table that does not exist, until it is Loaded or created.
func New(code string, settings *Settings, now time.Time) *Table {
	return &Table{settings: settings, code: code, desertedSince: now,
		knocks: limit.NewBucket(1, 20), watcherNews: limit.NewBucket(0.5, 10)}
}

// Conn names a connection's actor. The zero value is none.
type Conn struct{ Node, ID string }

// Asker is a connection that waits for the answer to its Request or Enter. The zero value is nobody.
type Asker struct {
	Conn Conn
	ID   uint64
}

// Result is what follows from a call.
type Result struct {
	// Tell is sent in this order.
	Tell []Message
	// Events are for the log and the metrics.
	Events []Event
	// Next is what the caller has to do besides.
	Next Step
	// Change is set if Next is Store.
	Change *Change
}

// Message is something to tell a connection.
type Message struct {
	To   Conn
	Body proto.Message
}

// Step is work that a Table cannot do itself.
type Step uint8

const (
	// Nothing more is to be done.
	Nothing Step = iota
	// Store the Change, and call Storing before and Stored afterwards.
	Store
	// PassToGame hands the request to the game's actor, which answers it.
	PassToGame
	// ReadRecord reads the last game's events, and calls RecordRead.
	ReadRecord
	// Unload takes the table out of memory.
	Unload
)

// Event is a turn in the life of a game. It is also the label under which it is counted.
type Event string

// All events.
const (
	Started  Event = "started"
	Finished Event = "finished"
	Failed   Event = "failed"
	Parked   Event = "parked"
	Woken    Event = "woken"
)

// Exists reports whether there is such a table.
func (t *Table) Exists() bool { return t.record != nil }

// Loaded takes the record as the store has it. After a restart of the lobby's actor the table still
// knows who is connected, and tells them all.
func (t *Table) Loaded(record *messages.LobbyRecord, damaged bool, now time.Time) Result {
	if record != nil {
		identifySeats(record)
	}
	t.damaged = damaged
	t.adopt(record, now)
	if players, _ := t.connected(); players > 0 {
		t.wake(now)
	}
	t.announce(nil)
	t.askToRepeat()
	return t.done(now)
}

// done brings the deadlines that depend on who is connected up to date, and hands out the result.
func (t *Table) done(now time.Time) Result {
	players, watchers := t.connected()
	t.desertedSince = since(t.desertedSince, players+watchers == 0, now)
	inUse := players > 0 && (t.game.activity == playing || !t.running())
	t.unusedSince = since(t.unusedSince, t.game.activity != asleep && !inUse, now)

	result := t.result
	t.result = Result{}
	return result
}

// since keeps the time at which a condition began, and is zero while it does not hold.
func since(began time.Time, holds bool, now time.Time) time.Time {
	switch {
	case !holds:
		return time.Time{}
	case began.IsZero():
		return now
	}
	return began
}

func (t *Table) running() bool { return isRunning(t.record) }

func isRunning(record *messages.LobbyRecord) bool {
	return record.GetStage() == messages.Stage_STAGE_RUNNING
}

// hasGame reports whether a game is on the table, running or finished.
func (t *Table) hasGame() bool {
	return t.record != nil && t.record.Stage != messages.Stage_STAGE_GATHERING
}
