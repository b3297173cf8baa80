package clean

import (
	"strings"
	"testing"
)

func TestChatBecomesOneLineOfPlainText(t *testing.T) {
	for typed, want := range map[string]string{
		" good\r\n\tgame ":         "good game",
		"\u202eevil\x1b[31m\u200e": "evil[31m",
		"e\u0301 ❤️":               "é ❤️",
		strings.Repeat("漢", 300):   strings.Repeat("漢", 300),
		strings.Repeat("🇩🇪", 300):  strings.Repeat("🇩🇪", 300),
	} {
		if got, err := Chat(typed); got != want || err != nil {
			t.Errorf("%q became %q, %v", typed, got, err)
		}
	}
	for typed, cause := range map[string]string{
		"": "chat_empty", " \u200b\n": "chat_empty", strings.Repeat("a", 301): "chat_too_long", "a" + strings.Repeat("\u0301", 29): "chat_too_long",
	} {
		if _, err := Chat(typed); Cause(err) != cause {
			t.Errorf("%.20q got %v, want %s", typed, err, cause)
		}
	}
}
