package clean

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Password returns a password as it looks: without invisible characters or spaces at its ends, and with
// one kind of space and of accent. Both the typed password and the right one must go through it.
func Password(typed string) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case isInvisible(r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, typed)
	return norm.NFC.String(strings.TrimSpace(visible))
}
