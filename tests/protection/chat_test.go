package protection_test

import (
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestAPlayerWhoChatsAndAsksTooMuchCanStillDoAllElse(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		host, code := create(t, from(s, home))
		causes := map[string]int{}
		for range 20 {
			for _, message := range []proto.Message{&messages.Chat{Text: "hi"}, &messages.ListOpenTables{}, &messages.PeekLobby{Code: code}} {
				host.Send(message)
			}
		}
		for range 25 {
			host.Send(&messages.SetOptions{Rounds: new(int32(2))})
		}
		for _, message := range heard(t, host) {
			if refusal, ok := message.(*messages.Error); ok {
				causes[refusal.GetCause()]++
			}
		}
		if len(causes) != 2 || causes["chat_rate"] != 15 || causes["query_rate"] != 10 {
			t.Errorf("the refusals were %v", causes)
		}
		time.Sleep(time.Second)
		addBots(t, host)
	})
}
