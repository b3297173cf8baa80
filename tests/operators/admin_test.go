package operators_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// playUntilRound starts a game for one player and two bots, and stops at the player's first turn of that round.
func playUntilRound(t *testing.T, dialer rig.Dialer, round int32) (c *rig.Client, code string, state *messages.GameState) {
	t.Helper()
	c, code = createLobby(t, dialer, `Zoë "李" <b>`)
	c.Send(&messages.AddBot{})
	c.Send(&messages.AddBot{})
	c.Send(&messages.SetOptions{Rounds: new(int32(5))})
	c.Send(&messages.StartGame{})
	return c, code, playOn(t, c, nil, round)
}

// playOn plays from state, or from the next one, until the player's turn in that round or the game's end.
func playOn(t *testing.T, c *rig.Client, state *messages.GameState, round int32) *messages.GameState {
	t.Helper()
	for answered := int32(-1); ; state = rig.Expect[*messages.GameState](t, c) {
		if state == nil {
			continue
		}
		move := rig.AnyMove(state)
		if state.Phase == messages.Phase_PHASE_FINISHED || move != nil && state.Round >= round {
			return state
		}
		if move != nil && state.Seq > answered {
			answered = state.Seq
			c.Send(move)
		}
	}
}

const theEnd = 100

func TestLookingAtATableAndClosingIt(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"DATA_DIR": filepath.Join(t.TempDir(), strings.Repeat("long", 50))})
	settings := server.Settings
	if got := runAdmin(t, settings, "list", "--json"); got != "[]\n" {
		t.Errorf("an empty server lists %q", got)
	}
	c, code, _ := playUntilRound(t, server.Dialer(), 3)

	wantAll(t, runAdmin(t, settings, "status"), "Games        1 of 1000", "New games    accepted")
	wantAll(t, runAdmin(t, settings, "list"), code+"  running  yes", `"Zoë \"李\" <b>"`)
	wantAll(t, runAdmin(t, settings, "tree"), "── admission", "── lobbies", "└── "+code, "    └── game")

	record := filepath.Join(t.TempDir(), "game.jsonl")
	write(t, record, runAdmin(t, settings, "export", strings.ToLower(code[:3]+"-"+code[3:])))
	if replayed, stderr, status := rig.Run(t, nil, "replay", record); status != 0 || strings.Count(replayed, "\n") != 2 {
		t.Errorf("in round 3 the export must hold two rounds, but replays as:\n%s%s", replayed, stderr)
	}

	wantAll(t, runAdmin(t, settings, "close", code), "Closed "+code)
	if left := rig.Expect[*messages.Left](t, c); left.Reason != messages.LeftReason_LEFT_REASON_CLOSED {
		t.Errorf("the player hears %v", left)
	}
	server.AwaitHealth("the slot is free", func(h rig.Health) bool { return h.ActiveGames == 0 && h.Lobbies == 0 })
	if table := listed(t, settings, code); table.Code != "" {
		t.Errorf("still listed: %+v", table)
	}
	wantFailure(t, settings, "admin close "+code, 1, "no lobby has the code "+code)
	wantFailure(t, settings, "admin export AAAAAA", 1, "no game is stored under the code AAAAAA")
	wantFailure(t, settings, "admin close ../status", 2, "no lobby has this code")
}

func TestParkedTableCanBeListedExportedAndClosed(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	c, code, _ := playUntilRound(t, server.Dialer(), 2)
	server.Kill()
	wantFailure(t, server.Settings, "admin status", 1, "no server is running", server.Settings["DATA_DIR"])
	server.Start()

	if record := runAdmin(t, server.Settings, "export", code); strings.Count(record, "\n") != 1 {
		t.Errorf("in round 2 the export is:\n%s", record)
	}
	if table := listed(t, server.Settings, code); table.Stage != "running" || table.Awake || len(table.Seats) != 3 {
		t.Errorf("the parked table is listed as %+v", table)
	}
	runAdmin(t, server.Settings, "close", code)
	if welcome := server.Dialer().Hello(t, c.Welcome.Token).Welcome; welcome.Code != nil {
		t.Errorf("the player still has a seat at %s", welcome.GetCode())
	}
}

func TestDrainLetsGamesEnd(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	player, _, state := playUntilRound(t, server.Dialer(), 2)
	newcomer := server.Dialer().Hello(t, "")

	waiting := rig.Start(t, rig.Command(t, server.Settings, "admin", "drain", "--wait"))
	rig.Expect(t, newcomer, func(s *messages.ServerStatus) bool { return !s.AcceptingGames })
	newcomer.Send(&messages.CreateLobby{Name: "Ada"})
	rig.ExpectError(t, newcomer, messages.ErrorCode_ERROR_CODE_BUSY)
	rig.Eventually(t, "drain says that it waits", func() bool { return strings.Contains(waiting.Log(), "Games running: 1") })
	if waiting.Ended() {
		t.Error("drain --wait has not waited")
	}

	playOn(t, player, state, theEnd)
	if status := waiting.Wait(); status != 0 {
		t.Errorf("drain --wait ended with status %d", status)
	}
	if status := adminJSON[admin.Status](t, server.Settings, "undrain"); status.Draining || !status.AcceptingGames {
		t.Errorf("after undrain: %+v", status)
	}
	createLobby(t, server.Dialer(), "Ada")
}

func TestBackupInMidGameRestoresToAServerOnWhichItGoesOn(t *testing.T) {
	t.Parallel()
	old := rig.Serve(t, rig.Fast, rig.Roomy)
	player, code, before := playUntilRound(t, old.Dialer(), 3)
	var busy []*rig.Table
	for range 4 {
		busy = append(busy, rig.Play(t, game(old.Dialer())))
	}
	var seen []int
	for _, table := range busy {
		table.AwaitSeq(10)
		seen = append(seen, table.Seq())
	}
	backup := filepath.Join(t.TempDir(), "backup.db")
	runAdmin(t, old.Settings, "backup", backup)
	wantFailure(t, old.Settings, "admin restore "+backup, 1, "stop it first")
	playOn(t, player, before, theEnd)
	for _, table := range busy {
		table.Abandon()
	}
	old.Kill() // and so leaves a write-ahead log that does not belong to the backup

	elsewhere := rig.NewServer(t, rig.Fast, rig.Roomy, rig.Settings{"DATA_DIR": filepath.Join(t.TempDir(), "new")})
	for _, server := range []*rig.Server{elsewhere, old} {
		runAdmin(t, server.Settings, "restore", backup)
		server.Start()
		for i, table := range busy {
			if state := rig.Expect[*messages.GameState](t, server.Dialer().Hello(t, table.Token(0))); int(state.Seq) < seen[i] {
				t.Errorf("move %d was seen before the backup, which ends at %d", seen[i], state.Seq)
			}
		}
		c := server.Dialer().Hello(t, player.Welcome.Token)
		after := playOn(t, c, nil, 3)
		after.TurnElapsedMs, before.TurnElapsedMs = nil, nil // a real clock
		if after.String() != before.String() {
			t.Fatalf("%s was at\n%v\nand goes on at\n%v", code, before, after)
		}
		if last := playOn(t, c, after, theEnd); last.Round != 5 {
			t.Errorf("the game ended in round %d", last.Round)
		}
	}
	if kept, _ := filepath.Glob(filepath.Join(old.Settings["DATA_DIR"], "replaced-*", "wizard.db")); len(kept) != 1 {
		t.Error("the database that was replaced is gone")
	}
}

func TestBadBackupChangesNothing(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	_, code := createLobby(t, server.Dialer(), "Ada")
	good := runAdmin(t, server.Settings, "backup", "-")
	server.Kill()

	file := filepath.Join(t.TempDir(), "backup.db")
	for _, bad := range []string{"", "no such service\n", good[:len(good)/2], good[:len(good)-1], strings.ReplaceAll(good, "\n", "\r\n")} {
		write(t, file, bad)
		wantFailure(t, server.Settings, "admin restore "+file, 1, "the backup cannot be used")
	}
	server.Start()
	if listed(t, server.Settings, code).Code != code {
		t.Error("the lobby is lost")
	}
	server.Kill()

	must(t, os.RemoveAll(server.Settings["DATA_DIR"]))
	restore := rig.Command(t, server.Settings, "admin", "restore", "-")
	restore.Stdin = strings.NewReader(good)
	must(t, restore.Run())
	server.Start()
	if listed(t, server.Settings, code).Code != code {
		t.Error("the lobby is not in the backup that went through pipes")
	}
}
