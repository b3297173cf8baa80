package table

import (
	"cmp"
	"slices"

	"github.com/wizard/wizard/messages"
)

// The evening is the games that were finished at a table. It goes with every lobby_state, so it is kept small.
const (
	keptGames     = 10
	keptStandings = 12
)

// noteResult adds a game to the evening. Its seats are still on the table.
func noteResult(record *messages.LobbyRecord, result *messages.StoredResult) {
	game := &messages.PlayedGame{Result: result.Id}
	for i, seat := range record.Seats[:record.GameSeats] {
		game.Seats = append(game.Seats, &messages.PlayedSeat{SeatId: seat.Id, Name: seat.Name, Score: result.Scores[i], Place: result.Places[i]})
	}
	record.Games = append(record.Games[max(0, len(record.Games)+1-keptGames):], game)

	for _, seat := range game.Seats {
		standing := standingOf(record, seat)
		standing.SeatId, standing.Games, standing.Points = seat.SeatId, standing.Games+1, standing.Points+seat.Score
		if seat.Place == 1 {
			standing.Wins++
		}
	}
	slices.SortStableFunc(record.Standings, func(a, b *messages.Standing) int {
		return cmp.Or(cmp.Compare(b.Wins, a.Wins), cmp.Compare(b.Points, a.Points))
	})
	// Of those who did not play this game, the last make room.
	for i := len(record.Standings) - 1; len(record.Standings) > keptStandings; i-- {
		if !slices.ContainsFunc(game.Seats, func(seat *messages.PlayedSeat) bool { return seat.Name == record.Standings[i].Name }) {
			record.Standings = slices.Delete(record.Standings, i, i+1)
		}
	}
}

// standingOf goes by name, so that somebody who leaves and sits down again keeps their line.
func standingOf(record *messages.LobbyRecord, seat *messages.PlayedSeat) *messages.Standing {
	for _, standing := range record.Standings {
		if standing.Name == seat.Name {
			return standing
		}
	}
	standing := &messages.Standing{Name: seat.Name}
	record.Standings = append(record.Standings, standing)
	return standing
}

// upcomingResult is nil unless a game runs. With it, a player who misses the end finds the result even
// after their seat has expired.
func (t *Table) upcomingResult() *string {
	if !t.running() || t.settings.ResultID == nil {
		return nil
	}
	return new(t.settings.ResultID(t.code, t.record.Game))
}
