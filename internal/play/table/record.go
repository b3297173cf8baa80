package table

import (
	"slices"
	"strconv"

	"github.com/wizard/wizard/internal/play/clean"
	"github.com/wizard/wizard/messages"
)

// This file reads and edits a LobbyRecord, and knows nothing of who is connected.

var botNames = []string{"Merlin", "Circe", "Prospero", "Morgana", "Faust", "Medea"}

// A record keeps receipts and removals of this many people at most, and forgets the oldest.
const remembered = 16

// seatOf returns the player's seat, or -1.
func seatOf(record *messages.LobbyRecord, player string) int {
	if player == "" {
		return -1
	}
	return slices.IndexFunc(record.GetSeats(), func(seat *messages.SeatRecord) bool { return seat.Player == player })
}

func hostID(record *messages.LobbyRecord) string {
	if record == nil {
		return ""
	}
	return record.Seats[record.Host].Id
}

func humans(record *messages.LobbyRecord) (count int) {
	for _, seat := range record.Seats {
		if seat.Player != "" {
			count++
		}
	}
	return count
}

// seatsTaken leaves out the seats that go when the table moves on.
func seatsTaken(record *messages.LobbyRecord) (count int) {
	for _, seat := range record.Seats {
		if !seat.Vacated {
			count++
		}
	}
	return count
}

func seatNames(record *messages.LobbyRecord) []string {
	names := make([]string, len(record.Seats))
	for i, seat := range record.Seats {
		names[i] = seat.Name
	}
	return names
}

// identifySeats gives an id to each seat that has none, as in the records of the first release.
func identifySeats(record *messages.LobbyRecord) {
	for _, seat := range record.Seats {
		if seat.Id == "" {
			record.SeatsMade++
			seat.Id = "s" + strconv.Itoa(int(record.SeatsMade))
		}
	}
}

func addSeat(record *messages.LobbyRecord, seat *messages.SeatRecord) *messages.SeatRecord {
	seat.Name = clean.Distinct(seat.Name, seatNames(record))
	record.Seats = append(record.Seats, seat)
	identifySeats(record)
	return seat
}

func seatPlayer(record *messages.LobbyRecord, player, name string, sinceMs int64) *messages.SeatRecord {
	forgetRemoval(record, player)
	return addSeat(record, &messages.SeatRecord{Name: name, Player: player, SinceMs: sinceMs})
}

// seatBot needs a free seat. There are as many names as seats.
func seatBot(record *messages.LobbyRecord, agent string) {
	taken := seatNames(record)
	name := botNames[slices.IndexFunc(botNames, func(name string) bool { return !slices.Contains(taken, name) })]
	addSeat(record, &messages.SeatRecord{Name: name, Agent: agent})
}

// vacate frees a seat. One that was dealt to keeps its number and name while that game is on the
// table, and a bot takes it. If it was the host's, the role goes to a human, a present one if possible.
func vacate(record *messages.LobbyRecord, seat int, present func(player string) bool) {
	if int(record.Host) == seat {
		record.Host = int32(nextHost(record, present))
	}
	if record.Stage == messages.Stage_STAGE_GATHERING || seat >= int(record.GameSeats) {
		deleteSeat(record, seat)
		return
	}
	old := record.Seats[seat]
	record.Seats[seat] = &messages.SeatRecord{Id: old.Id, Name: old.Name, Agent: old.Agent, Vacated: true,
		Abandoned: old.Abandoned || old.Player != "" && isRunning(record)}
}

func deleteSeat(record *messages.LobbyRecord, seat int) {
	record.Seats = slices.Delete(record.Seats, seat, seat+1)
	if int(record.Host) > seat {
		record.Host--
	}
}

// nextHost is the first present human after the host, else the first absent one, else the host.
func nextHost(record *messages.LobbyRecord, present func(player string) bool) int {
	host := int(record.Host)
	next := host
	for step := 1; step < len(record.Seats); step++ {
		seat := (host + step) % len(record.Seats)
		switch player := record.Seats[seat].Player; {
		case player == "":
		case present(player):
			return seat
		case next == host:
			next = seat
		}
	}
	return next
}

// gather takes the game off the table.
func gather(record *messages.LobbyRecord) {
	record.Stage = messages.Stage_STAGE_GATHERING
	for seat := len(record.Seats) - 1; seat >= 0; seat-- {
		if record.Seats[seat].Vacated {
			deleteSeat(record, seat)
		}
	}
}

// markFailure says whether the players have yet to hear that the game has failed.
func markFailure(record *messages.LobbyRecord, failed bool) {
	for _, seat := range record.Seats {
		seat.GameFailed = failed && seat.Player != ""
	}
}

func noteReceipt(record *messages.LobbyRecord, player string, receipt uint32) {
	others := slices.DeleteFunc(record.Receipts, func(r *messages.Receipt) bool { return r.Player == player })
	record.Receipts = appendRemembered(others, &messages.Receipt{Player: player, Receipt: receipt})
}

func receiptsOf(record *messages.LobbyRecord) []uint32 {
	receipts := slices.Clone(record.GetGameReceipts())
	for _, r := range record.GetReceipts() {
		receipts = append(receipts, r.Receipt)
	}
	return receipts
}

func noteRemoval(record *messages.LobbyRecord, removal *messages.RemovedPlayer) {
	forgetRemoval(record, removal.Player)
	record.Removed = appendRemembered(record.Removed, removal)
}

func forgetRemoval(record *messages.LobbyRecord, player string) {
	record.Removed = slices.DeleteFunc(record.Removed, func(r *messages.RemovedPlayer) bool { return r.Player == player })
}

func removalOf(record *messages.LobbyRecord, player string) *messages.RemovedPlayer {
	for _, r := range record.GetRemoved() {
		if r.Player == player {
			return r
		}
	}
	return nil
}

func appendRemembered[T any](list []T, item T) []T {
	return append(list[max(0, len(list)+1-remembered):], item)
}
