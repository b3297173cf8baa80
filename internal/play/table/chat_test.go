package table

import (
	"strings"
	"testing"

	"github.com/wizard/wizard/messages"
)

func TestANewSocketGetsOnlyAFewKiBOfEarlierChat(t *testing.T) {
	for length, want := range map[int]string{200: "abcdefghijklmnopqrst", 1200: "rst", 2400: "t"} {
		r := newRoom(t, "ada")
		for letter := 'a'; letter <= 't'; letter++ {
			r.ask("ada", &messages.ClientMessage{Kind: &messages.ClientMessage_Chat{Chat: &messages.Chat{Text: strings.Repeat(string(letter), length)}}})
		}
		watch := &messages.Enter{Id: 99, Key: 99, Player: "ben", Purpose: &messages.Enter_Watch{Watch: &messages.WatchLobby{}}}
		var got strings.Builder
		for _, told := range r.Enter(Conn{ID: "ben"}, watch, r.now).Tell {
			attached, _ := told.Body.(*messages.Attached)
			for _, m := range attached.GetMessages() {
				if line := m.GetChatMessage(); line != nil {
					got.WriteByte(line.Text[0])
				}
			}
		}
		if got.String() != want {
			t.Errorf("of lines of %d bytes, a watcher got %q, want %q", length, &got, want)
		}
	}
}
