package gateway

import (
	"bytes"
	"slices"
	"time"

	"github.com/wizard/wizard/messages"
)

const (
	// A reader is behind once it has had a backlog for this long, or has one of this size. A shorter
	// backlog means nothing: on Windows, every frame passes through one.
	behindAfter = 250 * time.Millisecond
	behindBytes = 32 << 10
	// maxChatterBytes is half a second of a 128 kbit/s line.
	maxChatterBytes = 8 << 10
	// batchBytes is small, since what a write has taken can no longer be replaced.
	batchBytes = 2 << 10
	// frameOverhead is the memory that a queued frame takes besides its bytes.
	frameOverhead = 64
)

// backlog holds the frames that wait for one client. It is not safe for concurrent use.
//
// A reader that is behind gets fewer of them. A newer state takes the place in the queue of the one that
// it outdates, so every answer still follows a state at least as new as the one that its request caused.
// The oldest chat and notices are dropped. All else arrives, in order.
type backlog struct {
	since    time.Time
	frames   []queuedFrame
	queued   int // the size of frames
	inFlight int // bytes that are being written
	budgeted int // what the server's budget has been told
	drained  chan struct{}
}

type queuedFrame struct {
	bytes []byte
	kind  frameKind
	// Only for a lobbyState.
	stage messages.Stage
	code  string
}

func (f queuedFrame) size() int { return len(f.bytes) + frameOverhead }

type frameKind uint8

const (
	essential  frameKind = iota // answers, control frames, and all that is not named below
	boundary                    // essential, and no state may move to before it
	scoreboard                  // essential, and no game state may move to before it
	lobbyState
	gameState
	serverStatus
	chat
	notice
)

func describe(m *messages.ServerMessage) queuedFrame {
	switch kind := m.Kind.(type) {
	case *messages.ServerMessage_Welcome, *messages.ServerMessage_Left:
		return queuedFrame{kind: boundary}
	case *messages.ServerMessage_Scoreboard:
		return queuedFrame{kind: scoreboard}
	case *messages.ServerMessage_LobbyState:
		return queuedFrame{kind: lobbyState, stage: kind.LobbyState.GetStage(), code: kind.LobbyState.GetCode()}
	case *messages.ServerMessage_GameState:
		return queuedFrame{kind: gameState}
	case *messages.ServerMessage_ServerStatus:
		return queuedFrame{kind: serverStatus}
	case *messages.ServerMessage_ChatMessage:
		return queuedFrame{kind: chat}
	case *messages.ServerMessage_Notice:
		if kind.Notice.GetKind() != messages.NoticeKind_NOTICE_KIND_ANNOUNCEMENT {
			return queuedFrame{kind: notice}
		}
	}
	return queuedFrame{kind: essential}
}

func newBacklog(now time.Time) *backlog { return &backlog{since: now, drained: make(chan struct{})} }

func (b *backlog) size() int { return b.queued + b.inFlight }

// add queues a copy of frames, of which the first bytes may be written already.
func (b *backlog) add(frames []byte, encoded []*messages.ServerMessage, written int, now time.Time) {
	for i := 0; len(frames) > 0; i++ {
		f, length := queuedFrame{kind: essential}, len(frames)
		if i < len(encoded) {
			length = frameLength(frames)
			if written == 0 { // a frame that is begun must be finished
				f = describe(encoded[i])
			}
		}
		if written < length {
			f.bytes = bytes.Clone(frames[written:length])
			b.frames, b.queued = append(b.frames, f), b.queued+f.size()
		}
		frames, written = frames[length:], max(written-length, 0)
	}
	b.thinIfBehind(now)
}

// take returns the bytes for the next write, or nil. The write before it must have ended.
func (b *backlog) take(now time.Time) (batch []byte) {
	b.thinIfBehind(now)
	taken := 0
	for _, f := range b.frames {
		if batch == nil {
			batch = f.bytes
		} else if len(batch)+len(f.bytes) <= batchBytes {
			batch = append(batch, f.bytes...)
		} else {
			break
		}
		taken, b.queued = taken+1, b.queued-f.size()
	}
	b.frames, b.inFlight = slices.Delete(b.frames, 0, taken), len(batch)
	return batch
}

func (b *backlog) clear() { b.frames, b.queued, b.inFlight = nil, 0, 0 }

func (b *backlog) thinIfBehind(now time.Time) {
	if now.Sub(b.since) >= behindAfter || b.queued >= behindBytes {
		b.keepNewestStates()
		b.dropChatter(maxChatterBytes)
	}
}

// keepNewestStates moves each state into the place of the one before it, unless the two belong to
// different tables, stages or rounds. A client needs those changes in their order.
func (b *backlog) keepNewestStates() {
	var lobby, game, status *queuedFrame // the latest of each that may be replaced
	for i := range b.frames {
		switch f := &b.frames[i]; f.kind {
		case boundary:
			lobby, game, status = nil, nil, nil
		case scoreboard:
			game = nil
		case lobbyState:
			if lobby == nil || lobby.code != f.code || lobby.stage != f.stage {
				lobby, game = nil, nil
			}
			lobby = b.replace(lobby, f)
		case gameState:
			game = b.replace(game, f)
		case serverStatus:
			status = b.replace(status, f)
		}
	}
	b.removeEmptied()
}

// replace moves newer into the place of older, if there is one, and returns where it is now.
func (b *backlog) replace(older, newer *queuedFrame) *queuedFrame {
	if older == nil {
		return newer
	}
	b.queued -= older.size()
	older.bytes, newer.bytes = newer.bytes, nil
	return older
}

// dropChatter drops the oldest chat, and then the oldest notices, until both together fit in keepBytes.
func (b *backlog) dropChatter(keepBytes int) {
	excess := -keepBytes
	for _, f := range b.frames {
		if f.kind == chat || f.kind == notice {
			excess += f.size()
		}
	}
	for _, kind := range [...]frameKind{chat, notice} {
		for i := 0; i < len(b.frames) && excess > 0; i++ {
			if f := &b.frames[i]; f.kind == kind {
				excess, b.queued = excess-f.size(), b.queued-f.size()
				f.bytes = nil
			}
		}
	}
	b.removeEmptied()
}

func (b *backlog) removeEmptied() {
	b.frames = slices.DeleteFunc(b.frames, func(f queuedFrame) bool { return f.bytes == nil })
}
