package store

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// Run is a stretch of one game's events.
type Run struct {
	Game         uint64
	First, Count uint32
	// Body holds each event's length as a varint, and then the event.
	Body []byte
	// Damaged says that the stored checksum was wrong. Body is then empty.
	Damaged bool
}

// NewRun encodes events, of which the first has the given number.
func NewRun(game uint64, first uint32, events []*messages.Event) (Run, error) {
	run := Run{Game: game, First: first, Count: uint32(len(events)), Body: make([]byte, 0, 16)}
	for _, event := range events {
		var err error
		run.Body = protowire.AppendVarint(run.Body, uint64(proto.Size(event)))
		if run.Body, err = (proto.MarshalOptions{UseCachedSize: true}).MarshalAppend(run.Body, event); err != nil {
			return Run{}, err
		}
	}
	return run, nil
}

func (r Run) end() uint32 { return r.First + r.Count }

// Extend adds a run to a list, and joins it to the last one where it can. Events that the last one
// has already are left out. A copy of the list that was taken earlier stays valid.
func Extend(runs []Run, next Run) []Run {
	if len(runs) > 0 {
		last := &runs[len(runs)-1]
		if last.Game == next.Game && last.First <= next.First && next.First <= last.end() && !last.Damaged && !next.Damaged {
			if next.end() > last.end() {
				last.Body = append(last.Body, skipEvents(next.Body, last.end()-next.First)...)
				last.Count = next.end() - last.First
			}
			return runs
		}
	}
	// Clipped, so that growing it never writes into what the caller still holds.
	next.Body = slices.Clip(next.Body)
	return append(runs, next)
}

func skipEvents(body []byte, count uint32) []byte {
	for range count {
		_, n := protowire.ConsumeBytes(body)
		if n < 0 {
			return nil
		}
		body = body[n:]
	}
	return body
}

// Events decodes the runs of one game, which may overlap and come in any order. Its error is ErrDamaged.
func Events(runs []Run) ([]*messages.Event, error) {
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(b.Count, a.Count)) })
	var events []*messages.Event
	for _, run := range runs {
		have := uint32(len(events))
		if run.Damaged && run.First < have {
			continue // it has been stored again, in a run that begins earlier
		}
		if run.Damaged {
			return nil, fmt.Errorf("%w: wrong checksum from event %d", ErrDamaged, run.First)
		}
		if run.First > have {
			return nil, fmt.Errorf("%w: event %d is missing", ErrDamaged, have)
		}
		for body := skipEvents(run.Body, have-run.First); len(body) > 0; {
			event := &messages.Event{}
			encoded, n := protowire.ConsumeBytes(body)
			if n < 0 || proto.Unmarshal(encoded, event) != nil {
				return nil, fmt.Errorf("%w: event %d is unreadable", ErrDamaged, len(events))
			}
			events, body = append(events, event), body[n:]
		}
	}
	return events, nil
}

const checksumSize = 4

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// appendSealed appends a checksum and then the body. The checksum also covers where the body belongs.
func appendSealed(to []byte, code string, game uint64, first uint32, body []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(to, checksum(code, game, first, body)), body...)
}

func unseal(code string, game uint64, first uint32, sealed []byte) (body []byte, ok bool) {
	if len(sealed) < checksumSize {
		return nil, false
	}
	body = sealed[checksumSize:]
	return body, binary.LittleEndian.Uint32(sealed) == checksum(code, game, first, body)
}

func checksum(code string, game uint64, first uint32, body []byte) uint32 {
	place := append(make([]byte, 0, 32), code...)
	place = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(place, game), first)
	return crc32.Update(crc32.Checksum(place, castagnoli), castagnoli, body)
}

// sealRun keeps a damaged run damaged: what it returns for one is too short to pass.
func sealRun(code string, run Run) []byte {
	if run.Damaged {
		return []byte{0}
	}
	return appendSealed(nil, code, run.Game, run.First, run.Body)
}

func unsealRun(code string, game uint64, first uint32, sealed []byte) Run {
	run := Run{Game: game, First: first}
	body, ok := unseal(code, game, first, sealed)
	if !ok {
		run.Damaged = true
		return run
	}
	for run.Body = body; len(body) > 0; body = skipEvents(body, 1) {
		run.Count++
	}
	return run
}

func sealLobby(code string, lobby *messages.LobbyRecord) ([]byte, error) {
	body, err := proto.Marshal(lobby)
	return appendSealed(nil, code, 0, 0, body), err
}

// unsealLobby returns the lobby, or why it cannot be read.
func unsealLobby(code string, sealed []byte) (lobby *messages.LobbyRecord, damage string) {
	lobby = &messages.LobbyRecord{}
	body, ok := unseal(code, 0, 0, sealed)
	if !ok {
		return nil, ErrDamaged.Error() + ": wrong checksum"
	}
	if proto.Unmarshal(body, lobby) != nil {
		return nil, ErrDamaged.Error() + ": it is unreadable"
	}
	return lobby, ""
}

func storedTable(code, node string, sealed []byte) *messages.StoredTable {
	lobby, _ := unsealLobby(code, sealed)
	return &messages.StoredTable{Lobby: cmp.Or(lobby, &messages.LobbyRecord{Code: code}), Node: node}
}

// Removed is the SinceMs of somebody whom a lobby has yet to tell that they have lost their seat.
// It lies before that of any real seat.
const Removed = -1

// indexed returns those who must be able to find a lobby by their token. The lobby may be nil.
func indexed(lobby *messages.LobbyRecord) []*messages.SeatRecord {
	seats := slices.DeleteFunc(slices.Clone(lobby.GetSeats()), func(seat *messages.SeatRecord) bool { return seat.Player == "" })
	for _, removed := range lobby.GetRemoved() {
		if removed.Untold {
			seats = append(seats, &messages.SeatRecord{Player: removed.Player, SinceMs: Removed})
		}
	}
	return seats
}

// SeatsIn returns the player's seat in a lobby, or none. The lobby may be nil.
func SeatsIn(lobby *messages.LobbyRecord, player string) []Seat {
	for _, seat := range indexed(lobby) {
		if seat.Player == player {
			return []Seat{{Code: lobby.Code, SinceMs: seat.SinceMs}}
		}
	}
	return nil
}

// takeSpent is for one attempt only, since one that fails may still have gone through. If it has
// not, FullMs alone still holds all that was spent on this node.
func takeSpent(quota *messages.Quota) int64 {
	spent := quota.SpentMs
	quota.SpentMs = 0
	return spent
}
