package tables

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestChatReachesTheTableAndNeitherDiskNorLog(t *testing.T) {
	dir := t.TempDir()
	virtual(t, rig.Settings{"DATA_DIR": dir}, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 1)
		eve := arrive(t, s).do(&messages.WatchLobby{Code: ann.lobby.Code})
		eve.refusedFor(&messages.Chat{Text: "psst"}, "not_seated")
		ben.refusedFor(&messages.Chat{Text: strings.Repeat("ä", 301)}, "chat_too_long")
		ben.do(&messages.Chat{Text: " <b>secret</b>\r\nword\u202e "})
		for _, p := range []*person{ann, ben, eve} {
			if lines := p.catchUp().chat; len(lines) != 1 || lines[0].Text != "<b>secret</b> word" || lines[0].Name != "Ben" || lines[0].SeatId != ann.seatID(1) {
				t.Fatalf("heard %v", lines)
			}
		}
		for i := range 25 {
			ann.do(&messages.Chat{Text: fmt.Sprint("secret ", i)})
			wait(time.Second)
		}
		ben.catchUp().chat = nil
		if ben.comeBack(); len(ben.chat) != 20 || ben.chat[19].Text != "secret 24" || !ben.chat[19].Earlier {
			t.Errorf("after a reload: %v", ben.chat)
		}
		play(theEnd, ann, ben)

		kept := []byte(s.Log.String())
		files, _ := filepath.Glob(filepath.Join(dir, "wizard.db*"))
		for _, file := range files {
			content, _ := os.ReadFile(file)
			kept = append(kept, content...)
		}
		if !bytes.Contains(kept, []byte("Merlin")) || bytes.Contains(kept, []byte("secret 2")) {
			t.Error("the database and the log should hold the seats, and no chat")
		}
	})
}

func TestChatGoesOnWhileACommitStalls(t *testing.T) {
	stalling(t, nil, func(t *testing.T, s *rig.Inside, stall func(time.Duration)) {
		ann, ben := gathered(t, s)
		stall(10 * time.Second)
		ann.do(&messages.AddBot{})
		if ben.do(&messages.Chat{Text: "Slow today"}); len(ann.catchUp().chat) != 1 {
			t.Error("the line waits for the disk")
		}
		wait(10 * time.Second)
	})
}

func TestChatAndOpenTablesCanBeSwitchedOff(t *testing.T) {
	virtual(t, rig.Settings{"CHAT": "off", "OPEN_TABLES": "off"}, func(t *testing.T, s *rig.Inside) {
		ann, _ := gathered(t, s)
		ann.refusedFor(&messages.Chat{Text: "Hello"}, "chat_off")
		ann.refusedFor(&messages.ListOpenTables{}, "open_tables_off")
		ann.refusedFor(&messages.SetOptions{Open: new(true)}, "open_tables_off")
		if ann.Welcome.Chat || ann.Welcome.OpenTables {
			t.Errorf("welcomed with %v", ann.Welcome)
		}
	})
}

func TestAPeekChangesNothingAndWorksFromAnotherSeat(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, _ := gathered(t, s)
		cy := arrive(t, s).do(&messages.CreateLobby{Name: "Cy"})
		own, peek := cy.lobby.Code, &messages.PeekLobby{Code: ann.lobby.Code}
		ann.catchUp().heard = nil
		if info := cy.do(peek).info; !info.CanJoin || !info.CanWatch || len(info.Seats) != 3 || len(ann.catchUp().heard) > 0 {
			t.Errorf("a peek shows %v, and the table hears %v", info, ann.heard)
		}
		ann.do(&messages.StartGame{})
		if info := cy.do(peek).info; info.CanJoin || !info.CanWatch || info.Stage != messages.Stage_STAGE_RUNNING {
			t.Errorf("a peek at a game shows %v", info)
		}
		for range 20 {
			cy.refused(&messages.PeekLobby{Code: "BBBBBB"}, notFound)
		}
		cy.refusedFor(peek, "wrong_guesses")
		if cy.do(&messages.AddBot{}).lobby.Code != own {
			t.Errorf("Cy is at %v", cy.lobby)
		}
	})
}

func TestATableIsListedWhileAStrangerCouldSitDown(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, _ := gathered(t, s)
		stranger := arrive(t, s)
		listed := func(when string, want bool) {
			t.Helper()
			tables := stranger.do(&messages.ListOpenTables{}).tables.Tables
			if (len(tables) == 1) != want || want && (tables[0].Code != ann.lobby.Code || len(tables[0].Seats) != len(ann.lobby.Seats)) {
				t.Errorf("%s the list is %v", when, tables)
			}
		}
		listed("at first", false)
		ann.do(&messages.SetOptions{Open: new(true)})
		wait(5 * time.Minute)
		listed("once open", true)
		ann.do(&messages.SetOptions{Locked: new(true)})
		listed("while locked", false)
		ann.do(&messages.SetOptions{Locked: new(false)}, &messages.AddBot{}, &messages.AddBot{}, &messages.AddBot{})
		listed("while full", false)
		ann.do(&messages.RemoveSeat{SeatId: new(ann.seatID(5))}).Drop()
		wait(time.Second)
		listed("without the host", false)
		ann.comeBack()
		listed("with the host back", true)
		ann.do(&messages.StartGame{})
		listed("during the game", false)
	})
}

func TestTheListHoldsTheFiftyTablesThatHaveWaitedLongest(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		var codes, listed []string
		for range 52 {
			codes = append(codes, arrive(t, s).do(&messages.CreateLobby{Name: "Ann"}, &messages.SetOptions{Open: new(true)}).lobby.Code)
		}
		for _, table := range arrive(t, s).do(&messages.ListOpenTables{}).tables.Tables {
			listed = append(listed, table.Code)
		}
		if !slices.Equal(listed, codes[:50]) {
			t.Errorf("listed %v of %v", listed, codes)
		}
	})
}
