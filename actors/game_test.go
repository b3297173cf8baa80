package actors_test

import (
	"slices"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

// gameTable is a game under test, with Ann in seat 0, Ben in seat 1 and a bot that deals.
type gameTable struct {
	*actortest.Kit
	t               *testing.T
	game            *actor.PID
	lobby, ann, ben *actortest.Probe
	events          []*messages.Event
}

func withGame(t *testing.T, options *messages.Options, test func(t *testing.T, g *gameTable)) {
	t.Helper()
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		deal := actortest.Deal{Options: options, Dealer: 2, Hands: []string{"red_7", "wizard", "blue_2"}, Turned: "green_5"}
		g := &gameTable{Kit: k, t: t, ann: k.Probe("ann"), ben: k.Probe("ben"), events: k.Events(deal)}
		g.game, g.lobby = k.Game(deal, g.ann, g.ben, nil)
		g.clear()
		test(t, g)
	})
}

func (g *gameTable) clear() {
	g.ann.Clear()
	g.ben.Clear()
}

func (g *gameTable) store() { g.events = append(g.events, g.Store().Events...) }

func (g *gameTable) do(p *actortest.Probe, message proto.Message) {
	g.t.Helper()
	p.Request(g.game, message)
	g.store()
}

func (g *gameTable) refused(p *actortest.Probe, message proto.Message, code messages.ErrorCode) *messages.Error {
	g.t.Helper()
	p.Request(g.game, message)
	got := actortest.Expect[*messages.Error](p)
	if got.Code != code || got.Message == "" {
		g.t.Errorf("%T got %v, want %v", message, got, code)
	}
	actortest.ExpectNone[*messages.Commit](g.Journal)
	return got
}

func (g *gameTable) botDecides(move *messages.Move) {
	g.t.Helper()
	asked := actortest.All[*messages.DecideMove](g.Bridge)
	if len(asked) == 0 {
		g.t.Fatal("no bot was asked")
	}
	g.Bridge.Reply(&messages.MoveDecided{Id: asked[len(asked)-1].Id, Move: move})
}

func (g *gameTable) botPlays(move *messages.Move) {
	g.t.Helper()
	g.botDecides(move)
	g.Advance(800 * time.Millisecond)
	g.store()
}

func (g *gameTable) latest(p *actortest.Probe) *messages.GameState {
	g.t.Helper()
	states := actortest.All[*messages.GameState](p)
	if len(states) == 0 {
		g.t.Fatal("no state came")
	}
	return states[len(states)-1]
}

func (g *gameTable) tellRoster(change func(*messages.Roster)) {
	roster := actortest.Roster(g.ann, g.ben, nil)
	change(roster)
	g.lobby.Send(g.game, roster)
}

func (g *gameTable) away(seats ...int) {
	g.tellRoster(func(r *messages.Roster) {
		for _, seat := range seats {
			r.Seats[seat].Connection = nil
		}
	})
}

// rebuild waits for the game's restart, and gives it its journal and its roster.
func (g *gameTable) rebuild() {
	g.Advance(20 * time.Millisecond)
	g.Journal.Reply(&messages.GameLoaded{Id: actortest.Expect[*messages.LoadGame](g.Journal).Id, Events: g.events})
	actortest.Expect[*messages.GetRoster](g.lobby)
	g.away()
}

func (g *gameTable) playFirstRound() {
	g.do(g.ann, placeBid(0, 0))
	g.do(g.ben, placeBid(1, 1))
	g.botPlays(bidMove(0))
	g.do(g.ann, playCard(3, messages.Card_CARD_RED_7))
	g.do(g.ben, playCard(4, messages.Card_CARD_WIZARD))
	g.clear()
	g.botPlays(&messages.Move{Kind: &messages.Move_Card{Card: messages.Card_CARD_BLUE_2}})
}

func placeBid(seq, bid int32) *messages.PlaceBid { return &messages.PlaceBid{Seq: &seq, Bid: &bid} }

func playCard(seq int32, card messages.Card) *messages.PlayCard {
	return &messages.PlayCard{Seq: &seq, Card: card}
}

func bidMove(bid int32) *messages.Move { return &messages.Move{Kind: &messages.Move_Bid{Bid: bid}} }

func isAsked(s *messages.GameState) bool {
	return len(s.LegalSuits)+len(s.LegalBids)+len(s.LegalCards) > 0
}

func TestANewGameIsStoredBeforeAnybodySeesAHand(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		ann, lobby := k.Probe("ann"), k.Probe("lobby")
		game := k.Spawn(actors.Game(k.Env, actors.GameSetup{Lobby: lobby.PID, Code: actortest.Code, Number: 7, Epoch: 3, Seats: 3}))
		lobby.Send(game, actortest.Roster(ann, nil, nil))
		k.Journal.Reply(&messages.GameLoaded{Id: actortest.Expect[*messages.LoadGame](k.Journal).Id})
		actortest.ExpectNone[*messages.GameState](ann)

		commit := k.Store()
		if commit.Game != 7 || commit.Epoch != 3 || commit.First != 0 || len(commit.Events) != 2 {
			t.Fatalf("stored %v", commit)
		}
		dealt := commit.Events[1].GetDeal().Hands[0].Cards
		if hand := actortest.Expect[*messages.GameState](ann).Hand; !slices.Equal(hand, dealt) {
			t.Errorf("Ann holds %v, and was dealt %v", hand, dealt)
		}
		actortest.ExpectNone[*messages.Scoreboard](ann)
	})
}

func TestAMoveIsShownOnceAndOnlyWhenStored(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		id := g.ann.Request(g.game, placeBid(0, 1))
		g.ann.Request(g.game, placeBid(0, 1))
		actortest.ExpectNone[*messages.GameState](g.ann)
		actortest.ExpectNone[*messages.GameState](g.ben)
		g.store()

		if states := actortest.All[*messages.GameState](g.ben); len(states) != 1 || states[0].Seq != 1 || !isAsked(states[0]) {
			t.Errorf("Ben got %v", states)
		}
		if answer := actortest.Expect[*messages.Deliver](g.ann); answer.Answers != id {
			t.Errorf("Ann's move was answered by %v", answer)
		}
		if second := actortest.Expect[*messages.Error](g.ann); second.Code != messages.ErrorCode_ERROR_CODE_STALE {
			t.Errorf("the same move again got %v", second)
		}
	})
}

func TestMovesAreCheckedInOrder(t *testing.T) {
	withGame(t, nil, func(_ *testing.T, g *gameTable) {
		g.refused(g.ben, placeBid(5, 9), messages.ErrorCode_ERROR_CODE_STALE)
		g.refused(g.ben, placeBid(0, 9), messages.ErrorCode_ERROR_CODE_NOT_YOUR_TURN)
		g.refused(g.ann, placeBid(0, 9), messages.ErrorCode_ERROR_CODE_ILLEGAL_MOVE)
		g.refused(g.ann, playCard(0, messages.Card_CARD_RED_7), messages.ErrorCode_ERROR_CODE_ILLEGAL_MOVE)
		g.refused(g.Probe("stranger"), placeBid(0, 0), messages.ErrorCode_ERROR_CODE_NOT_ALLOWED)
		actortest.ExpectNone[*messages.GameState](g.ann)
	})
}

func TestARoundEndsWithTheScoreboardTheNextDealAndAPause(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		g.playFirstRound()
		got := actortest.Expect[*messages.Deliver](g.ann).Messages
		if len(got) != 2 || !slices.Equal(got[0].GetScoreboard().GetRounds()[0].Scores, []int32{20, 30, 20}) {
			t.Fatalf("the round ended with %v", got)
		}
		state := got[1].GetGameState()
		if state.Round != 2 || len(state.Hand) != 2 || state.LastTrick.Winner != 1 || len(state.Trick) != 0 {
			t.Errorf("the round ended with %v", state)
		}
		next := []*actortest.Probe{g.ann, g.ben}[state.GetTurn()]
		if isAsked(g.latest(next)) {
			t.Error("a seat is asked during the pause")
		}
		g.refused(next, placeBid(6, 0), messages.ErrorCode_ERROR_CODE_NOT_YOUR_TURN)
		g.Advance(1499 * time.Millisecond)
		actortest.ExpectNone[*messages.GameState](next)
		g.Advance(time.Millisecond)
		if again := actortest.Expect[*messages.GameState](next); again.Seq != 6 || !isAsked(again) {
			t.Errorf("after the pause came %v", again)
		}
	})
}

func TestTheLastCardFinishesTheGame(t *testing.T) {
	withGame(t, &messages.Options{Rounds: 1}, func(t *testing.T, g *gameTable) {
		g.playFirstRound()
		actortest.Expect[*messages.GameFinished](g.lobby)
		g.Advance(time.Hour)
		if states := actortest.All[*messages.GameState](g.ben); len(states) != 1 || states[0].Phase != messages.Phase_PHASE_FINISHED {
			t.Errorf("the game ended with %v", states)
		}
		g.refused(g.ann, &messages.PauseGame{}, messages.ErrorCode_ERROR_CODE_NOT_ALLOWED)
	})
}

func TestAPauseStopsEveryClock(t *testing.T) {
	withGame(t, &messages.Options{TurnSeconds: 40}, func(t *testing.T, g *gameTable) {
		g.away(0)
		g.Advance(20 * time.Second)
		g.do(g.ben, &messages.PauseGame{})
		g.Advance(5 * time.Minute)
		actortest.ExpectNone[*messages.DecideMove](g.Bridge)
		g.do(g.ben, &messages.ResumeGame{})
		if state := g.latest(g.ben); state.Paused || state.GetTurnElapsedMs() != 20_000 || state.Seats[0].StandIn {
			t.Errorf("resumed as %v", state)
		}
		g.Advance(10 * time.Second)
		actortest.Expect[*messages.DecideMove](g.Bridge)
	})
}

func TestAPauseMakesABotsAnswerVoid(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		g.do(g.ann, placeBid(0, 0))
		g.do(g.ben, placeBid(1, 0))
		g.do(g.ann, &messages.PauseGame{})
		g.botDecides(bidMove(1))
		g.refused(g.ann, playCard(2, messages.Card_CARD_RED_7), messages.ErrorCode_ERROR_CODE_NOT_YOUR_TURN)
		g.Advance(time.Minute)
		g.do(g.ben, &messages.ResumeGame{})
		g.botPlays(bidMove(0))
		if bid := g.latest(g.ann).Seats[2].Bid; bid == nil || *bid != 0 {
			t.Errorf("the bot bid %v", bid)
		}
	})
}

func TestPausesAreRationed(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		for range 5 {
			g.do(g.ann, &messages.PauseGame{})
			g.ann.Request(g.game, &messages.PauseGame{})
			g.do(g.ben, &messages.ResumeGame{})
		}
		if ann, ben := g.latest(g.ann).PausesLeft, g.latest(g.ben).PausesLeft; ann != 0 || ben != 5 {
			t.Errorf("pauses left: %d and %d", ann, ben)
		}
		g.refused(g.ann, &messages.PauseGame{}, messages.ErrorCode_ERROR_CODE_NOT_ALLOWED)
	})
}

func TestAStandInCoversUntilThePlayerReturns(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		g.away(0)
		g.Advance(30*time.Second - time.Millisecond)
		actortest.ExpectNone[*messages.DecideMove](g.Bridge)
		g.Advance(time.Millisecond)
		if !g.latest(g.ben).Seats[0].StandIn {
			t.Error("Ben does not see the stand-in")
		}

		g.tellRoster(func(r *messages.Roster) { r.Seats[0].Visit++ })
		g.botDecides(bidMove(1))
		actortest.ExpectNone[*messages.Commit](g.Journal)
		actortest.Expect[*messages.Scoreboard](g.ann)
		if !isAsked(g.latest(g.ann)) || g.latest(g.ben).Seats[0].StandIn {
			t.Error("Ann has not got her seat back")
		}
	})
}

func TestAGameWithoutPlayersStandsStill(t *testing.T) {
	withGame(t, &messages.Options{TurnSeconds: 5}, func(_ *testing.T, g *gameTable) {
		g.away(0, 1)
		g.Advance(5 * time.Minute)
		actortest.ExpectNone[*messages.DecideMove](g.Bridge)
		actortest.ExpectNone[*messages.Commit](g.Journal)
	})
}

func TestABotMovesWhenTheTurnRunsOut(t *testing.T) {
	withGame(t, &messages.Options{TurnSeconds: 5}, func(t *testing.T, g *gameTable) {
		g.Advance(5*time.Second - time.Millisecond)
		actortest.ExpectNone[*messages.DecideMove](g.Bridge)
		g.Advance(time.Millisecond)
		g.botDecides(bidMove(1))
		g.store()
		if ann := g.latest(g.ann).Seats[0]; ann.GetBid() != 1 || ann.StandIn {
			t.Errorf("Ann's seat is %v", ann)
		}
	})
}

func TestAnotherPlayerMayCoverASeatAfterAMinute(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		cover := &messages.CoverSeat{Seat: new(int32(0))}
		g.Advance(45 * time.Second)
		if wait := g.refused(g.ben, cover, messages.ErrorCode_ERROR_CODE_NOT_ALLOWED).RetryAfterMs; wait/1000 != 15 {
			t.Errorf("told to wait %d ms", wait)
		}
		g.Advance(15 * time.Second)
		g.refused(g.ann, &messages.CoverSeat{Seat: new(int32(1))}, messages.ErrorCode_ERROR_CODE_NOT_ALLOWED)
		g.do(g.ben, cover)
		g.botDecides(bidMove(0))
		g.store()
		if state := g.latest(g.ann); state.Seq != 1 || !state.Seats[0].StandIn {
			t.Errorf("covered as %v", state)
		}
		g.do(g.ann, &messages.ReclaimSeat{})
		if g.latest(g.ben).Seats[0].StandIn {
			t.Error("Ann cannot take her seat back")
		}
	})
}

func TestTakingASeatBackDoesNotStallTheTurnThatWasCovered(t *testing.T) {
	for name, takeBack := range map[string]func(*gameTable){
		"asks":    func(g *gameTable) { g.do(g.ann, &messages.ReclaimSeat{}) },
		"returns": func(g *gameTable) { g.tellRoster(func(r *messages.Roster) { r.Seats[0].Visit++ }) },
	} {
		t.Run(name, func(t *testing.T) {
			withGame(t, nil, func(t *testing.T, g *gameTable) {
				g.Advance(time.Minute)
				g.do(g.ben, &messages.CoverSeat{Seat: new(int32(0))})
				takeBack(g)
				g.botDecides(bidMove(0))
				g.store()
				if state := g.latest(g.ben); state.Seq != 1 || state.Seats[0].StandIn {
					t.Errorf("the game stands at %v", state)
				}
			})
		})
	}
}

// Or it could be parked on a bot's turn, with nobody asked for the move that would wake it.
func TestAGameThatHasAskedToBeParkedMakesNoMoreMoves(t *testing.T) {
	withGame(t, nil, func(_ *testing.T, g *gameTable) {
		g.Advance(10 * time.Minute)
		actortest.Expect[*messages.GameIdle](g.lobby)
		g.ann.Request(g.game, placeBid(0, 0))
		g.Advance(5 * time.Second)
		actortest.ExpectNone[*messages.Commit](g.Journal)
	})
}

func TestAGameGoesOnWithoutAUsableAnswerFromTheBridge(t *testing.T) {
	for name, bridge := range map[string]func(*gameTable){
		"silent":  func(g *gameTable) { g.Advance(6 * time.Second) },
		"illegal": func(g *gameTable) { g.botDecides(bidMove(9)); g.Advance(time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			withGame(t, nil, func(t *testing.T, g *gameTable) {
				g.do(g.ann, placeBid(0, 0))
				g.do(g.ben, placeBid(1, 0))
				bridge(g)
				g.store()
				if state := g.latest(g.ann); state.Seq != 3 {
					t.Errorf("the game stands at %v", state)
				}
			})
		})
	}
}

func TestATableSaysThatItWaitsForTheDatabase(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		g.ann.Request(g.game, placeBid(0, 1))
		g.Advance(3 * time.Second)
		if state := g.latest(g.ben); !state.Waiting || state.Seq != 0 || state.Seats[0].Bid != nil {
			t.Errorf("waiting as %v", state)
		}
		commits := actortest.All[*messages.Commit](g.Journal)
		if len(commits) != 4 || !proto.Equal(commits[0], commits[3]) {
			t.Fatalf("the commit was sent as %v", commits)
		}
		g.Journal.Reply(&messages.Committed{Id: commits[0].Id})
		g.Journal.Reply(&messages.Committed{Id: commits[0].Id})
		if states := actortest.All[*messages.GameState](g.ben); len(states) != 1 || states[0].Waiting || states[0].Seq != 1 {
			t.Errorf("went on as %v", states)
		}
	})
}

func TestAnOldCopyOfAGameShowsNothingAndGivesUp(t *testing.T) {
	withGame(t, nil, func(_ *testing.T, g *gameTable) {
		g.ann.Request(g.game, placeBid(0, 1))
		g.Journal.Reply(&messages.Committed{Id: actortest.Expect[*messages.Commit](g.Journal).Id, Fenced: true})
		actortest.Expect[*messages.Evict](g.lobby)
		g.ann.Request(g.game, placeBid(0, 1))
		actortest.ExpectNone[*messages.Commit](g.Journal)
		actortest.ExpectNone[*messages.GameState](g.ben)
	})
}

func TestAGameIsRebuiltFromItsJournalAfterAPanic(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		g.do(g.ann, placeBid(0, 1))
		g.do(g.ann, &messages.PauseGame{})
		before := g.latest(g.ann)
		g.clear()
		g.Crash("game")
		g.ben.Request(g.game, &messages.ResumeGame{})
		g.rebuild()
		if after := g.latest(g.ann); !proto.Equal(after, before) {
			t.Errorf("was %v, is %v", before, after)
		}
		if !actortest.Expect[*messages.Deliver](g.ben).Afresh {
			t.Error("Ben's connection is left waiting for its answer")
		}
	})
}

func TestABotThatWasCalledInStaysThroughARestart(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		g.Advance(time.Minute)
		g.do(g.ben, &messages.CoverSeat{Seat: new(int32(0))})
		g.do(g.ann, &messages.ReclaimSeat{})
		g.Bridge.Clear()
		g.Crash("game")
		g.ben.Request(g.game, &messages.PauseGame{})
		g.rebuild()
		g.botPlays(bidMove(1))
		if state := g.latest(g.ben); state.Seats[0].GetBid() != 1 || state.Seats[0].StandIn {
			t.Errorf("the game stands at %v", state)
		}
	})
}

func TestARepeatOfAStoredRequestIsAnsweredAndNotDoneAgain(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		pause := &messages.ClientMessage{Kind: &messages.ClientMessage_PauseGame{PauseGame: &messages.PauseGame{}}}
		g.ann.Send(g.game, &messages.Request{Id: 70, Key: 70, Player: "ann", Message: pause})
		g.store()
		g.do(g.ben, &messages.ResumeGame{})
		g.Crash("game")
		g.ben.Request(g.game, &messages.PauseGame{})
		g.rebuild()
		g.clear()

		g.ann.Send(g.game, &messages.Request{Id: 71, Key: 70, Player: "ann", Message: pause})
		actortest.ExpectNone[*messages.Commit](g.Journal)
		if answer := actortest.Expect[*messages.Deliver](g.ann); answer.Answers != 71 || len(answer.Messages) > 0 {
			t.Errorf("answered with %v", answer)
		}
	})
}

func TestAJournalThatBreaksTheRulesIsReported(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		ann := k.Probe("ann")
		events := k.Events(actortest.Deal{Hands: []string{"red_7", "red_8", "blue_2"}, Turned: "green_5"})
		events[1].GetDeal().Hands[1].Cards[0] = messages.Card_CARD_RED_7
		lobby := k.Probe("lobby")
		game := k.Spawn(actors.Game(k.Env, actors.GameSetup{Lobby: lobby.PID, Code: actortest.Code, Number: 1, Seats: 3}))
		lobby.Send(game, actortest.Roster(ann, nil, nil))
		k.Journal.Reply(&messages.GameLoaded{Id: actortest.Expect[*messages.LoadGame](k.Journal).Id, Events: events})
		if reason := actortest.Expect[*messages.GameBroken](lobby).Reason; reason != "event 1: refused as bad_deal" {
			t.Errorf("broken by %q", reason)
		}
		actortest.ExpectNone[*messages.GameState](ann)
	})
}

func TestADamagedGameIgnoresTheRosterThatComesAfterIt(t *testing.T) {
	actortest.Run(t, nil, func(_ *testing.T, k *actortest.Kit) {
		ann, lobby := k.Probe("ann"), k.Probe("lobby")
		game := k.Spawn(actors.Game(k.Env, actors.GameSetup{Lobby: lobby.PID, Code: actortest.Code, Number: 1, Seats: 3}))
		k.Journal.Reply(&messages.GameLoaded{Id: actortest.Expect[*messages.LoadGame](k.Journal).Id, Damage: "wrong checksum"})
		lobby.Send(game, actortest.Roster(ann, nil, nil))
		actortest.Expect[*messages.GameBroken](lobby)
		actortest.ExpectNone[*messages.GameState](ann)
	})
}

func TestAWatcherSeesNoHand(t *testing.T) {
	withGame(t, nil, func(t *testing.T, g *gameTable) {
		eve := g.Probe("eve")
		g.tellRoster(func(r *messages.Roster) { r.Watchers = actortest.Roster(eve).Seats })
		actortest.ExpectNone[*messages.GameState](g.ann)
		g.do(g.ann, placeBid(0, 1))
		states := actortest.All[*messages.GameState](eve)
		if len(states) != 2 || slices.ContainsFunc(states, func(s *messages.GameState) bool { return s.You != nil || len(s.Hand) > 0 || isAsked(s) }) {
			t.Errorf("the watcher got %v", states)
		}
	})
}
