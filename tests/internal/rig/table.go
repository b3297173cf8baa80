package rig

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// Plan describes a game.
type Plan struct {
	// Humans has one dialer for each scripted player. The first is the host's.
	Humans []Dialer
	Bots   int
	// Agent is the bots' strength, or empty for the server's choice.
	Agent   string
	Options *messages.SetOptions
	// Think is how long a player waits before each move.
	Think time.Duration
	// Elsewhere, if set, is asked for a dialer whenever a player has lost its socket.
	Elsewhere func() Dialer
	// OnMessage, if set, sees each message that a player gets, from that player's goroutine.
	OnMessage func(player int, message proto.Message, c *Client)
}

// Table is a game played by scripted players. They set the table, play, wait when they are told to,
// and return to their seats when a socket is lost. They never send a move twice for one state, so
// a server that owes them a state stalls the game.
//
// The test fails if a state breaks the rules' invariants, if a move that anyone has seen is lost or
// changed, or if the game fails.
type Table struct {
	t    testing.TB
	plan Plan

	ctx     context.Context
	cancel  context.CancelFunc
	players []*player
	running sync.WaitGroup

	mu    sync.Mutex
	code  string
	seen  map[int32]string // what each seq looked like
	seq   int32
	moved time.Time
	final *messages.GameState
	ended int // players who have seen the end
}

// Play starts a game, and returns at once.
func Play(t testing.TB, plan Plan) *Table {
	table := &Table{t: t, plan: plan, seen: map[int32]string{}, seq: -1, moved: time.Now()}
	table.ctx, table.cancel = context.WithCancel(context.Background())
	for i, dialer := range plan.Humans {
		table.players = append(table.players, &player{table: table, number: i, dialer: dialer})
	}
	for _, p := range table.players {
		table.running.Go(p.run)
	}
	t.Cleanup(table.Abandon)
	return table
}

// Abandon drops the players' sockets for good. Their seats stay.
func (t *Table) Abandon() {
	t.cancel()
	t.running.Wait()
}

// Code is the lobby's code, and empty until it has one.
func (t *Table) Code() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.code
}

// Token is that player's token.
func (t *Table) Token(player int) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.players[player].token
}

// Seq is the highest that any player has seen, and -1 before the deal.
func (t *Table) Seq() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return int(t.seq)
}

// Finished reports whether every player has seen the end of the game.
func (t *Table) Finished() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ended == len(t.players)
}

// Drop cuts that player's socket. The player returns.
func (t *Table) Drop(player int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if c := t.players[player].client; c != nil {
		c.Drop()
	}
}

// AwaitSeq waits until the game has come that far, or has finished. 0 waits for the deal.
func (t *Table) AwaitSeq(seq int) {
	t.t.Helper()
	t.await(func() bool { return t.Seq() >= seq || t.Finished() })
}

// Wait returns the last state of the game. It fails the test if nothing moves for Patience.
func (t *Table) Wait() *messages.GameState {
	t.t.Helper()
	t.await(t.Finished)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.final
}

func (t *Table) await(done func() bool) {
	t.t.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		t.mu.Lock()
		stalled := min(time.Since(t.moved), time.Since(start)) > Patience
		t.mu.Unlock()
		if stalled || t.ctx.Err() != nil {
			t.t.Fatalf("table %q stopped at seq %d", t.Code(), t.Seq())
		}
	}
}

func (t *Table) fail(format string, args ...any) {
	t.t.Errorf("table %q: %s", t.Code(), fmt.Sprintf(format, args...))
	t.cancel()
}

// witness compares a state with all that the table has seen.
func (t *Table) witness(state *messages.GameState) error {
	looks := fmt.Sprint(state.Phase, state.Round, state.Dealer, state.GetTurn(), state.GetTurned(), state.GetTrump(), state.Trick, state.LastTrick)
	for _, seat := range state.Seats {
		looks += fmt.Sprint(seat.Tricks, seat.Score)
		if hidden := state.Phase == messages.Phase_PHASE_BIDDING && t.plan.Options.GetHiddenBids(); !hidden && !t.plan.Options.GetSecretBids() {
			looks += fmt.Sprint(" ", seat.GetBid())
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if before, known := t.seen[state.Seq]; known && before != looks {
		return fmt.Errorf("seq %d was %s, and is now %s", state.Seq, before, looks)
	}
	t.seen[state.Seq] = looks
	if state.Seq > t.seq {
		t.seq, t.moved = state.Seq, time.Now()
	}
	return checkInvariants(state)
}

func checkInvariants(state *messages.GameState) error {
	taken, held := int(state.VoidTricks), len(state.Hand)
	for _, seat := range state.Seats {
		taken += int(seat.Tricks)
		if len(seat.Hand) > 0 {
			held = len(state.Hand) + 1 // the seat's own card is on its forehead too
		}
	}
	for _, play := range state.Trick {
		if play.Seat == state.GetYou() {
			held++
		}
	}
	switch asked := len(state.LegalSuits)+len(state.LegalBids)+len(state.LegalCards) > 0; {
	case taken+held != int(state.Cards):
		return fmt.Errorf("%d tricks and %d cards do not add up in %v", taken, held, state)
	case len(state.Trick) >= len(state.Seats):
		return fmt.Errorf("a full trick is on the table in %v", state)
	case asked && (state.GetTurn() != state.GetYou() || state.Paused):
		return fmt.Errorf("asked out of turn in %v", state)
	}
	return nil
}
