package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wizard/wizard/internal/play/rules"
)

// maxLine leaves ample room for other keys: the largest round takes under 2 KB.
const maxLine = 8 << 20

// Replay plays each round of a record through the rules, and yields its result. The first error ends it.
func Replay(r io.Reader) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		// The mark tells UTF-8 from the UTF-16 that PowerShell's > writes.
		lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		lines.Buffer(nil, maxLine)
		lines.Split(splitLines())
		number := 1
		for ; lines.Scan(); number++ {
			// Files that were joined have marks in the middle, and DOS tools end one with ^Z.
			text := bytes.TrimSpace(bytes.Trim(lines.Bytes(), "\ufeff\x1a"))
			if len(text) == 0 {
				continue
			}
			result, err := replayLine(text)
			if err != nil {
				// A read that fails cuts its line short, and is the true cause.
				yield(Result{}, fmt.Errorf("line %d: %w", number, cmp.Or(lines.Err(), err)))
				return
			}
			if !yield(result, nil) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Result{}, fmt.Errorf("line %d: longer than %d MiB; a record has one round a line", number, maxLine>>20))
		} else if err != nil {
			yield(Result{}, fmt.Errorf("line %d: %w", number, err))
		}
	}
}

// splitLines ends a line at LF, CRLF or a lone CR.
func splitLines() bufio.SplitFunc {
	searched := 0 // so that a long line is not searched again after every read
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := bytes.IndexAny(data[searched:], "\r\n")
		if end < 0 && !atEOF {
			searched = len(data)
			return 0, nil, nil
		}
		end, searched = end+searched, 0
		if end >= 0 && data[end] == '\r' && end+1 < len(data) && data[end+1] != '\n' {
			return end + 1, data[:end], nil
		}
		return bufio.ScanLines(data, atEOF)
	}
}

// fields reads the keys of one line, and keeps the first fault. A struct would not do: encoding/json
// reads a missing number, or a null, as 0.
type fields struct {
	raw map[string]json.RawMessage
	err error
}

func parseLine(text []byte) (round, error) {
	var f fields
	if text[0] != '{' {
		return round{}, errors.New("not a JSON object; a record has one round a line")
	}
	if err := json.Unmarshal(text, &f.raw); err != nil {
		return round{}, fmt.Errorf("not one whole JSON object (%w); a record has one round a line", err)
	}
	r := round{players: f.number("players"), ordinal: f.number("round"), dealer: f.number("dealer")}
	r.cards = r.ordinal
	_ = json.Unmarshal(f.raw["cards"], (*whole)(&r.cards)) // other keys are allowed, so only a number counts
	r.options = f.options()
	for seat, hand := range read[[][]string](&f, "hands", "a list of cards for each seat") {
		r.hands = append(r.hands, f.heldCards(fmt.Sprintf("hand of seat %d", seat), hand...))
	}
	if string(f.raw["turned"]) != "null" {
		r.turned = f.heldCards("turned", read[string](&f, "turned", "a card or null"))[0]
	}
	r.trump = f.suit("trump")
	r.bids = f.numbers("bids")
	r.plays = f.cards("plays", read[[]string](&f, "plays", "a list of cards")...)
	if f.has("passes") {
		r.passes = f.heldCards("passes", read[[]string](&f, "passes", "a card for each seat")...)
	}
	if f.has("bid_change") {
		r.bidChange = f.number("bid_change")
	}
	if f.has("tricks") {
		r.tricks = f.numbers("tricks")
	}
	if f.has("scores") {
		r.scores = f.numbers("scores")
	}
	return r, f.err
}

func (f *fields) fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf(format, args...)
	}
}

func (f *fields) has(key string) bool { return f.raw[key] != nil && string(f.raw[key]) != "null" }

func read[T any](f *fields, key, want string) (value T) {
	if f.raw[key] == nil {
		f.fail("%q is missing", key)
	} else if !f.has(key) || json.Unmarshal(f.raw[key], &value) != nil {
		f.fail("%q must be %s", key, want)
	}
	return value
}

// whole also reads 3.0, which is how data frames write a whole number.
type whole int

func (w *whole) UnmarshalJSON(text []byte) error {
	n, err := strconv.ParseFloat(string(text), 64)
	if err != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		return errors.New("not a whole number")
	}
	*w = whole(n)
	return nil
}

func (f *fields) number(key string) int { return int(read[whole](f, key, "a whole number")) }

func (f *fields) numbers(key string) []int {
	numbers := []int{}
	for seat, n := range read[[]*whole](f, key, "a list of whole numbers") {
		if n == nil {
			f.fail("%q is null for seat %d", key, seat)
			break
		}
		numbers = append(numbers, int(*n))
	}
	return numbers
}

func (f *fields) suit(key string) rules.Suit {
	const want = "red, blue, green, yellow or none"
	s, err := rules.ParseSuit(tidy(read[string](f, key, want)))
	if err != nil {
		f.fail("%s: %w; it must be %s", key, err, want)
	}
	return s
}

func (f *fields) cards(where string, names ...string) []rules.Card {
	cards := make([]rules.Card, len(names))
	for i, name := range names {
		var err error
		if cards[i], err = rules.ParseCard(tidy(name)); err != nil {
			f.fail("%s: %w; cards are spelled like red_7, wizard and jester, and a choice like cloud:red", where, err)
		}
	}
	return cards
}

// heldCards reads cards that are not on the table, and so have no choice.
func (f *fields) heldCards(where string, names ...string) []rules.Card {
	cards := f.cards(where, names...)
	for _, c := range cards {
		if c != c.Held() {
			f.fail("%s: %s has a choice, which belongs only in \"plays\"", where, c)
		}
	}
	return cards
}

func tidy(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
