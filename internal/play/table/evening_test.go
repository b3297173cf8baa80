package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wizard/wizard/messages"
)

// finishAs ends a game whose players are written as "name score place".
func finishAs(record *messages.LobbyRecord, id string, players ...string) {
	record.Seats, record.GameSeats = nil, int32(len(players))
	result := &messages.StoredResult{Id: id, Scores: make([]int32, len(players)), Places: make([]int32, len(players))}
	for i, player := range players {
		seat := &messages.SeatRecord{}
		_, _ = fmt.Sscan(player, &seat.Name, &result.Scores[i], &result.Places[i])
		addSeat(record, seat)
	}
	noteResult(record, result)
}

func standingsOf(record *messages.LobbyRecord) string {
	var lines []string
	for _, s := range record.Standings {
		lines = append(lines, fmt.Sprintf("%s %d/%d %d", s.Name, s.Wins, s.Games, s.Points))
	}
	return strings.Join(lines, ", ")
}

func TestStandingsGoByWinsAndThenPoints(t *testing.T) {
	record := &messages.LobbyRecord{}
	finishAs(record, "first", "Ann 50 1", "Ben 50 1", "Cy -20 3")
	finishAs(record, "second", "Di 200 2", "Ben 210 1", "Ann -60 3")
	if got, want := standingsOf(record), "Ben 2/2 260, Ann 1/2 -10, Di 0/1 200, Cy 0/1 -20"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALongEveningKeepsItsLastGamesAndAllWhoStillPlay(t *testing.T) {
	record := &messages.LobbyRecord{}
	for i := range 30 {
		finishAs(record, fmt.Sprint(i), fmt.Sprintf("Winner%d %d 1", i, 100-i), fmt.Sprintf("Guest%d 0 2", i), "Ann -10 3")
	}
	if games := record.Games; len(games) != keptGames || games[0].Result != "20" || games[keptGames-1].Result != "29" {
		t.Errorf("the games are %v", games)
	}
	got := standingsOf(record)
	if len(record.Standings) != keptStandings || !strings.HasSuffix(got, "Winner8 1/1 92, Winner29 1/1 71, Guest29 0/1 0, Ann 0/30 -300") {
		t.Errorf("the standings are %s", got)
	}
}
