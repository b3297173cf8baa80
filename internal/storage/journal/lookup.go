package journal

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/storage/store"
	"github.com/wizard/wizard/messages"
)

// Each look-up copies from the backlog before it asks the store: whatever leaves the backlog
// meanwhile is in the store by then.

const tablesPage = 500

func (j *Journal) lookUp(ctx context.Context, request proto.Message) (proto.Message, error) {
	switch m := request.(type) {
	case *messages.LoadLobby:
		return j.loadLobby(ctx, m)
	case *messages.LoadGame:
		return j.loadGame(ctx, m.Id, m.Code, m.Game)
	case *messages.ExportGame:
		return j.exportGame(ctx, m)
	case *messages.FindSeat:
		return j.findSeat(ctx, m)
	case *messages.ListTables:
		return j.listTables(ctx, m)
	default:
		return j.loadQuotas(ctx, request.(*messages.LoadQuotas))
	}
}

// promisedFor returns what was answered for a lobby and is not yet stored.
func (j *Journal) promisedFor(code string) store.Change {
	j.mu.Lock()
	defer j.mu.Unlock()
	sum := store.Change{Keep: map[uint64]int64{}}
	for _, b := range []*batch{j.aside, j.flight, j.open} {
		if e := b.find(code); e != nil && e.promised {
			if e.Lobby != nil || e.Delete {
				sum.Lobby, sum.Delete = e.Lobby, e.Delete
			}
			maps.Copy(sum.Keep, e.Keep)
			sum.Runs = append(sum.Runs, e.Runs...)
		}
	}
	return sum
}

// promisedRows returns the rows that were answered and are not yet stored, with nil for a lobby that is gone.
func (j *Journal) promisedRows() map[string]*messages.LobbyRecord {
	j.mu.Lock()
	defer j.mu.Unlock()
	rows := map[string]*messages.LobbyRecord{}
	for _, b := range []*batch{j.aside, j.flight, j.open} {
		if b == nil || !b.promised {
			continue
		}
		for code, e := range b.entries {
			if e.promised && (e.Lobby != nil || e.Delete) {
				rows[code] = j.unexpired(e.Lobby)
			}
		}
	}
	return rows
}

func (j *Journal) unexpired(lobby *messages.LobbyRecord) *messages.LobbyRecord {
	if lobby.GetExpiresMs() <= j.Clock.Cutoff().UnixMilli() {
		return nil
	}
	return lobby
}

func (j *Journal) loadLobby(ctx context.Context, m *messages.LoadLobby) (*messages.LobbyLoaded, error) {
	promised := j.promisedFor(m.Code)
	create := m.Create || promised.Lobby != nil || j.knowsLobby(m.Code)
	claim, err := j.store.Claim(ctx, m.Code, create)
	if err != nil {
		return nil, err
	}
	if promised.Lobby != nil || promised.Delete {
		claim.Lobby, claim.Damage = proto.CloneOf(j.unexpired(promised.Lobby)), ""
	}
	j.reconcile(m.Code, &claim, create)
	if claim.Damage != "" {
		j.Log.Error().Str("lobby", m.Code).Str("damage", claim.Damage).Msg("a lobby's record is damaged")
	}
	return &messages.LobbyLoaded{Id: m.Id, Lobby: j.adjust(claim.Lobby), Epoch: claim.Epoch, Damage: claim.Damage, Fenced: claim.Fenced}, nil
}

// knowsLobby reports whether the lobby exists even if the store has no row for it. One that has
// stopped here may have been ended by another node since.
func (j *Journal) knowsLobby(code string) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	r := j.memory.lobbies[code]
	_, stale := j.stale[code]
	return r != nil && r.record != nil && (stale || j.local != nil || r.stoppedAt.IsZero())
}

// reconcile corrects a claim where memory knows better, and memory where it does not.
func (j *Journal) reconcile(code string, claim *store.Claim, created bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	missing := claim.Lobby == nil && claim.Damage == "" && !created
	switch r := j.memory.lobbies[code]; {
	case r == nil:
	case claim.Fenced || claim.Previous > r.epoch || missing:
		_, stale := j.stale[code]
		j.giveUp(code, stale)
	case j.open.changesRow(code) || j.flight.changesRow(code) || j.aside.changesRow(code):
		// The claim may have read a row that memory is about to get.
	default:
		if known := j.unexpired(r.lobby()); claim.Damage != "" || !proto.Equal(known, claim.Lobby) {
			claim.Lobby, claim.Damage = known, ""
			j.restoreOne(code)
		}
	}
	if claim.Lobby != nil {
		j.memory.setRecord(j.memory.claim(code, claim.Epoch), claim.Lobby)
	}
}

// adjust gives a lobby the time back that a step of the clock has taken. It returns nil if it has expired even so.
func (j *Journal) adjust(lobby *messages.LobbyRecord) *messages.LobbyRecord {
	if lobby == nil {
		return nil
	}
	lobby.ExpiresMs, lobby.GameExpiresMs = j.Clock.Adjust(lobby.ExpiresMs), j.Clock.Adjust(lobby.GameExpiresMs)
	for _, seat := range lobby.Seats {
		seat.ExpiresMs = j.Clock.Adjust(seat.ExpiresMs)
		lobby.ExpiresMs = max(lobby.ExpiresMs, seat.ExpiresMs)
	}
	if lobby.ExpiresMs <= j.Clock.Now().UnixMilli() {
		return nil
	}
	return lobby
}

func (j *Journal) loadGame(ctx context.Context, id uint64, code string, game uint64) (*messages.GameLoaded, error) {
	promised := slices.DeleteFunc(j.promisedFor(code).Runs, func(run store.Run) bool { return run.Game != game })
	j.mu.Lock()
	known := j.memory.runs(code, game)
	j.mu.Unlock()

	loaded := &messages.GameLoaded{Id: id}
	runs, err := j.store.Runs(ctx, code, game)
	if err != nil && !errors.Is(err, store.ErrDamaged) {
		return nil, err
	}
	if runs = append(runs, promised...); err == nil {
		loaded.Events, err = store.Events(runs)
	}
	lacking := known != nil && (err != nil || len(loaded.Events) < int(known[0].Count))
	if lacking {
		runs = append(slices.DeleteFunc(runs, func(run store.Run) bool { return run.Damaged }), known...)
		loaded.Events, err = store.Events(runs)
	}
	if err != nil {
		loaded.Damage = err.Error()
		j.Log.Error().Str("lobby", code).Uint64("game", game).Str("damage", loaded.Damage).Msg("a game's record is damaged")
		return loaded, nil
	}

	j.mu.Lock()
	defer j.mu.Unlock()
	if r := j.memory.lobbies[code]; r != nil && r.stoppedAt.IsZero() {
		for _, run := range runs { // Events has sorted them
			j.memory.extend(r, run)
		}
		if lacking {
			j.restoreOne(code)
		}
	}
	return loaded, nil
}

func (j *Journal) exportGame(ctx context.Context, m *messages.ExportGame) (*messages.GameLoaded, error) {
	promised := j.promisedFor(m.Code)
	latest, err := j.store.LatestGame(ctx, m.Code)
	if err != nil {
		return nil, err
	}
	for game := range promised.Keep {
		latest = max(latest, game)
	}
	return j.loadGame(ctx, m.Id, m.Code, latest)
}

func (j *Journal) findSeat(ctx context.Context, m *messages.FindSeat) (*messages.SeatFound, error) {
	rows := j.promisedRows()
	seats, err := j.store.Seats(ctx, m.Player)
	if err != nil {
		return nil, err
	}
	seats = append(seats, j.rememberedSeat(m.Player)...)
	seats = slices.DeleteFunc(seats, func(seat store.Seat) bool {
		_, replaced := rows[seat.Code]
		return replaced
	})
	for _, lobby := range rows {
		seats = append(seats, store.SeatsIn(lobby, m.Player)...)
	}
	found := &messages.SeatFound{Id: m.Id}
	if len(seats) == 0 {
		return found, nil
	}
	if latest := slices.MaxFunc(seats, func(a, b store.Seat) int { return cmp.Compare(a.SinceMs, b.SinceMs) }); latest.SinceMs == store.Removed {
		found.RemovedFrom = latest.Code
	} else {
		found.Code = latest.Code
	}
	return found, nil
}

// rememberedSeat keeps a player from hearing that the seat is gone, when only the store has lost it.
func (j *Journal) rememberedSeat(player string) []store.Seat {
	j.mu.Lock()
	defer j.mu.Unlock()
	r := j.memory.seat(player)
	// A lobby that has stopped here may have changed on another node since.
	if r == nil || !r.stoppedAt.IsZero() && j.local == nil && j.restoring == nil {
		return nil
	}
	return store.SeatsIn(j.unexpired(r.lobby()), player)
}

func (j *Journal) listTables(ctx context.Context, m *messages.ListTables) (*messages.TablesListed, error) {
	rows := j.promisedRows()
	// Enough for a whole page, even if the backlog deletes all that it can.
	tables, err := j.store.Tables(ctx, m.After, tablesPage+len(rows))
	if err != nil {
		return nil, err
	}
	tables = slices.DeleteFunc(tables, func(table *messages.StoredTable) bool {
		_, replaced := rows[table.Lobby.Code]
		return replaced
	})
	for code, lobby := range rows {
		if lobby != nil && code > m.After {
			tables = append(tables, &messages.StoredTable{Lobby: proto.CloneOf(lobby)})
		}
	}
	slices.SortFunc(tables, func(a, b *messages.StoredTable) int { return cmp.Compare(a.Lobby.Code, b.Lobby.Code) })
	return &messages.TablesListed{Id: m.Id, Tables: tables[:min(len(tables), tablesPage)]}, nil
}

func (j *Journal) loadQuotas(ctx context.Context, m *messages.LoadQuotas) (*messages.QuotasLoaded, error) {
	full := map[string]int64{}
	j.mu.Lock()
	for _, b := range []*batch{j.aside, j.flight, j.open} {
		if b != nil {
			for address, quota := range b.quotas {
				full[address] = max(full[address], quota.FullMs)
			}
		}
	}
	j.mu.Unlock()

	// No lobby can be made until this is answered, and that is worse than a few too many.
	stored, err := j.store.Quotas(ctx)
	if err != nil && j.Board.StorageDegraded.Load() {
		return nil, err
	} else if err != nil {
		j.complain(ctx, err, "quotas cannot be read, so they start afresh")
		stored = nil
	}
	for _, quota := range stored {
		full[quota.Address] = max(full[quota.Address], quota.FullMs)
	}
	loaded := &messages.QuotasLoaded{Id: m.Id}
	for address, ms := range full {
		loaded.Quotas = append(loaded.Quotas, &messages.Quota{Address: address, FullMs: ms})
	}
	return loaded, nil
}
