package journal

import (
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wizard/wizard/internal/storage/store"
)

// history is a game's events from the first on, packed. Games repeat the same few hundred moves, so a
// move is kept as its number in a dictionary. Any other event is a 0, its length and itself.
type history struct {
	count  uint32
	packed []byte
	// witnessed says that the game was made here, so that with no events it has not been dealt.
	witnessed bool
}

const (
	// moveField is that of a move in messages.Event. Short deals would fill the dictionary, and never come again.
	moveField = 3
	maxWords  = 4096
	// A history grows by this much at a time. Doubling would leave a third of the room unused.
	historyStep = 256
)

// dictionary numbers moves from 1. Its zero value is ready.
type dictionary struct {
	numbers map[string]uint64
	words   []string
}

// number returns 0 for an event that the dictionary does not take.
func (d *dictionary) number(event []byte) uint64 {
	if field, _, _ := protowire.ConsumeTag(event); field != moveField {
		return 0
	}
	if number, known := d.numbers[string(event)]; known || len(d.words) == maxWords {
		return number
	}
	if d.numbers == nil {
		d.numbers = map[string]uint64{}
	}
	word := string(event)
	d.words = append(d.words, word)
	d.numbers[word] = uint64(len(d.words))
	return uint64(len(d.words))
}

// extend adds the events that are new. After a gap the history is of no use, and it is emptied.
func (h *history) extend(run store.Run, d *dictionary) {
	if run.First > h.count {
		*h = history{}
		return
	}
	for number, body := run.First, run.Body; len(body) > 0; number++ {
		event, n := protowire.ConsumeBytes(body)
		if n < 0 {
			return
		}
		if body = body[n:]; number < h.count {
			continue
		}
		if cap(h.packed)-len(h.packed) < n+2 {
			h.packed = append(make([]byte, 0, len(h.packed)+n+historyStep), h.packed...)
		}
		word := d.number(event)
		if h.packed = protowire.AppendVarint(h.packed, word); word == 0 {
			h.packed = protowire.AppendBytes(h.packed, event)
		}
		h.count++
	}
}

func (h *history) unpack(game uint64, d *dictionary) store.Run {
	run := store.Run{Game: game, Count: h.count}
	for packed := h.packed; len(packed) > 0; {
		word, n := protowire.ConsumeVarint(packed)
		if packed = packed[n:]; word != 0 {
			run.Body = protowire.AppendString(run.Body, d.words[word-1])
			continue
		}
		_, n = protowire.ConsumeBytes(packed)
		run.Body, packed = append(run.Body, packed[:n]...), packed[n:]
	}
	return run
}
