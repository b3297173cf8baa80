package clean

import (
	"regexp"
	"strings"
)

// resultID finds an id by itself or in a link, with the quotes or the full stop that a paste brings along.
var resultID = regexp.MustCompile(`(?:^[^a-z0-9]*|result=|result%3d|/results/)([a-z2-7]{26})(?:[^a-z0-9]|$)`)

// ResultID returns the id of a result, given that or a link to it.
func ResultID(typed string) (id string, valid bool) {
	found := resultID.FindStringSubmatch(strings.ToLower(typed))
	if found == nil {
		return "", false
	}
	return found[1], true
}
