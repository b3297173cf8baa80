package table

import (
	"cmp"
	"slices"
	"strconv"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/messages"
)

const (
	// chatLines are kept for those who reload. They are never stored, and go when the table leaves the memory.
	chatLines = 20
	// earlierChatBytes bounds the text that a new socket gets of them. Coming and going costs a watcher
	// only two messages, so it must not draw a large answer.
	earlierChatBytes = 4 << 10
)

func (t *Table) say(by Asker, r *messages.Request, seat int) *messages.Error {
	// The request's key is the line's id, so the line is its own receipt.
	id := strconv.FormatUint(cmp.Or(r.Key, r.Id), 36)
	if !slices.ContainsFunc(t.chat, func(line *messages.ChatMessage) bool { return line.Id == id }) {
		if seat < 0 {
			return refuse.NotSeated()
		}
		line := &messages.ChatMessage{Id: id, SeatId: t.record.Seats[seat].Id, Name: t.record.Seats[seat].Name, Text: r.Message.GetChat().Text}
		t.chat = append(t.chat[max(0, len(t.chat)+1-chatLines):], line)
		for _, conn := range t.Conns() {
			t.tell(conn, &messages.Deliver{Code: t.code, Messages: []*messages.ServerMessage{chatMessage(line)}})
		}
	}
	// The game is left out of it, so that chat costs it nothing.
	t.tell(by.Conn, &messages.Deliver{Answers: by.ID, Code: t.code})
	return nil
}

func (t *Table) earlierChat() (shown []*messages.ServerMessage) {
	room := earlierChatBytes
	for _, line := range slices.Backward(t.chat) {
		if room -= len(line.Text); room < 0 {
			break
		}
		line = proto.CloneOf(line)
		line.Earlier = true
		shown = append(shown, chatMessage(line))
	}
	slices.Reverse(shown)
	return shown
}

func chatMessage(line *messages.ChatMessage) *messages.ServerMessage {
	return &messages.ServerMessage{Kind: &messages.ServerMessage_ChatMessage{ChatMessage: line}}
}
