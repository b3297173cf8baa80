package table

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/request"
	"github.com/wizard/wizard/messages"
)

// room is a table with a clock that the test moves, and a store that it can hold up.
type room struct {
	*Table
	t   *testing.T
	now time.Time
	ids uint64
	// told is what each connection has been sent, in words.
	told map[string][]string
	// held is the change that waits while the store is slow.
	slow bool
	held *Change
}

var settings = &Settings{SessionTTL: 30 * time.Minute, GameTTL: 24 * time.Hour, HostAfter: 30 * time.Second, Agent: "search", OpenTables: true}

// newRoom seats these players. The first is the host, and each one's connection has their name.
func newRoom(t *testing.T, names ...string) *room {
	now := time.Date(2030, 1, 1, 20, 0, 0, 0, time.UTC)
	r := &room{Table: New("BCDFGH", settings, now), t: t, now: now, told: map[string][]string{}}
	r.enter(names[0], &messages.Enter{Purpose: &messages.Enter_Create{Create: &messages.CreateLobby{Name: names[0]}}})
	for _, name := range names[1:] {
		r.enter(name, joinAs(name))
	}
	clear(r.told)
	return r
}

func joinAs(name string) *messages.Enter {
	return &messages.Enter{Purpose: &messages.Enter_Join{Join: &messages.JoinLobby{Name: name}}}
}

func (r *room) enter(name string, enter *messages.Enter) {
	r.ids++
	enter.Id, enter.Key, enter.Player = r.ids, r.ids, name
	r.follow(r.Enter(Conn{ID: name}, enter, r.now))
}

func (r *room) ask(name string, m *messages.ClientMessage) *messages.Request {
	r.ids++
	asked := &messages.Request{Id: r.ids, Key: r.ids, Player: name, Message: m}
	r.follow(r.Request(Conn{ID: name}, asked, r.now))
	return asked
}

func (r *room) repeat(earlier *messages.Request) {
	r.ids++
	again := proto.CloneOf(earlier)
	again.Id = r.ids
	r.follow(r.Request(Conn{ID: again.Player}, again, r.now))
}

func (r *room) drop(name string) { r.follow(r.Disconnected(Conn{ID: name}, r.now)) }

func (r *room) follow(result Result) {
	for _, m := range result.Tell {
		r.told[m.To.ID] = append(r.told[m.To.ID], words(m.Body)...)
	}
	if result.Next == Store {
		r.Storing(result.Change, r.now)
		if r.held = result.Change; !r.slow {
			r.release()
		}
	}
}

func (r *room) release() {
	change := r.held
	r.slow, r.held = false, nil
	r.follow(r.Stored(change, r.now))
}

// pass moves the clock, and does all that falls due on the way.
func (r *room) pass(d time.Duration) {
	for end := r.now.Add(d); r.now.Before(end); {
		r.now = r.now.Add(min(time.Second, end.Sub(r.now)))
		r.follow(r.Tick(r.now))
		if r.held == nil {
			r.follow(r.Due(r.now))
		}
	}
}

func words(body proto.Message) (all []string) {
	var shown []*messages.ServerMessage
	var last string
	switch m := body.(type) {
	case *messages.Dismissed:
		last = strings.ToLower(strings.TrimPrefix(m.Reason.String(), "LEFT_REASON_"))
	case *messages.Replaced:
		last = "replaced"
	case *messages.Attached:
		shown = m.Messages
	case *messages.Deliver:
		var refusal *messages.Error
		if shown, refusal = request.Outcome(m); refusal != nil {
			last = refusal.GetCause()
		} else if m.Answers != 0 {
			last = "done"
		}
	}
	for _, m := range shown {
		if state := m.GetLobbyState(); state != nil {
			all = append(all, fmt.Sprint(len(state.Seats), " seats"))
		}
	}
	if last != "" {
		all = append(all, last)
	}
	return all
}

func (r *room) wasTold(name, want string) {
	r.t.Helper()
	if got := strings.Join(r.told[name], ", "); got != want {
		r.t.Errorf("%s was told %q, want %q", name, got, want)
	}
	delete(r.told, name)
}

var (
	addBot = &messages.ClientMessage{Kind: &messages.ClientMessage_AddBot{AddBot: &messages.AddBot{}}}
	start  = &messages.ClientMessage{Kind: &messages.ClientMessage_StartGame{StartGame: &messages.StartGame{}}}
	leave  = &messages.ClientMessage{Kind: &messages.ClientMessage_LeaveLobby{LeaveLobby: &messages.LeaveLobby{}}}
)

func TestNobodyHearsOfAChangeBeforeItIsStored(t *testing.T) {
	r := newRoom(t, "ann", "ben")
	r.slow = true
	r.ask("ann", addBot)
	r.wasTold("ann", "")
	r.drop("ben")
	r.wasTold("ann", "2 seats")
	r.release()
	r.wasTold("ann", "3 seats, done")
	r.wasTold("ben", "")
}

func TestARepeatIsAnsweredFromTheRecordEvenByAnotherNode(t *testing.T) {
	r := newRoom(t, "ann", "ben")
	asked := r.ask("ann", addBot)
	r.ask("ben", leave)
	stored := r.record

	r.Table = New("BCDFGH", settings, r.now)
	r.follow(r.Loaded(stored, false, r.now))
	clear(r.told)
	r.repeat(asked)
	r.wasTold("ann", "done")

	lost := &messages.Request{Key: 99, Player: "ann"}
	r.repeat(lost)
	r.wasTold("ann", "crashed")
	lost.Message = addBot
	if r.repeat(lost); len(r.record.Seats) != 3 {
		t.Errorf("the seats are %v", r.record.Seats)
	}
}

func TestARecordOfTheFirstReleaseGetsTheSameSeatIDsEachTime(t *testing.T) {
	r := newRoom(t, "ann")
	var ids []string
	for range 2 {
		r.Table = New("BCDFGH", settings, r.now)
		r.Loaded(&messages.LobbyRecord{Stage: messages.Stage_STAGE_GATHERING, Seats: []*messages.SeatRecord{{Player: "ann"}, {Name: "Merlin"}}}, false, r.now)
		r.ask("ann", addBot)
		ids = append(ids, fmt.Sprint(r.record.Seats[0].Id, " ", r.record.Seats[1].Id, " ", r.record.Seats[2].Id))
	}
	if ids[0] != "s1 s2 s3" || ids[1] != ids[0] {
		t.Errorf("the ids are %v", ids)
	}
}

func TestASlotIsHeldOnlyWhileAPlayerIsThere(t *testing.T) {
	r := newRoom(t, "ann", "ben", "cy")
	holds := func(when string, want bool) {
		t.Helper()
		if r.Report(r.held).Playing != want {
			t.Errorf("%s: holds a slot: %v", when, !want)
		}
	}
	r.slow = true
	r.ask("ann", start)
	holds("while the start is being stored", true)
	for _, name := range []string{"ann", "ben", "cy"} {
		r.drop(name)
	}
	r.pass(4 * time.Second)
	holds("just after the last has gone", true)
	r.pass(time.Second)
	holds("five seconds later, with the store still slow", false)
	r.release()
	r.enter("eve", &messages.Enter{Purpose: &messages.Enter_Watch{Watch: &messages.WatchLobby{}}})
	holds("for a watcher", false)
	r.enter("ben", &messages.Enter{})
	holds("when a player is back", true)
}

func TestASeatIsKeptFromWhenItsPlayerWent(t *testing.T) {
	r := newRoom(t, "ann", "ben")
	r.pass(time.Hour)
	if left := time.UnixMilli(r.record.Seats[1].ExpiresMs).Sub(r.now); left < 30*time.Minute || left > 45*time.Minute {
		t.Errorf("after a crash, a player who is there would keep the seat for %v", left)
	}
	r.drop("ben")
	r.pass(30*time.Minute - time.Second)
	r.wasTold("ann", "2 seats")
	r.pass(time.Second)
	r.wasTold("ann", "1 seats")
}

func TestWatchersWhoComeAndGoCannotSetThePace(t *testing.T) {
	r := newRoom(t, "ann")
	for range 600 {
		r.enter("eve", &messages.Enter{Purpose: &messages.Enter_Watch{Watch: &messages.WatchLobby{}}})
		r.ask("eve", leave)
		r.pass(100 * time.Millisecond)
	}
	if states := len(r.told["ann"]); states < 10 || states > 40 {
		t.Errorf("1,200 changes in a minute made %d states", states)
	}
	clear(r.told)
	r.enter("eve", &messages.Enter{Purpose: &messages.Enter_Watch{Watch: &messages.WatchLobby{}}})
	r.pass(3 * time.Second)
	r.wasTold("ann", "1 seats")
}

func TestStrangersWhoSitDownAndLeaveAreSlowed(t *testing.T) {
	r := newRoom(t, "ann")
	for range 20 {
		r.enter("eve", joinAs("Eve"))
		r.ask("eve", leave)
	}
	clear(r.told)
	r.enter("eve", joinAs("Eve"))
	r.wasTold("eve", "table_busy")
	r.wasTold("ann", "")
}

func TestWhichSocketHasTheSeat(t *testing.T) {
	now := time.Now()
	holder := Socket{Conn: Conn{Node: "a"}, HelloNs: 100, HelloAt: now, Device: "desktop"}
	for name, test := range map[string]struct {
		socket Socket
		wins   bool
	}{
		"a later one":                          {Socket{Conn: Conn{Node: "a"}, HelloNs: 101}, true},
		"an earlier one whose Enter was slow":  {Socket{Conn: Conn{Node: "a"}, HelloNs: 99, HelloAt: now.Add(time.Second)}, false},
		"a later one whose node's clock lags":  {Socket{Conn: Conn{Node: "b"}, HelloNs: 1, HelloAt: now.Add(time.Second)}, true},
		"an earlier one whose node's is ahead": {Socket{Conn: Conn{Node: "b"}, HelloNs: 999, HelloAt: now.Add(-time.Second)}, false},
		"the same device, by itself":           {Socket{Conn: Conn{Node: "a"}, HelloNs: 101, Device: "desktop", Automatic: true}, true},
		"another device, by itself":            {Socket{Conn: Conn{Node: "a"}, HelloNs: 101, Device: "phone", Automatic: true}, false},
	} {
		if test.socket.Replaces(holder) != test.wins {
			t.Errorf("%s: wins: %v", name, !test.wins)
		}
	}
}

func TestAPlayerWhoReturnsWhileTheStartIsStoredGetsTheGame(t *testing.T) {
	r := newRoom(t, "ann")
	r.ask("ann", addBot)
	r.ask("ann", addBot)
	r.slow = true
	r.ask("ann", start)
	r.drop("ann")
	r.pass(6 * time.Second)
	r.enter("ann", &messages.Enter{})
	r.release()
	if _, wanted := r.Game(); !wanted || !r.Report(nil).Playing {
		t.Error("the game is asleep")
	}
}

func claimOfSecondSeat(address string) *messages.Enter {
	return &messages.Enter{Address: address, Purpose: &messages.Enter_Claim{Claim: &messages.ClaimSeat{SeatId: "s2"}}}
}

func (r *room) answerClaimWith(allow bool) {
	answer := &messages.AnswerClaim{Claim: r.claims[len(r.claims)-1].id, Allow: &allow}
	r.ask("ann", &messages.ClientMessage{Kind: &messages.ClientMessage_AnswerClaim{AnswerClaim: answer}})
}

func TestAStrangerCannotUseUpThePlayersWayBack(t *testing.T) {
	r := newRoom(t, "ann", "ben")
	r.drop("ben")
	for range 5 {
		r.enter("eve", claimOfSecondSeat("eve's"))
		r.answerClaimWith(false)
	}
	clear(r.told)
	r.enter("eve", claimOfSecondSeat("eve's"))
	r.wasTold("eve", "table_busy")
	r.enter("ben's laptop", claimOfSecondSeat("ben's"))
	if r.answerClaimWith(true); r.record.Seats[1].Player != "ben's laptop" {
		t.Errorf("the seats are %v", r.record.Seats)
	}
}

func TestOneTokenCannotClaimASecondSeat(t *testing.T) {
	r := newRoom(t, "ann", "ben")
	r.drop("ben")
	r.enter("eve", claimOfSecondSeat(""))
	r.enter("eve", joinAs("Eve"))
	if r.answerClaimWith(true); r.record.Seats[1].Player != "ben" {
		t.Errorf("the seats are %v", r.record.Seats)
	}
}

func TestARemovedPlayersAddressIsKeptOutUnlessAFriendSharesIt(t *testing.T) {
	for friends, want := range map[string]string{"elsewhere": "removed_before", "there": "3 seats"} {
		r := newRoom(t, "ann")
		from := func(name, address string) {
			join := joinAs(name)
			join.Address = address
			r.enter(name, join)
		}
		from("eve", "there")
		from("ben", friends)
		r.ask("ann", &messages.ClientMessage{Kind: &messages.ClientMessage_RemoveSeat{RemoveSeat: &messages.RemoveSeat{SeatId: new("s2")}}})
		from("private window", "there")
		r.wasTold("private window", want)
	}
}
