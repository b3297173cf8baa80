package admin

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/http"

	"github.com/wizard/wizard/messages"
)

// Announced says whom an announcement has reached.
type Announced struct {
	Clients int `json:"clients"`
	Nodes   int `json:"nodes"`
	// Missed says for each node that has not confirmed it why not.
	Missed map[string]string `json:"missed,omitempty"`
}

// Announce sends a text to every client of every node.
func (c *Client) Announce(ctx context.Context, text string) (Announced, error) {
	return post[Announced](ctx, c, "/announcements", text)
}

func (s *server) announce(w http.ResponseWriter, r *http.Request) error {
	text, err := decode[string](r)
	if err != nil {
		return err
	}
	notice := &messages.Notice{Kind: messages.NoticeKind_NOTICE_KIND_ANNOUNCEMENT, Text: &text}
	// By its number a node knows a repeat.
	question := &messages.Deliver{Answers: rand.Uint64(), Messages: []*messages.ServerMessage{{Kind: &messages.ServerMessage_Notice{Notice: notice}}}}
	result := Announced{Missed: map[string]string{}}
	for _, a := range askEveryNode[*messages.Announced](r.Context(), s, question) {
		if a.answer == nil {
			result.Missed[cmp.Or(a.member.Address, "this server")] = a.problem
			continue
		}
		result.Nodes++
		result.Clients += int(a.answer.Clients)
	}
	s.env.Log.Info().Str("text", text).Int("clients", result.Clients).Msg("an operator made an announcement")
	return reply(w, result)
}
