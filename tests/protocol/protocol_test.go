package protocol

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/tests/internal/rig"
)

// needSeat are well-formed messages that only somebody with a seat may send.
var needSeat = []string{
	`add_bot`, `remove_seat "seat":1`, `set_options "quick":true`, `start_game`, `choose_trump "seq":0,"suit":"red"`,
	`place_bid "seq":0,"bid":0`, `play_card "seq":0,"card":"wizard"`, `pause_game`, `resume_game`, `return_to_lobby`,
	`cover_seat "seat":1`, `reclaim_seat`, `get_record`,
}

const dealt = "ada bob cy: lobby_state game_state"

func TestTheHandshake(t *testing.T) {
	onStage(t, nil, func(s *stage) {
		ada := s.connect("ada")
		for _, message := range append(needSeat, `ping`, `create_lobby "name":"Ada"`, `leave_lobby`) {
			ada.isRefused("not_allowed", message)
		}
		ada.isRefused("bad_message", `hello "token":7`)
		ada.says(`hello "token":"never issued","colour":"blue"`, "ada: welcome server_status")
		s.want("resumed", ada.welcome.Resumed, false)
		ada.isRefused("not_allowed", `hello`)
		ada.says(`ping`, "ada: pong")
		for _, message := range needSeat {
			ada.isRefused("not_allowed", message)
		}
		ada.says(`leave_lobby`, "ada: left/asked")

		tab := s.connect("tab")
		tab.says(fmt.Sprintf(`hello "token":%q`, ada.welcome.Token), "ada: replaced 4001; tab: welcome server_status")
		s.want("resumed", tab.welcome.Resumed, true)
	})
}

func TestGathering(t *testing.T) {
	onStage(t, rig.Settings{"CREATE_PASSWORD": "sesame"}, func(s *stage) {
		ada, bob, cy := s.greet("ada"), s.greet("bob"), s.greet("cy")
		s.want("needs_password", ada.welcome.NeedsPassword, true)
		ada.isRefused("wrong_password", `create_lobby "name":"Ada"`)
		ada.isRefused("bad_message", `create_lobby "name":" ","password":"sesame"`)
		ada.says(`create_lobby "name":" Ada ","password":"sesame"`, "ada: lobby_state")
		code := ada.lobby.Code
		ada.says(`create_lobby "name":"Other"`, "ada: lobby_state")
		s.want("code", ada.lobby.Code, code)
		ada.isRefused("not_allowed", `start_game`)

		for _, wrong := range []string{"AAAAAA", "A", "ünknown", "%00"} {
			bob.isRefused("not_found", fmt.Sprintf(`join_lobby "name":"Bob","code":%q`, wrong))
		}
		bob.says(fmt.Sprintf(`join_lobby "name":"ADA","code":" %s - %s"`, strings.ToLower(code[:3]), code[3:]), "ada bob: lobby_state")
		s.want("names", []string{bob.lobby.Seats[0].Name, bob.lobby.Seats[1].Name}, "[Ada ADA 2]")
		bob.says(ada.invitation("Bob"), "bob: lobby_state")
		for _, message := range needSeat {
			if message != `return_to_lobby` {
				bob.isRefused("not_allowed", message)
			}
		}

		ada.says(`set_options "rounds":2,"hidden_bids":true`, "ada bob: lobby_state")
		ada.isRefused("bad_message", `set_options "uneven_bids":true,"rounds":5`)
		ada.says(`set_options "quick":true,"rounds":null`, "ada bob: lobby_state")
		options := bob.lobby.Options
		s.want("options", []any{options.Rounds, options.Quick, options.HiddenBids, options.UnevenBids}, "[2 true true false]")

		ada.isRefused("bad_message", `remove_seat "seat":2`)
		for range 4 {
			ada.says(`add_bot "agent":"random"`, "ada bob: lobby_state")
		}
		ada.isRefused("lobby_full", `add_bot`)
		cy.isRefused("lobby_full", ada.invitation("Cy"))
		ada.says(`remove_seat "seat":1`, "ada: lobby_state; bob: left/removed")
		cy.says(ada.invitation("Cy"), "ada cy: lobby_state")
		ada.says(`leave_lobby`, "ada: left/asked; cy: lobby_state")
		s.want("host", cy.lobby.Host, cy.lobby.GetYou())
		cy.says(`leave_lobby`, "cy: left/asked")
		bob.isRefused("not_found", ada.invitation("Bob"))
	})
}

func TestBadMovesChangeNothing(t *testing.T) {
	onStage(t, nil, func(s *stage) {
		ada, bob, cy := s.table()
		ada.says(`start_game`, dealt)
		s.want("seq", ada.game.Seq, 0)
		for range 25 {
			p, move := s.asked()
			seq, other := p.game.Seq, []*person{bob, cy, ada}[p.game.GetYou()]
			for _, bad := range []string{`place_bid "seq":%d`, `place_bid "seq":%d,"bid":21`, `place_bid "seq":%d,"bid":"1"`,
				`play_card "seq":%d,"card":"purple_3"`, `choose_trump "seq":%d,"suit":"purple"`, `resign "seq":%d`} {
				p.isRefused("bad_message", fmt.Sprintf(bad, seq))
			}
			p.isRefused("illegal_move", fmt.Sprintf(`choose_trump "seq":%d,"suit":"none"`, seq))
			other.isRefused("stale", fmt.Sprintf(`place_bid "seq":%d,"bid":20`, seq+1))
			other.isRefused("not_your_turn", fmt.Sprintf(`place_bid "seq":%d,"bid":20`, seq))
			p.isRefused("illegal_move", fmt.Sprintf(`place_bid "seq":%d,"bid":20`, seq))

			round := p.game.Round
			p.send(move)
			heard := s.heard()
			s.want("what a move brings", heard, "ada bob cy: "+strings.Repeat("scoreboard ", int(p.game.Round-round))+"game_state")
			s.want("seq", other.game.Seq, seq+1)
			p.isRefused("stale", move)
		}
		for _, message := range []string{`add_bot`, `set_options "rounds":1`, `return_to_lobby`, `get_record`} {
			ada.isRefused("not_allowed", message)
		}
		s.greet("late").isRefused("not_allowed", ada.invitation("Late"))
	})
}

func TestNobodyIsAskedAfterATrick(t *testing.T) {
	onStage(t, rig.Settings{"TRICK_PAUSE": "1.5"}, func(s *stage) {
		ada, bob, cy := s.table()
		ada.says(`start_game`, dealt)
		s.want("the round's last move", s.playOn(), "ada bob cy: scoreboard game_state")
		before := ada.game
		s.want("round, cards, trick, last trick", []int{int(before.Round), len(before.Hand), len(before.Trick), len(before.LastTrick.Cards)}, "[2 2 0 3]")
		[]*person{ada, bob, cy}[before.GetTurn()].isRefused("not_your_turn", fmt.Sprintf(`place_bid "seq":%d,"bid":0`, before.Seq))
		time.Sleep(1500 * time.Millisecond)
		s.want("after the pause", s.heard(), "ada bob cy: game_state")
		s.want("seq", ada.game.Seq, before.Seq)
		p, _ := s.asked()
		s.want("somebody is asked", p != nil, true)
	})
}

func TestPausingAndCovering(t *testing.T) {
	onStage(t, rig.Settings{"AI_MOVE_DELAY": "10m"}, func(s *stage) {
		ada, bob, cy := s.table()
		ada.says(`start_game`, dealt)
		slow, move := s.asked()
		other := []*person{bob, cy, ada}[slow.game.GetYou()]
		for range 5 {
			other.says(`pause_game`, "ada bob cy: game_state")
			slow.isRefused("not_your_turn", move)
			slow.says(`resume_game`, "ada bob cy: game_state")
		}
		other.isRefused("not_allowed", `pause_game`)

		seat := slow.game.GetYou()
		cover := fmt.Sprintf(`cover_seat "seat":%d`, seat)
		other.isRefused("not_allowed", cover)
		time.Sleep(time.Minute)
		other.says(cover, "ada bob cy: game_state")
		s.want("stand_in", slow.game.Seats[seat].StandIn, true)
		slow.says(`reclaim_seat`, "ada bob cy: game_state")
		s.want("stand_in", slow.game.Seats[seat].StandIn, false)
	})
}

func TestWatching(t *testing.T) {
	onStage(t, nil, func(s *stage) {
		ada, _, _ := s.table()
		ada.says(`start_game`, dealt)
		watch := fmt.Sprintf(`watch_lobby "code":%q`, ada.lobby.Code)
		eye := s.greet("eye")
		eye.says(watch, "ada bob cy: lobby_state; eye: lobby_state scoreboard game_state")
		s.want("you and hand", []any{eye.lobby.You, eye.game.You, eye.game.Hand}, "[<nil> <nil> []]")
		for _, message := range needSeat {
			eye.isRefused("not_allowed", message)
		}
		for range 7 {
			s.greet("more").send(watch)
			s.heard()
		}
		s.greet("ninth").isRefused("lobby_full", watch)
		s.want("watchers", ada.lobby.Watchers, 8)
	})
}

func TestReturningToAFinishedGameAndARematch(t *testing.T) {
	onStage(t, nil, func(s *stage) {
		ada, bob, cy := s.table()
		ada.says(`set_options "rounds":2`, "ada bob cy: lobby_state")
		ada.says(`start_game`, dealt)
		s.want("the last move", s.playOn(), "ada bob cy: scoreboard game_state lobby_state")
		s.want("the end", []any{ada.game.Phase, ada.game.Turn, ada.lobby.Stage}, "[PHASE_FINISHED <nil> STAGE_FINISHED]")
		bob.says(`get_record`, "bob: game_record")
		s.want("lines in the record", strings.Count(bob.record, "\n"), 2)

		cy.client.Drop()
		s.want("a lost socket", s.heard(), "ada bob: lobby_state")
		s.want("connected", ada.lobby.Seats[2].Connected, false)
		again := s.connect("again")
		again.says(fmt.Sprintf(`hello "token":%q`, cy.welcome.Token),
			"ada bob: lobby_state; again: welcome server_status lobby_state scoreboard game_state")
		s.want("code", again.welcome.GetCode(), ada.lobby.Code)

		bob.says(`return_to_lobby`, "ada bob again: lobby_state")
		s.want("seats and rounds", []int{len(bob.lobby.Seats), int(bob.lobby.Options.Rounds)}, "[3 2]")
		ada.says(`start_game`, "ada bob again: lobby_state game_state")
		s.want("seq", again.game.Seq, 0)
	})
}
