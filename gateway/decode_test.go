package gateway

import (
	"strings"
	"testing"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

var badMessages = map[string]string{
	`[]`:                         "the message must be a JSON object",
	`{}`:                         "type is missing",
	`{"type":"cheat"}`:           "type is unknown",
	`{"type":"hello","token":7}`: "token must be text",
	`{"type":"create_lobby"}`:    "name must have 1 to 24 characters",
	`{"type":"create_lobby","name":"a\u202e"}`: "name must not hold control or direction-changing characters",
	`{"type":"join_lobby","name":"Ada"}`:       "code is missing",
	`{"type":"join_lobby","code":"?!"}`:        "name must have 1 to 24 characters",
	`{"type":"watch_lobby","code":" - "}`:      "code is missing",
	`{"type":"add_bot","agent":"<oracle>"}`:    "agent must be one of random, beginner, heuristic, search, master, or a program in server_status",
	`{"type":"ping","request_id":0}`:           "request_id must be from 1 to 2147483647",
	`{"type":"ping","request_id":2147483648}`:  "request_id is out of range",
	`{"type":"make_host"}`:                     "seat_id is missing",
	`{"type":"answer_claim","claim":"a"}`:      "allow is missing",
	`{"type":"set_options","pace":"slow"}`:     "pace must be one of normal, relaxed, fast",
	`{"type":"remove_seat"}`:                   "seat is missing",
	`{"type":"remove_seat","seat":6}`:          "seat must be from 0 to 5",
	`{"type":"cover_seat","seat":-1}`:          "seat must be from 0 to 5",
	`{"type":"set_options","rounds":21}`:       "rounds must be from 0 to 20",
	`{"type":"set_options","turn_seconds":-1}`: "turn_seconds must be from 0 to 3600",
	`{"type":"choose_trump","seq":0}`:          "suit is missing",
	`{"type":"place_bid","seq":1}`:             "bid is missing",
	`{"type":"place_bid","seq":1,"bid":21}`:    "bid must be from 0 to 20",
	`{"type":"place_bid","bid":0}`:             "seq is missing",
	`{"type":"play_card"}`:                     "seq is missing; card is missing",

	`{"type":"choose_trump","seq":0,"suit":"pink"}`:  "suit must be one of red, blue, green, yellow, none",
	`{"type":"pass_card"}`:                           "seq is missing; card is missing",
	`{"type":"play_card","seq":1,"card":"purple_3"}`: "card must be one of red_1, red_2, …, juggler, cloud, shapeshifter",

	`{"type":"create_lobby","name":"Ada","password":"` + strings.Repeat("x", 1025) + `"}`: "password must have at most 1024 bytes",
}

var goodMessages = map[string]string{
	`{"type":"hello"}`: `{"type":"hello","token":null,"device":null,"automatic":false}`,
	`{"type":"hello","token":"` + strings.Repeat("x", 2000) + `"}`: `{"type":"hello","token":null,"device":null,"automatic":false}`,

	`{"type":"create_lobby","name":"  Zoe\u0308 ","password":" x"}`: `{"type":"create_lobby","name":"Zoë","password":" x"}`,
	`{"type":"join_lobby","code":" cdf-234 ","name":"李 "}`:          `{"type":"join_lobby","code":"CDF234","name":"李"}`,
	`{"type":"watch_lobby","code":"c d f 2 3 4"}`:                   `{"type":"watch_lobby","code":"CDF234"}`,
	`{"type":"add_bot"}`:                        `{"type":"add_bot","agent":null}`,
	`{"type":"place_bid","seq":0,"bid":0}`:      `{"type":"place_bid","seq":0,"bid":0}`,
	`{"type":"place_bid","seq":999,"bid":20.0}`: `{"type":"place_bid","seq":999,"bid":20}`,
}

// inBothEncodings decodes a JSON message and, if it has one, its binary form.
func inBothEncodings(text string, check func(*messages.ClientMessage, *messages.Error)) {
	check(decode([]byte(text), false, false))
	if m := new(messages.ClientMessage); messages.UnmarshalJSON([]byte(text), m) == nil {
		payload, _ := proto.Marshal(m)
		check(decode(payload, true, true))
	}
}

func TestARefusalNamesTheField(t *testing.T) {
	for text, want := range badMessages {
		inBothEncodings(text, func(m *messages.ClientMessage, refused *messages.Error) {
			if m != nil || refused.GetCode() != messages.ErrorCode_ERROR_CODE_BAD_MESSAGE || refused.GetMessage() != want {
				t.Errorf("%s: got %v %v, want %q", text, m, refused, want)
			}
		})
	}
}

func TestMessagesArriveClean(t *testing.T) {
	for text, want := range goodMessages {
		inBothEncodings(text, func(m *messages.ClientMessage, refused *messages.Error) {
			if got, _ := messages.AppendJSON(nil, m); string(got) != want {
				t.Errorf("%s: got %s %v", text, got, refused)
			}
		})
	}
}

func TestACodeThatNoLobbyCanHaveIsNotFound(t *testing.T) {
	inBothEncodings(`{"type":"join_lobby","code":"../x","name":"Ada"}`, func(_ *messages.ClientMessage, refused *messages.Error) {
		equal(t, "code", refused.GetCode(), messages.ErrorCode_ERROR_CODE_NOT_FOUND)
	})
}

func TestWhatOnlyProtobufCanGetWrong(t *testing.T) {
	for payload, want := range map[string]string{
		"":                                     "type is missing or unknown",
		"\xfa\x7f\x00":                         "type is missing or unknown",
		"\xff":                                 "the message is not a protobuf ClientMessage",
		"\x1a\x03\x0a\x01\xff":                 "the message is not a protobuf ClientMessage",
		"\x62\x04\x08\x01\x10\x3e":             "card is unknown",
		"\x62\x07\x08\x01\x10\x3c\x90\x03\x07": "as is unknown",
		"\x52\x04\x08\x01\x10\x06":             "suit is unknown",
	} {
		_, refused := decode([]byte(payload), true, true)
		equal(t, "refusal", refused.GetMessage(), want)
	}
	_, refused := decode([]byte("\x12\x00"), false, true)
	equal(t, "a text frame", refused.GetMessage(), "send protobuf in binary frames")
}

func FuzzDecodeJSON(f *testing.F) {
	for _, table := range []map[string]string{goodMessages, badMessages} {
		for text := range table {
			f.Add([]byte(text))
		}
	}
	f.Fuzz(func(t *testing.T, payload []byte) { checkDecoded(t, payload, false) })
}

func FuzzDecodeProto(f *testing.F) {
	for _, table := range []map[string]string{goodMessages, badMessages} {
		for text := range table {
			m := &messages.ClientMessage{}
			_ = messages.UnmarshalJSON([]byte(text), m) // what is left of a bad one is a seed too
			payload, _ := proto.Marshal(m)
			f.Add(payload)
		}
	}
	f.Fuzz(func(t *testing.T, payload []byte) { checkDecoded(t, payload, true) })
}

// checkDecoded wants a short refusal, or a message that passes again, unchanged, in both encodings.
func checkDecoded(t *testing.T, payload []byte, binary bool) {
	m, refused := decode(payload, binary, binary)
	if refused != nil {
		if m != nil || refused.Message == "" || len(refused.Message) > 200 || !utf8.ValidString(refused.Message) {
			t.Fatalf("got %v and the refusal %v", m, refused)
		}
		return
	}
	text, err := messages.AppendJSON(nil, m)
	if err != nil {
		t.Fatal(err)
	}
	inBothEncodings(string(text), func(again *messages.ClientMessage, refused *messages.Error) {
		if !proto.Equal(again, m) {
			t.Fatalf("%s became %v %v", text, again, refused)
		}
	})
}
