package clean

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// MaxChat is the most characters in a line of chat, counted as in a name.
const MaxChat = 300

// maxChatBytes is enough for any script, though not for a whole line of the longest emoji.
const maxChatBytes = 8 * MaxChat

var (
	errChatEmpty   = &refusal{"chat_empty", "text must have a visible character"}
	errChatTooLong = &refusal{"chat_too_long", fmt.Sprintf("text must have at most %d characters", MaxChat)}
	errChatAccents = &refusal{"chat_too_long", "text has too many accents on one character"}
)

// Chat returns a line of chat as one line of plain text. Pasted text often has line breaks and
// direction marks, so those are taken out and not refused.
func Chat(typed string) (string, error) {
	if len(typed) > 2*maxChatBytes {
		return "", errChatTooLong
	}
	text := strings.Map(func(r rune) rune {
		if isControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, typed)
	text = norm.NFC.String(strings.TrimFunc(strings.Join(strings.Fields(text), " "), isPadding))
	switch all := characters(text); {
	case !strings.ContainsFunc(text, func(r rune) bool { return !isInvisible(r) && !unicode.IsSpace(r) }):
		return "", errChatEmpty
	case len(all) > MaxChat || len(text) > maxChatBytes:
		return "", errChatTooLong
	case slices.ContainsFunc(all, func(c string) bool { return len(c) > maxCharacterBytes }):
		return "", errChatAccents
	}
	return text, nil
}
