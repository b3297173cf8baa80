package admin

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/messages"
)

// Changed is what a `set` has done.
type Changed struct {
	// Changes includes the defaults that have followed.
	Changes []config.Change `json:"changes"`
	// Warnings are those that a start with the new settings would give, and one with the old would not.
	Warnings []string `json:"warnings"`
	// OtherNodes is how many members of a cluster keep their own settings.
	OtherNodes int `json:"other_nodes"`
}

// Set applies all assignments, each NAME=VALUE, or none.
func (c *Client) Set(ctx context.Context, assignments []string) (Changed, error) {
	return post[Changed](ctx, c, "/settings", assignments)
}

func (s *server) set(w http.ResponseWriter, r *http.Request) error {
	assignments, err := decode[[]string](r)
	if err != nil {
		return err
	}
	s.setting.Lock()
	defer s.setting.Unlock()
	before := s.settings.Load()
	next, err := before.With(assignments)
	if err != nil {
		return err
	}
	known := s.Warnings(before)
	result := Changed{Changes: next.ChangesSince(before), OtherNodes: len(s.members()) - 1,
		Warnings: slices.DeleteFunc(append([]string{}, s.Warnings(next)...), func(w string) bool { return slices.Contains(known, w) })}
	for _, change := range result.Changes {
		s.env.Log.Warn().Str("setting", change.Name).Str("before", change.Before).Str("now", change.Now).
			Msg("an operator changed a setting until the next start")
	}
	// Admission comes last and may be late, but its mailbox keeps the message.
	s.settings.Store(next)
	s.Apply(next)
	_, err = askActor[*messages.SetLimits](r.Context(), s.env.System.Root, s.env.Admission, &messages.SetLimits{
		MaxLobbies: int32(next.MaxLobbies), MaxLobbiesPerIp: int32(next.MaxLobbiesPerIP), LobbyCreateRate: next.LobbyCreateRate,
		MaxActiveGames: int32(next.MaxActiveGames), MaxGamesPerIp: int32(next.MaxGamesPerIP), GameStartRate: next.GameStartRate})
	if err != nil {
		return err
	}
	return reply(w, result)
}

// Print writes the changes for a person.
func (c Changed) Print(w io.Writer) error {
	text := ""
	for _, change := range c.Changes {
		text += fmt.Sprintf("%s is now %s, and was %s.\n", change.Name, change.Now, change.Before)
	}
	for _, warning := range c.Warnings {
		text += "Warning: " + warning + "\n"
	}
	switch {
	case len(c.Changes) == 0:
		text += "Nothing has changed: that is the value already.\n"
	case c.OtherNodes > 0:
		text += "This holds on this node alone, until its next start.\n"
	default:
		text += "This holds until the next start.\n"
	}
	_, err := io.WriteString(w, text)
	return err
}
