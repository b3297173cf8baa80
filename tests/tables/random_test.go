package tables

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

var seeds = flag.Uint64("seeds", 2, "how many seeds the test of random requests runs")

// Several clients send random numbered requests of every type, without waiting for the answers, while
// actors panic, commits stall, lobbies are evicted and parked, and second sockets take seats over.
// What the store was given is the truth against which the answers are held.
func TestEveryRequestIsDoneOrRefusedExactlyOnce(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			faults, truth := &faults{panics: map[string]int{}}, newTruth()
			seams := server.Seams{Intercept: faults.strike, WrapStore: truth.wrap}
			rig.Virtual(t, seams, rig.Fast.With(rig.Roomy), func(t *testing.T, s *rig.Inside) {
				r := &run{t: t, server: s, random: rand.New(rand.NewPCG(seed, 0)), faults: faults, truth: truth}
				for range 7 {
					r.clients = append(r.clients, &randomClient{run: r})
				}
				for range 2000 {
					r.step()
				}
				faults.plan("", 0, 0)
				r.pass(3 * time.Minute)
				r.checkAnswers()
				r.finishEveryGame()
				r.checkCounts()
			})
		})
	}
}

// faults makes an actor panic on a later message, or the journal stall.
type faults struct {
	mu    sync.Mutex
	kind  string
	after int
	stall time.Duration
	// panics keeps every lobby and game within its budget of restarts.
	panics map[string]int
}

func (f *faults) plan(kind string, after int, stall time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.kind, f.after, f.stall = kind, after, stall
}

func (f *faults) strike(kind string, self *actor.PID, message any) {
	if _, ours := message.(proto.Message); !ours {
		return
	}
	f.mu.Lock()
	struck, stall := kind == f.kind && f.after == 0, f.stall
	if kind == f.kind {
		f.after--
	}
	if struck && (kind == "lobby" || kind == "game") {
		f.panics[self.Id]++
		struck = f.panics[self.Id] <= 8
	}
	f.mu.Unlock()
	if struck && stall > 0 {
		time.Sleep(stall)
	} else if struck {
		panic("on purpose")
	}
}

// truth is all that was stored.
type truth struct {
	mu      sync.Mutex
	records []*messages.LobbyRecord
	runs    map[string]map[uint64][]store.Run // by code and game
}

func newTruth() *truth { return &truth{runs: map[string]map[uint64][]store.Run{}} }

func (tr *truth) wrap(s store.Store) store.Store { return witness{s, tr} }

type witness struct {
	store.Store
	*truth
}

func (w witness) Write(ctx context.Context, batch store.Batch) ([]string, error) {
	fenced, err := w.Store.Write(ctx, batch)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, change := range batch.Changes {
		if err != nil || slices.Contains(fenced, change.Code) {
			continue
		}
		if change.Lobby != nil {
			w.records = append(w.records, proto.CloneOf(change.Lobby))
		}
		for _, run := range change.Runs {
			if w.runs[change.Code] == nil {
				w.runs[change.Code] = map[uint64][]store.Run{}
			}
			run.Body = slices.Clone(run.Body)
			w.runs[change.Code][run.Game] = append(w.runs[change.Code][run.Game], run)
		}
	}
	return fenced, err
}

// events returns the stored events of a table's games.
func (tr *truth) events(code string) (events []*messages.Event) {
	for _, runs := range tr.runs[code] {
		game, _ := store.Events(runs)
		events = append(events, game...)
	}
	return events
}

// seats returns the code and id of every seat that was ever like that.
func (tr *truth) seats(like func(*messages.SeatRecord) bool) map[string]bool {
	found := map[string]bool{}
	for _, record := range tr.records {
		for _, seat := range record.Seats {
			if like(seat) {
				found[record.Code+seat.Id] = true
			}
		}
	}
	return found
}

// sent is one request, and what became of it.
type sent struct {
	message      proto.Message
	acks, errors int
	// cut says that its socket closed first, so that it may or may not have happened.
	cut bool
}

type run struct {
	t       *testing.T
	server  *rig.Inside
	random  *rand.Rand
	faults  *faults
	truth   *truth
	clients []*randomClient
	// requests is indexed by request_id - 1.
	requests []*sent
	// chat holds the ids under which each text was heard.
	chat  map[string][]string
	hands []hand
}

// hand is what one client was shown of its cards.
type hand struct {
	code, player string
	state        *messages.GameState
}

type randomClient struct {
	*run
	socket        *rig.Client
	token, player string
	open          []*sent
	lobby         *messages.LobbyState
	game          *messages.GameState
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (r *run) step() {
	c := pick(r.random, r.clients...)
	switch dice := r.random.IntN(1000); {
	case c.socket == nil && dice < 150, dice < 10:
		c.connect() // beside the old socket, if there is one
	case c.socket == nil:
	case dice < 35:
		c.drop()
	case dice < 85:
		r.faults.plan(pick(r.random, "lobby", "lobby", "game", "game", "journal", "lobbies", "admission", "listing"), r.random.IntN(6), 0)
	case dice < 95:
		r.faults.plan(pick(r.random, "journal", "lobby", "game"), r.random.IntN(4), time.Duration(r.random.IntN(7000))*time.Millisecond)
	case dice < 110:
		r.server.Env.System.Root.Send(r.server.Env.Lobbies, &messages.Evict{})
	case dice < 113:
		r.pass(pick(r.random, 7*time.Second, 61*time.Second, 10*time.Minute))
	case len(c.open) < 3:
		c.send(c.anyRequest())
	}
	r.pass(pick(r.random, 0, 0, time.Millisecond, 30*time.Millisecond, 400*time.Millisecond))
}

func (r *run) pass(d time.Duration) {
	wait(d)
	for _, c := range r.clients {
		c.read()
	}
}

func (c *randomClient) connect() {
	c.read()
	c.cut()
	old := c.socket
	c.socket, c.lobby, c.game = c.server.Dialer().Hello(c.t, c.token), nil, nil
	if old != nil && !c.socket.Welcome.Resumed {
		old.Drop() // its token has expired, so the new socket does not replace it
	}
	c.token = c.socket.Welcome.Token
	c.player, _, _ = c.server.Env.Tokens.Check(c.token)
}

func (c *randomClient) drop() {
	if c.socket != nil {
		c.socket.Drop()
	}
	c.socket = nil
	c.cut()
}

func (c *randomClient) cut() {
	for _, request := range c.open {
		request.cut = true
	}
	c.open = nil
}

func (c *randomClient) send(message proto.Message) {
	request := &sent{message: message}
	c.requests, c.open = append(c.requests, request), append(c.open, request)
	c.socket.SendNumbered(int32(len(c.requests)), message)
}

// anyRequest leans towards what gets games going. Names, texts and turn limits are the request's own, so that its effect can be found.
func (c *randomClient) anyRequest() proto.Message {
	number, random := int32(len(c.requests)+1), c.random
	name := fmt.Sprint("n", number)
	other := pick(random, c.clients...).lobby
	code, seat := "BBBBBB", "none"
	if other != nil {
		code, seat = other.Code, pick(random, other.Seats...).Id
		if away := slices.IndexFunc(other.Seats, func(s *messages.LobbySeat) bool { return !s.Connected }); away >= 0 && c.lobby == nil {
			return &messages.ClaimSeat{Code: code, SeatId: other.Seats[away].Id}
		}
	}
	if c.game != nil && c.game.GetTurn() != c.game.GetYou() && random.IntN(10) == 0 {
		return &messages.CoverSeat{Seat: new(c.game.GetTurn())}
	}
	if len(c.open) > 0 && c.lobby == nil {
		// Anything more would be refused during a claim, and a leave would take it back.
		return pick[proto.Message](random, &messages.Ping{}, &messages.Ping{}, &messages.Ping{}, &messages.AddBot{}, &messages.LeaveLobby{})
	}
	if c.lobby == nil && random.IntN(5) > 0 {
		join := &messages.JoinLobby{Code: code, Name: name}
		if other == nil {
			return &messages.CreateLobby{Name: name}
		}
		return pick[proto.Message](random, join, join, &messages.WatchLobby{Code: code}, &messages.ClaimSeat{Code: code, SeatId: seat})
	}
	if claims := c.lobby.GetClaims(); len(claims) > 0 && random.IntN(2) == 0 {
		return answer(claims[0].Claim, random.IntN(2) == 0)
	}
	if c.game != nil && rig.AnyMove(c.game) != nil && random.IntN(3) > 0 {
		return rig.AnyMove(c.game)
	}
	watcher := pick(random, append(slices.Clone(c.lobby.GetWatcherIds()), "none")...)
	return pick[proto.Message](random,
		&messages.AddBot{}, &messages.AddBot{}, &messages.StartGame{}, &messages.StartGame{}, &messages.ReturnToLobby{},
		&messages.SetOptions{Rounds: new(int32(2)), TurnSeconds: new(1000 + number)}, &messages.SetOptions{Open: new(true)},
		&messages.RemoveSeat{SeatId: &seat}, &messages.MakeHost{SeatId: seat}, &messages.RemoveWatcher{WatcherId: watcher},
		&messages.PauseGame{}, &messages.ResumeGame{}, &messages.ResumeGame{}, &messages.CoverSeat{SeatId: &seat}, &messages.ReclaimSeat{},
		&messages.PlaceBid{Seq: new(c.game.GetSeq()), Bid: new(int32(0))}, &messages.GetRecord{}, &messages.Ping{},
		&messages.Chat{Text: name}, &messages.PeekLobby{Code: code}, &messages.ListOpenTables{},
		&messages.JoinLobby{Code: code, Name: name}, &messages.CreateLobby{Name: name}, &messages.LeaveLobby{})
}

func (c *randomClient) read() {
	for c.socket != nil {
		message, err := c.socket.Next(time.Microsecond)
		if errors.Is(err, rig.ErrSilent) {
			return
		}
		if err != nil {
			c.t.Fatalf("the server has closed a socket: %v", err)
		}
		c.hear(message)
	}
}

func (c *randomClient) hear(message proto.Message) {
	switch m := message.(type) {
	case *messages.Ack:
		c.settle(m.RequestId).acks++
	case *messages.Error:
		if m.RequestId != nil {
			c.settle(m.GetRequestId()).errors++
		} else if m.Code != lobbyFull && m.Code != notAllowed { // those turn a returning watcher away
			c.t.Errorf("an error that answers nothing: %v", m)
		}
	case *messages.LobbyState:
		if c.lobby = m; m.Stage == messages.Stage_STAGE_GATHERING {
			c.game = nil
		}
	case *messages.Left:
		c.lobby, c.game = nil, nil
	case *messages.GameState:
		c.game, c.hands = m, append(c.hands, hand{c.lobby.GetCode(), c.player, m})
	case *messages.ChatMessage:
		if c.chat == nil {
			c.chat = map[string][]string{}
		}
		if !slices.Contains(c.chat[m.Text], m.Id) {
			c.chat[m.Text] = append(c.chat[m.Text], m.Id)
		}
	}
}

func (c *randomClient) settle(requestID int32) *sent {
	request := c.requests[requestID-1]
	c.open = slices.DeleteFunc(c.open, func(other *sent) bool { return other == request })
	return request
}

// tally counts the requests of one kind that were acknowledged, and those that may have happened unanswered.
type tally struct{ acked, cut int }

func (r *run) checkAnswers() {
	r.truth.mu.Lock()
	defer r.truth.mu.Unlock()
	tallies := map[string]tally{}
	for i, request := range r.requests {
		answers := request.acks + request.errors
		if answers > 1 || answers == 0 && !request.cut {
			r.t.Errorf("%T %v got %d acks and %d errors", request.message, request.message, request.acks, request.errors)
		}
		kind := string(proto.MessageName(request.message).Name())
		if kind == "ChooseTrump" || kind == "PlaceBid" || kind == "PlayCard" {
			kind = "move"
		}
		sum := tallies[kind]
		tallies[kind] = tally{sum.acked + request.acks, sum.cut + 1 - answers}

		if effects, traceable, certain := r.effectsOf(request, int32(i+1)); traceable &&
			(effects > 1 || effects == 1 && request.errors > 0 || effects == 0 && request.acks > 0 && certain) {
			r.t.Errorf("%T %v took effect %d times, with %d acks and %d errors", request.message, request.message, effects, request.acks, request.errors)
		}
	}
	moves, pauses, games := r.storedByPlayers()
	bots := len(r.truth.seats(func(seat *messages.SeatRecord) bool { return seat.Player == "" && !seat.Vacated }))
	for kind, stored := range map[string]int{"move": moves, "AddBot": bots} {
		if sum := tallies[kind]; stored < sum.acked || stored > sum.acked+sum.cut || sum.acked == 0 {
			r.t.Errorf("%s: %d stored, %+v", kind, stored, sum)
		}
	}
	// These are also acknowledged where they find nothing to do.
	for kind, stored := range map[string]int{"PauseGame": pauses, "StartGame": games} {
		if sum := tallies[kind]; stored > sum.acked+sum.cut || stored == 0 {
			r.t.Errorf("%s: %d stored, %+v", kind, stored, sum)
		}
	}
	r.checkHands()
	r.t.Logf("%d requests: %v", len(r.requests), tallies)
}

// effectsOf counts how often a request has left its own trace. certain is false if it may rightly be acknowledged without one.
func (r *run) effectsOf(request *sent, number int32) (effects int, traceable, certain bool) {
	name := fmt.Sprint("n", number)
	switch m := request.message.(type) {
	case *messages.CreateLobby, *messages.JoinLobby:
		return len(r.truth.seats(func(seat *messages.SeatRecord) bool { return seat.Name == name })), true, false
	case *messages.Chat:
		return len(r.chat[name]), true, true
	case *messages.SetOptions:
		holds := map[string]bool{}
		for _, record := range r.truth.records {
			now := record.Options.GetTurnSeconds() == m.GetTurnSeconds()
			if now && !holds[record.Code] {
				effects++
			}
			holds[record.Code] = now
		}
		return effects, m.TurnSeconds != nil, true
	}
	return 0, false, false
}

func (r *run) storedByPlayers() (moves, pauses, games int) {
	for code, byGame := range r.truth.runs {
		games += len(byGame)
		for _, event := range r.truth.events(code) {
			if event.GetMove() != nil && event.Receipt != 0 {
				moves++
			}
			if event.GetPause().GetPaused() && event.StandIn == nil {
				pauses++
			}
		}
	}
	return moves, pauses, games
}

// checkHands wants every card that a client saw to have been dealt to a seat that was that client's.
func (r *run) checkHands() {
	events := map[string][]*messages.Event{}
	for code := range r.truth.runs {
		events[code] = r.truth.events(code)
	}
	for _, h := range r.hands {
		if len(h.state.Hand) == 0 {
			continue
		}
		seat := int(h.state.GetYou())
		held := slices.ContainsFunc(r.truth.records, func(record *messages.LobbyRecord) bool {
			return record.Code == h.code && record.Stage == messages.Stage_STAGE_RUNNING && seat < len(record.Seats) && record.Seats[seat].Player == h.player
		})
		dealt := slices.ContainsFunc(events[h.code], func(event *messages.Event) bool {
			hands := event.GetDeal().GetHands()
			return seat < len(hands) && !slices.ContainsFunc(h.state.Hand, func(card messages.Card) bool { return !slices.Contains(hands[seat].Cards, card) })
		})
		if h.state.You == nil || !held || !dealt {
			r.t.Errorf("a client was shown cards that are not its own: %v", h.state)
		}
	}
}

func (r *run) finishEveryGame() {
	for _, c := range r.clients {
		c.connect()
	}
	running := func(c *randomClient) bool { return c.lobby.GetStage() == messages.Stage_STAGE_RUNNING }
	r.pass(time.Second)
	for began := time.Now(); slices.ContainsFunc(r.clients, running); r.pass(100 * time.Millisecond) {
		for _, c := range r.clients {
			if running(c) && time.Since(began) > 10*time.Minute {
				r.t.Fatalf("a game stands at %v", c.game)
			}
			if c.game.GetPaused() {
				c.send(&messages.ResumeGame{})
			} else if c.game != nil && rig.AnyMove(c.game) != nil {
				c.send(rig.AnyMove(c.game))
			}
		}
	}
}

func (r *run) checkCounts() {
	for _, c := range r.clients {
		c.drop()
	}
	wait(time.Minute)
	if h := r.server.Health(); h.Lobbies+h.ActiveGames+h.Sessions != 0 || living(r.server, "lobby")+living(r.server, "game") > 0 {
		r.t.Errorf("health says %+v, with the actors %v", h, r.server.Env.System.Tree())
	}
	if h := r.server.Health(); h.Connections != 0 || living(r.server, "connection") > 0 {
		r.t.Errorf("%d connections are left", h.Connections)
	}
}
