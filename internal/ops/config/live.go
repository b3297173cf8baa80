package config

import (
	"fmt"
	"slices"
	"strings"
)

// Live returns the names of the settings that a running server can change.
func Live() (names []string) {
	for _, setting := range List(&Limits{}) {
		names = append(names, setting.Name)
	}
	return append(names, "MAX_ACTIVE_GAMES", "GAME_START_RATE", "LOG_LEVEL")
}

// With returns the settings as they would be had the server been started with these assignments too, each
// NAME=VALUE. So a default that follows a changed setting changes with it. All must be Live.
func (s *Serve) With(assignments []string) (*Serve, error) {
	next := *s
	next.Limits, next.Load = s.given.limits, s.given.load
	var needRestart []string
	for _, assignment := range assignments {
		name, value, found := strings.Cut(assignment, "=")
		setting, err := next.find(clean(name))
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, &Error{setting.Name, " needs a value: write " + setting.Name + "=VALUE, without spaces"}
		}
		if err := setting.set(value); err != nil {
			return nil, err
		}
		if !setting.isLive() {
			needRestart = append(needRestart, setting.Name)
		}
	}
	if len(needRestart) > 0 {
		return nil, &Error{strings.Join(needRestart, ", "), " can change only with a restart, so nothing was changed. " +
			"These can change now: " + strings.Join(Live(), ", ")}
	}
	next.derive()
	return &next, nil
}

// find takes a setting's name in any case, or its flag.
func (s *Serve) find(name string) (Setting, error) {
	hint := ""
	for _, setting := range List(s) {
		if letters(name) == letters(setting.Name) {
			return setting, nil
		}
		if nearly(letters(name), letters(setting.Name)) {
			hint = ": did you mean " + setting.Name + "?"
		}
	}
	return Setting{}, &Error{fmt.Sprintf("%.80q", name), " is not a setting" + hint}
}

func (s Setting) isLive() bool { return slices.Contains(Live(), s.Name) }

// Change is a setting that has a new value.
type Change struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	Now    string `json:"now"`
}

// ChangesSince lists the Live settings that differ from those before.
func (s *Serve) ChangesSince(before *Serve) []Change {
	changes, old := []Change{}, List(before)
	for i, setting := range List(s) {
		was, is := old[i].field.Interface(), setting.field.Interface()
		if setting.isLive() && was != is {
			changes = append(changes, Change{setting.Name, fmt.Sprint(was), fmt.Sprint(is)})
		}
	}
	return changes
}
