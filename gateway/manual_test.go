package gateway

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wizard/wizard/messages"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheManualNamesAllThatAClientCanMeet(t *testing.T) {
	manual := read(t, "../docs/protocol.md")
	want := func(name string) {
		if !regexp.MustCompile("[`\"{ ]" + name + "[`\",}]").MatchString(manual) {
			t.Errorf("docs/protocol.md does not name %s", name)
		}
	}
	var walk func(protoreflect.MessageDescriptor)
	walk = func(message protoreflect.MessageDescriptor) {
		for i := range message.Fields().Len() {
			field := message.Fields().Get(i)
			want(string(field.Name()))
			if field.Message() != nil {
				walk(field.Message())
			}
			if enum := field.Enum(); enum != nil && enum.Name() != "Card" {
				prefix := strings.TrimRightFunc(string(enum.Values().Get(0).Name()), unicode.IsLetter)
				for j := 1; j < enum.Values().Len(); j++ {
					want(strings.ToLower(strings.TrimPrefix(string(enum.Values().Get(j).Name()), prefix)))
				}
			}
		}
	}
	walk((&messages.ClientMessage{}).ProtoReflect().Descriptor())
	walk((&messages.ServerMessage{}).ProtoReflect().Descriptor())

	for _, match := range regexp.MustCompile(`reason\{name: "(\w+)"`).FindAllStringSubmatch(read(t, "reasons.go"), -1) {
		want(match[1])
	}
}

func TestTheManualsStateIsWhatTheServerWrites(t *testing.T) {
	example := regexp.MustCompile("(?s)\\{\"type\":\"game_state\".*?\n```").FindString(read(t, "../docs/protocol.md"))
	example = strings.Join(strings.Fields(strings.TrimSuffix(example, "```")), "")
	m := &messages.ServerMessage{}
	err := messages.UnmarshalJSON([]byte(example), m)
	written, _ := messages.AppendJSON(nil, m)
	equal(t, fmt.Sprint("the example, read with the error ", err), string(written), example)
}
