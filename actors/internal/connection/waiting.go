package connection

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/messages"
)

const (
	// patience is how long an answer may take before the connection asks again.
	patience = 2 * time.Second
	// giveUpAfter is how long it goes on without any sign of life. Then the client is told "busy", and comes back.
	giveUpAfter = time.Minute
)

// waiting is what the connection has asked. Each message is the latest copy that was sent, or nil.
type waiting struct {
	find    *messages.FindSeat
	enter   *messages.Enter
	request *messages.Request
	// to is where the last of them went.
	to *actor.PID
	// lastProgress is when the phase began or last had a sign of life, and retryAt when the next copy is due.
	lastProgress, retryAt time.Time
	// restarts counts the table's restarts while the request has been under way.
	restarts int
	// withdrawal is the leave_lobby that has taken a claim back.
	withdrawal *messages.ClientMessage
}

// wait begins a phase. A request that is under way stays so.
func (c *connection) wait(next phase) {
	c.phase, c.waiting.lastProgress, c.waiting.enter = next, time.Now(), nil
}

func (c *connection) send(ctx actor.Context, to *actor.PID, message proto.Message) {
	c.waiting.to, c.waiting.retryAt = to, time.Now().Add(patience)
	ctx.Request(to, message)
}

// nextCopy gives a message's next copy its id, and its first the key that all share.
func nextCopy(key, id *uint64) {
	if *id = ask.NewID(); *key == 0 {
		*key = *id
	}
}

// chaseAnswer asks again if an answer is late.
func (c *connection) chaseAnswer(ctx actor.Context, now time.Time) {
	if !deadline.Due(c.waiting.retryAt, now) {
		return
	}
	if silence := now.Sub(c.waiting.lastProgress); silence >= giveUpAfter || c.hungUp && silence >= patience {
		c.end(ctx, socket.Unanswered)
		return
	}
	c.answerPings()
	switch {
	case c.phase == findingSeat:
		c.findSeat(ctx)
	case c.phase != requesting:
		c.sendEnter(ctx)
	case c.table.code == "" || c.current.GetListTables() != nil:
		c.repeatRequest(ctx)
	default:
		// The lobby may live on another node by now. Entering again finds it.
		c.returnToTable(ctx)
	}
}

// answerCameLate notes an answer to an earlier copy. The table is slow and not gone, so the latest copy
// gets more time. Otherwise no answer that takes longer than the patience would ever count.
func (c *connection) answerCameLate() {
	c.waiting.retryAt = time.Now().Add(2 * patience)
}

// isEarlierCopy reports whether id belongs to the message of that key, and is not its latest.
func isEarlierCopy(id, key, latest uint64) bool { return key != 0 && key <= id && id < latest }

// answerPings lets pings overtake a request that is stuck, or the client would take its socket for dead.
func (c *connection) answerPings() {
	for i := 0; i < len(c.inbox); {
		if m, _ := c.inbox[i].(*messages.ClientMessage); m.GetPing() == nil {
			i++
		} else {
			c.takeFromInbox(i)
			c.answer(m, nil, pong)
		}
	}
}
