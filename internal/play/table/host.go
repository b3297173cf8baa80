package table

import (
	"cmp"
	"time"

	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/request"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// keptOutFor is how long somebody whom the host has removed cannot come back.
const keptOutFor = 10 * time.Minute

func (t *Table) obeyHost(by Asker, r *messages.Request, now time.Time) *messages.Error {
	switch kind := r.Message.Kind.(type) {
	case *messages.ClientMessage_AddBot:
		return t.addBot(by, kind.AddBot)
	case *messages.ClientMessage_RemoveSeat:
		return t.removeSeat(by, kind.RemoveSeat, now)
	case *messages.ClientMessage_RemoveWatcher:
		return t.removeWatcher(by, kind.RemoveWatcher.WatcherId, now)
	case *messages.ClientMessage_MakeHost:
		return t.makeHost(by, kind.MakeHost.SeatId)
	case *messages.ClientMessage_SetOptions:
		return t.setOptions(by, kind.SetOptions)
	case *messages.ClientMessage_StartGame:
		return t.startGame(by, t.find(r.Player), now)
	}
	return notAllowed("", "A lobby cannot do that.")
}

func (t *Table) addBot(by Asker, add *messages.AddBot) *messages.Error {
	switch {
	case t.running():
		return gameUnderWay()
	case seatsTaken(t.record) == rules.MaxSeats:
		return tableFull()
	}
	next := t.draft()
	gather(next)
	seatBot(next, cmp.Or(add.GetAgent(), t.settings.Agent))
	t.store(Change{Record: next, by: by})
	return nil
}

func (t *Table) namedSeat(id *string, number int32) (int, *messages.Error) {
	return request.Seat(t.record.Seats, (*messages.SeatRecord).GetId, id, number)
}

func (t *Table) removeSeat(by Asker, remove *messages.RemoveSeat, now time.Time) *messages.Error {
	seat, why := t.namedSeat(remove.SeatId, remove.GetSeat())
	if why != nil {
		return why
	}
	if seat == int(t.record.Host) {
		return notAllowed("own_seat", "That is your own seat. Leave the lobby to give it up.")
	}
	change := t.withoutSeat(seat, messages.NoticeKind_NOTICE_KIND_REMOVED)
	change.by = by
	if player := t.record.Seats[seat].Player; player != "" {
		noteRemoval(change.Record, t.removal(t.find(player), now))
	} else {
		change.notices = nil
	}
	if !t.running() {
		// Like the host's other changes, this takes a finished game off the table.
		gather(change.Record)
	}
	t.store(change)
	return nil
}

func (t *Table) removeWatcher(by Asker, id string, now time.Time) *messages.Error {
	p := t.findFunc(func(p *person) bool { return p.watching() && p.watcherID == id })
	if p == nil {
		return refuse.With(refuse.NotFound, "no_such_watcher", "That watcher has gone.")
	}
	next := t.draft()
	noteRemoval(next, t.removal(p, now))
	t.store(Change{Record: next, by: by})
	return nil
}

// removal is the entry that keeps a person out. It spares an address that others at the table share, as friends on
// one Wi-Fi do. A player counts as untold even if connected, since a phone that has just died looks connected too.
func (t *Table) removal(p *person, now time.Time) *messages.RemovedPlayer {
	removal := &messages.RemovedPlayer{Player: p.player, UntilMs: t.toWall(now.Add(keptOutFor), now), Untold: !p.watching()}
	if t.findFunc(func(other *person) bool { return other != p && !other.watching() && other.address == p.address }) == nil {
		removal.Address = p.address
	}
	return removal
}

// makeHost hands the role on for good: it does not come back to the table's maker.
func (t *Table) makeHost(by Asker, id string) *messages.Error {
	seat, why := t.namedSeat(&id, 0)
	if why != nil {
		return why
	}
	if t.record.Seats[seat].Player == "" {
		return notAllowed("bot_seat", "A bot cannot be the host.")
	}
	next := t.draft()
	if next.Maker == hostID(next) {
		next.Maker = id
	}
	next.Host = int32(seat)
	t.store(Change{Record: next, by: by})
	return nil
}

func (t *Table) startGame(by Asker, host *person, now time.Time) *messages.Error {
	if t.running() {
		// A second click gets the game that the first has started.
		t.showGame(host, by.ID)
		return nil
	}
	next := t.draft()
	gather(next)
	if len(next.Seats) < rules.MinSeats {
		return notAllowed("too_few_seats", "Wizard needs three seats or more. Add a bot, or invite a friend.")
	}
	next.Stage, next.Starter, next.GameSeats = messages.Stage_STAGE_RUNNING, host.address, int32(len(next.Seats))
	// The clock keeps numbers rising when a code is used again.
	next.Game = max(next.Game+1, uint64(now.UnixMicro()))
	markFailure(next, false)
	t.store(Change{Record: next, Needs: NewGame, Address: host.address, by: by, kind: gameStart})
	return nil
}

// hostChange says which seat should have the host's role in place of the present host, and from when.
// The table's maker has it whenever connected. Otherwise it leaves a host who stays away.
func (t *Table) hostChange(now time.Time) (seat int, at time.Time) {
	for i, s := range t.record.Seats {
		if s.Id == t.record.Maker && i != int(t.record.Host) && t.isConnected(s.Player) {
			return i, now
		}
	}
	host := t.find(t.record.Seats[t.record.Host].Player)
	if players, _ := t.connected(); players == 0 || host.connected() {
		return 0, time.Time{}
	}
	return nextHost(t.record, t.isConnected), host.awaySince.Add(t.settings.HostAfter)
}
