package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

const (
	jsonType     = "application/json"
	protobufType = "application/x-protobuf"
	recordType   = "application/jsonl; charset=utf-8"
)

// summary's lists go by seat, but for Rounds.
type summary struct {
	Names      []string          `json:"names"`
	Bots       []bool            `json:"bots"`
	Options    json.RawMessage   `json:"options"`
	FinishedAt time.Time         `json:"finished_at"`
	Scores     []int32           `json:"scores"`
	Places     []int32           `json:"places"`
	ExactBids  []int             `json:"exact_bids"`
	Rounds     []json.RawMessage `json:"rounds"`
}

func writeSummary(w http.ResponseWriter, _ *http.Request, result *messages.StoredResult) error {
	lines, recordErr := recordOf(result)
	options, optionsErr := result.Options.JSON()
	game, replayErr := convert.Replay(result.Events)
	if err := errors.Join(recordErr, optionsErr, replayErr); err != nil {
		return err
	}
	s := summary{Names: result.Names, Bots: result.Bots, Options: options, FinishedAt: time.Unix(result.FinishedMs/1000, 0).UTC(),
		Scores: result.Scores, Places: result.Places}
	for seat := range game.Seats() {
		s.ExactBids = append(s.ExactBids, game.ExactBids(seat))
	}
	for line := range bytes.Lines(lines) {
		s.Rounds = append(s.Rounds, line)
	}
	body, err := json.Marshal(s)
	return send(w, jsonType, body, err)
}

func writeRecord(w http.ResponseWriter, _ *http.Request, result *messages.StoredResult) error {
	lines, err := recordOf(result)
	if err == nil {
		w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", record.FileName(result)))
	}
	return send(w, recordType, lines, err)
}

func recordOf(result *messages.StoredResult) ([]byte, error) {
	var lines bytes.Buffer
	err := record.WriteNamed(&lines, result.Events, result.Names)
	return lines.Bytes(), err
}

func writeRound(w http.ResponseWriter, r *http.Request, result *messages.StoredResult) error {
	seat := rules.Nobody
	if typed := r.URL.Query().Get("seat"); typed != "" {
		if seat = seatOf(typed, result); seat == rules.Nobody {
			http.Error(w, fmt.Sprintf("seat must be a number from 0 to %d.", len(result.Names)-1), http.StatusBadRequest)
			return nil
		}
	}
	round, _ := strconv.Atoi(r.PathValue("round")) // what is no number is no round
	replay, err := record.Positions(result.Events, round, seat)
	switch {
	case errors.Is(err, record.ErrNoSuchRound):
		http.Error(w, "That game has no such round. Rounds count from 1.", http.StatusNotFound)
		return nil
	case err != nil:
		return err
	case strings.Contains(r.Header.Get("Accept"), protobufType):
		body, err := proto.Marshal(replay)
		return send(w, protobufType, body, err)
	}
	body, err := replay.JSON()
	return send(w, jsonType, body, err)
}

// seatOf returns rules.Nobody for what is none of the game's seats.
func seatOf(typed string, result *messages.StoredResult) int {
	if seat, err := strconv.Atoi(typed); err == nil && seat >= 0 && seat < len(result.Names) {
		return seat
	}
	return rules.Nobody
}

// send takes a body together with the error of making it.
func send(w http.ResponseWriter, contentType string, body []byte, err error) error {
	if err == nil {
		w.Header().Set("Content-Type", contentType)
		_, _ = w.Write(body) // fails only if the asker has gone
	}
	return err
}
