package actors_test

import (
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

// admissionDesk is admission under test, with probes for its lobbies.
type admissionDesk struct {
	*actortest.Kit
	t   *testing.T
	pid *actor.PID
}

// withAdmission runs test on an admission that has found no lobbies and no stored quotas.
func withAdmission(t *testing.T, settings actortest.Settings, test func(t *testing.T, d *admissionDesk)) {
	t.Helper()
	withStartingAdmission(t, settings, func(t *testing.T, d *admissionDesk) {
		d.answerCall(0)
		d.answerQuotas()
		test(t, d)
	})
}

func withStartingAdmission(t *testing.T, settings actortest.Settings, test func(t *testing.T, d *admissionDesk)) {
	t.Helper()
	actortest.Run(t, settings, func(t *testing.T, k *actortest.Kit) {
		test(t, &admissionDesk{Kit: k, t: t, pid: k.Spawn(actors.Admission(k.Env))})
	})
}

func (d *admissionDesk) answerCall(lobbies int32) {
	d.t.Helper()
	actortest.Expect[*messages.RollCall](d.Lobbies)
	d.Lobbies.Clear()
	d.Lobbies.Send(d.pid, &messages.Called{Lobbies: lobbies})
}

func (d *admissionDesk) answerQuotas(quotas ...*messages.Quota) {
	d.t.Helper()
	id := actortest.Expect[*messages.LoadQuotas](d.Journal).Id
	d.Journal.Reply(&messages.QuotasLoaded{Id: id, Quotas: quotas})
}

func (d *admissionDesk) tell(level messages.Load) {
	d.Connections.Send(d.pid, &messages.LoadMeasured{Level: level})
}

// restart crashes admission and waits out its back-off.
func (d *admissionDesk) restart() {
	d.Crash("admission")
	d.Connections.Send(d.pid, &messages.Probe{})
	d.Advance(15 * time.Millisecond)
}

// newLobby asks for a lobby, and returns it with the refusal, if any.
func (d *admissionDesk) newLobby(address string) (*actortest.Probe, *messages.Error) {
	d.t.Helper()
	lobby := d.Probe("lobby")
	lobby.Send(d.pid, &messages.AdmitLobby{Id: 7, Address: address})
	return lobby, d.verdict(lobby)
}

func (d *admissionDesk) start(lobby *actortest.Probe, address string) *messages.Error {
	d.t.Helper()
	lobby.Send(d.pid, &messages.AdmitGame{Id: 7, Address: address})
	return d.verdict(lobby)
}

func (d *admissionDesk) verdict(lobby *actortest.Probe) *messages.Error {
	d.t.Helper()
	verdict := actortest.Expect[*messages.Verdict](lobby)
	if verdict.Id != 7 {
		d.t.Fatalf("the verdict has id %d, want 7", verdict.Id)
	}
	return verdict.Refusal
}

// woken is a lobby that has come from storage, and so has asked nobody.
func (d *admissionDesk) woken(address string, playing bool) *actortest.Probe {
	lobby := d.Probe("lobby")
	d.report(lobby, address, playing)
	return lobby
}

func (d *admissionDesk) report(lobby *actortest.Probe, address string, playing bool) {
	lobby.Send(d.pid, &messages.TableReport{Exists: true, Creator: address, Starter: address, Playing: playing, Sessions: 2})
}

// newGame asks for a game in a woken lobby.
func (d *admissionDesk) newGame(address string) (*actortest.Probe, *messages.Error) {
	d.t.Helper()
	lobby := d.woken(address, false)
	return lobby, d.start(lobby, address)
}

func (d *admissionDesk) admitted(lobby *actortest.Probe, refusal *messages.Error) *actortest.Probe {
	d.t.Helper()
	if refusal != nil {
		d.t.Fatalf("refused: %v", refusal)
	}
	return lobby
}

func (d *admissionDesk) busy(_ *actortest.Probe, refusal *messages.Error) time.Duration {
	d.t.Helper()
	return d.refusedWith(messages.ErrorCode_ERROR_CODE_BUSY, refusal)
}

func (d *admissionDesk) rateLimited(_ *actortest.Probe, refusal *messages.Error) time.Duration {
	d.t.Helper()
	return d.refusedWith(messages.ErrorCode_ERROR_CODE_RATE_LIMITED, refusal)
}

func (d *admissionDesk) refusedWith(code messages.ErrorCode, refusal *messages.Error) time.Duration {
	d.t.Helper()
	if refusal.GetCode() != code || refusal.RetryAfterMs <= 0 || refusal.Message == "" {
		d.t.Fatalf("got the refusal {%v}, want %v with a message and a time to wait", refusal, code)
	}
	return time.Duration(refusal.RetryAfterMs) * time.Millisecond
}

func (d *admissionDesk) wantBoard(lobbies, games int64, accepting bool) {
	d.t.Helper()
	b := d.Env.Board
	if b.Lobbies.Load() != lobbies || b.ActiveGames.Load() != games || b.AcceptingGames.Load() != accepting {
		d.t.Fatalf("the board has %d lobbies, %d games and accepting %v, want %d, %d and %v",
			b.Lobbies.Load(), b.ActiveGames.Load(), b.AcceptingGames.Load(), lobbies, games, accepting)
	}
}

func (d *admissionDesk) wantState(state string) {
	d.t.Helper()
	if got := d.Env.Board.Admission.Load(); got != state {
		d.t.Fatalf("admission is %s, want %s", got, state)
	}
}
