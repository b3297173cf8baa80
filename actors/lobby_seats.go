package actors

import (
	"slices"
	"time"

	"github.com/wizard/wizard/internal/play/clean"
	"github.com/wizard/wizard/messages"
)

var botNames = []string{"Merlin", "Circe", "Prospero", "Morgana", "Faust", "Medea"}

// seatOf returns the player's seat, or -1.
func seatOf(record *messages.LobbyRecord, player string) int {
	if player == "" {
		return -1
	}
	return slices.IndexFunc(record.GetSeats(), func(seat *messages.SeatRecord) bool { return seat.Player == player })
}

func humans(record *messages.LobbyRecord) int {
	count := 0
	for _, seat := range record.Seats {
		if seat.Player != "" {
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

func seatPlayer(record *messages.LobbyRecord, player, name string, now time.Time) {
	record.Seats = append(record.Seats, &messages.SeatRecord{Name: clean.Distinct(name, seatNames(record)), Player: player, SinceMs: now.UnixMilli()})
}

// seatBot needs a free seat. There are as many names as seats.
func seatBot(record *messages.LobbyRecord, agent string) {
	taken := seatNames(record)
	name := botNames[slices.IndexFunc(botNames, func(name string) bool { return !slices.Contains(taken, name) })]
	record.Seats = append(record.Seats, &messages.SeatRecord{Name: clean.Distinct(name, taken), Agent: agent})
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
	record.Seats[seat] = &messages.SeatRecord{Name: old.Name, Agent: old.Agent, Vacated: record.Stage == messages.Stage_STAGE_FINISHED}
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

func tableFull() *messages.Error {
	return refusal(messages.ErrorCode_ERROR_CODE_LOBBY_FULL, "All six seats are taken.")
}
