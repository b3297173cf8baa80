package actors

import (
	"crypto/sha256"
	"crypto/subtle"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/play/clean"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/messages"
)

// place is the table at which a client sits or watches. Only the code lasts: the actors behind it
// come and go, on this node or another.
type place struct {
	code   string
	seated bool
	// asked says that the latest state calls for the client's move.
	asked       bool
	lobby, game *actor.PID
	// node is where the lobby was last. What comes from another is from an old copy.
	node string
}

func (p place) hears(code string, sender *actor.PID) bool {
	return code == p.code && (p.node == "" || sender.GetAddress() == p.node)
}

func (c *connection) create(ctx actor.Context, create *messages.CreateLobby) {
	if c.table.seated {
		c.returnToTable(ctx)
		return
	}
	if why := c.checkPassword(create.GetPassword()); why != nil {
		c.refuse(why)
		return
	}
	c.enter(ctx, &messages.Enter{Code: clean.NewCode(), Purpose: &messages.Enter_Create{Create: &messages.CreateLobby{Name: create.Name}}})
}

func (c *connection) checkPassword(given string) *messages.Error {
	wanted := c.env.Config.CreatePassword
	if wanted == "" {
		return nil
	}
	if why := c.checkGuesses(); why != nil {
		return why
	}
	// Hashes have one length, so the time taken does not give the password's away.
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(wanted))
	if subtle.ConstantTimeCompare(a[:], b[:]) == 1 {
		return nil
	}
	c.env.Metrics.Refused("wrong_password")
	if given == "" {
		return refusal(messages.ErrorCode_ERROR_CODE_WRONG_PASSWORD, "This server needs a password to create a lobby.")
	}
	c.env.guesses.wrong(c.socket.Address())
	return refusal(messages.ErrorCode_ERROR_CODE_WRONG_PASSWORD, "That is not the password.")
}

func (c *connection) checkGuesses() *messages.Error {
	why := c.env.guesses.check(c.socket.Address())
	if why != nil {
		c.env.Metrics.Refused("wrong_guesses")
	}
	return why
}

// visit joins or watches a table by a code that the client has typed.
func (c *connection) visit(ctx actor.Context, enter *messages.Enter) {
	switch {
	case c.table.seated && enter.Code == c.table.code:
		c.returnToTable(ctx)
	case c.table.seated:
		c.refuse(notAllowed("You have a seat at another table. Leave it first."))
	default:
		if why := c.checkGuesses(); why != nil {
			c.refuse(why)
			return
		}
		c.enter(ctx, enter)
	}
}

func (c *connection) returnToTable(ctx actor.Context) {
	enter := c.wayBack()
	c.sign(enter)
	c.entering = ask(ctx, c.doorBack(), enter.Id, enter, tablePatience)
}

// doorBack is the directory, unless that needs a database which is away. The lobby can still say that it waits.
func (c *connection) doorBack() *actor.PID {
	if c.table.lobby != nil && c.env.Config.ClusterName != "" && c.env.Board.StorageDegraded.Load() {
		return c.table.lobby
	}
	return c.env.Directory
}

func (c *connection) wayBack() *messages.Enter {
	enter := &messages.Enter{Code: c.table.code}
	if !c.table.seated {
		enter.Purpose = &messages.Enter_Watch{Watch: &messages.WatchLobby{Code: c.table.code}}
	}
	return enter
}

func (c *connection) enter(ctx actor.Context, enter *messages.Enter) {
	c.sign(enter)
	c.entering = ask(ctx, c.env.Directory, enter.Id, enter, tablePatience)
}

func (c *connection) sign(enter *messages.Enter) {
	enter.Id, enter.Player, enter.Address, enter.ConnectedNs = newID(), c.player, c.socket.Address(), c.welcomed.UnixNano()
}

// entry is the Enter that waits for its answer, or nil.
func (c *connection) entry() *messages.Enter {
	enter, _ := c.entering.message.(*messages.Enter)
	return enter
}

// returning reports whether the open Enter only leads back to where the client was.
func (c *connection) returning() bool {
	enter := c.entry()
	return enter != nil && enter.Code == c.table.code && enter.GetJoin() == nil
}

// askTable passes a message on to the game or the lobby. Moves go past the lobby once the game is known.
func (c *connection) askTable(ctx actor.Context, m *messages.ClientMessage) {
	switch {
	case c.table.code == "" && m.GetLeaveLobby() != nil:
		c.tellLeft(messages.LeftReason_LEFT_REASON_ASKED)
	case c.table.code == "", !c.table.seated && m.GetLeaveLobby() == nil && m.GetGetRecord() == nil:
		c.refuse(notSeated())
	default:
		to := c.table.lobby
		if c.table.game != nil && forGame(m) {
			to = c.table.game
		}
		id := newID()
		c.request = ask(ctx, to, id, &messages.Request{Id: id, Player: c.player, Message: m}, tablePatience)
	}
}

func (c *connection) attached(ctx actor.Context, msg *messages.Attached) {
	if !c.entering.answeredBy(msg.Answers) && !c.table.hears(msg.Code, ctx.Sender()) {
		if msg.Code != c.table.code {
			// A repeated Enter has succeeded after the client was told that it had failed.
			c.slipAway(ctx, ctx.Sender())
		}
		return
	}
	if msg.Code != c.table.code {
		c.slipAway(ctx, c.table.lobby)
	}
	if !samePID(ctx.Sender(), c.table.lobby) {
		c.forgetTable(ctx)
		ctx.Watch(ctx.Sender())
	}
	c.table.code, c.table.seated, c.table.lobby, c.table.node = msg.Code, msg.Seated, ctx.Sender(), ctx.Sender().Address
	if slices.ContainsFunc(msg.Messages, announcesGame) {
		c.gameDue = time.Now().Add(tablePatience)
	}
	c.socket.Send(msg.Messages...)
}

func announcesGame(m *messages.ServerMessage) bool {
	stage := m.GetLobbyState().GetStage()
	return stage == messages.Stage_STAGE_RUNNING || stage == messages.Stage_STAGE_FINISHED
}

// endsWaitForGame is true of the game's state, and of what says that none will come.
func endsWaitForGame(m *messages.ServerMessage) bool {
	return m.GetGameState() != nil || m.GetError() != nil || m.GetLobbyState().GetStage() == messages.Stage_STAGE_GATHERING
}

// slipAway leaves a table without the client hearing of it.
func (c *connection) slipAway(ctx actor.Context, lobby *actor.PID) {
	if lobby != nil {
		leave := &messages.ClientMessage{Kind: &messages.ClientMessage_LeaveLobby{LeaveLobby: &messages.LeaveLobby{}}}
		ctx.Request(lobby, &messages.Request{Player: c.player, Message: leave})
	}
}

func (c *connection) deliver(ctx actor.Context, msg *messages.Deliver) {
	if c.entering.open() && msg.Answers == c.entering.id {
		c.turnedAway(ctx, msg)
		return
	}
	if !c.table.hears(msg.Code, ctx.Sender()) {
		return
	}
	if msg.FromGame && !samePID(ctx.Sender(), c.table.game) {
		unwatch(ctx, c.table.game)
		c.table.game = ctx.Sender()
		ctx.Watch(c.table.game)
	}
	if msg.Afresh || msg.Answers == c.request.id {
		if request, _ := c.request.message.(*messages.Request); request.GetMessage().GetStartGame() != nil {
			c.gameDue = time.Now().Add(tablePatience)
		}
		c.request.close()
	}
	if slices.ContainsFunc(msg.Messages, endsWaitForGame) {
		c.gameDue = time.Time{}
	}
	for _, m := range msg.Messages {
		if state := m.GetGameState(); state != nil {
			c.table.asked = convert.Asked(state)
		}
	}
	c.socket.Send(msg.Messages...)
}

func (c *connection) turnedAway(ctx actor.Context, msg *messages.Deliver) {
	returning := c.returning()
	c.entering.close()
	for _, m := range msg.Messages {
		switch code := m.GetError().GetCode(); {
		case code == messages.ErrorCode_ERROR_CODE_NOT_FOUND && returning:
			continue
		case code == messages.ErrorCode_ERROR_CODE_NOT_FOUND:
			c.env.guesses.wrong(c.socket.Address())
		case code == messages.ErrorCode_ERROR_CODE_BUSY && c.inTheWay():
			c.end(ctx, socket.InTheWay)
			return
		}
		c.socket.Send(m)
	}
	if returning {
		c.leaveTable(ctx, messages.LeftReason_LEFT_REASON_CLOSED)
	}
}

func (c *connection) dismissed(ctx actor.Context, msg *messages.Dismissed) {
	if enter := c.entry(); enter.GetCreate() != nil && msg.Answers == enter.Id {
		// The code is taken.
		c.enter(ctx, &messages.Enter{Code: clean.NewCode(), Purpose: enter.Purpose})
		return
	}
	if c.table.hears(msg.Code, ctx.Sender()) || c.returning() && msg.Answers == c.entering.id {
		c.leaveTable(ctx, msg.Reason)
	}
}

func (c *connection) leaveTable(ctx actor.Context, reason messages.LeftReason) {
	if c.returning() {
		c.entering.close()
	}
	c.request.close()
	c.forgetTable(ctx)
	c.tellLeft(reason)
}

func (c *connection) tellLeft(reason messages.LeftReason) {
	c.socket.Send(&messages.ServerMessage{Kind: &messages.ServerMessage_Left{Left: &messages.Left{Reason: reason}}})
}

func (c *connection) forgetTable(ctx actor.Context) {
	unwatch(ctx, c.table.lobby)
	unwatch(ctx, c.table.game)
	c.table, c.gameDue = place{}, time.Time{}
}

func unwatch(ctx actor.Context, pid *actor.PID) {
	if pid != nil {
		ctx.Unwatch(pid)
	}
}

func (c *connection) terminated(ctx actor.Context, who *actor.PID) {
	switch {
	case samePID(who, c.table.game):
		c.table.game, c.table.asked = nil, false
		if samePID(who, c.request.to) {
			// The game was parked under the move. Its lobby wakes it, and seq makes a repeat harmless.
			c.request = ask(ctx, c.table.lobby, c.request.id, c.request.message, tablePatience)
		}
	case samePID(who, c.table.lobby):
		c.lobbyGone(ctx)
	}
}

func (c *connection) lobbyGone(ctx actor.Context) {
	c.request.close()
	if c.entering.open() && !c.returning() {
		// A watcher who is on the way elsewhere.
		c.forgetTable(ctx)
		return
	}
	unwatch(ctx, c.table.game)
	c.table.lobby, c.table.game = nil, nil
	// Terminated can overtake the lobby's last words, so they get a moment to arrive.
	enter, now := c.wayBack(), time.Now()
	c.sign(enter)
	c.entering = question{id: enter.Id, to: c.env.Directory, message: enter, every: tablePatience,
		since: now, again: now.Add(10*time.Millisecond + rand.N(40*time.Millisecond))}
}
