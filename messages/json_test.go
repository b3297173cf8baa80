package messages

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

var serverShapes = []string{
	`{"type":"pong"}`,
	`{"type":"hint","seq":4,"moves":[{"move":{"bid":1},"points":21.5,"chance":0.8},{"move":{"bid":0},"points":-4,"chance":0.2}]}`,
	`{"type":"welcome","token":"t","resumed":false,"version":"1","code":null,"needs_password":false}`,
	`{"type":"server_status","load":"overloaded","accepting_games":false,"agents":["search","mine"],"default_agent":"search"}`,
	`{"type":"error","code":"not_your_turn","message":"\"a\\b\"\u000a<é>","retry_after_ms":0}`,
	`{"type":"scoreboard","rounds":[{"cards":1,"bids":[0,1,0],"tricks":[0,0,1],"scores":[20,-10,-10]}]}`,
	`{"type":"lobby_state","code":"CDF234","you":null,"host":0,"seats":[{"name":"Ada","bot":false,"connected":true,"agent":null}],` +
		`"options":{"rounds":0,"quick":false,"uneven_bids":false,"hidden_bids":false,"turn_seconds":0},"stage":"gathering","watchers":1}`,
	`{"type":"game_state","seq":10,"you":0,"phase":"playing","paused":false,"round":2,"rounds":20,"cards":2,"dealer":1,` +
		`"turn":0,"turned":"green_5","trump":"green","hand":["red_7","blue_9"],"trick":[{"seat":2,"card":"red_2"}],` +
		`"last_trick":{"cards":[{"seat":1,"card":"wizard"},{"seat":2,"card":"blue_2"},{"seat":0,"card":"jester"}],"winner":1},` +
		`"seats":[{"bid":1,"tricks":0,"score":20},{"bid":0,"tricks":0,"score":30},{"bid":null,"tricks":0,"score":-10}],` +
		`"legal_suits":[],"legal_bids":[],"legal_cards":["red_7"]}`,
	`{"type":"game_state","seq":0,"you":null,"phase":"choosing_trump","turned":null,"trump":null,"hand":[],"last_trick":null}`,
}

// holds says whether got has all that want has. The schema may gain fields.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key := range want {
			if value, present := object[key]; !present || !holds(value, want[key]) {
				return false
			}
		}
		return true
	case []any:
		list, ok := got.([]any)
		for i := range want {
			ok = ok && i < len(list) && holds(list[i], want[i])
		}
		return ok && len(list) == len(want)
	}
	return got == want
}

func TestShapes(t *testing.T) {
	for _, shape := range serverShapes {
		m := &ServerMessage{}
		if err := UnmarshalJSON([]byte(shape), m); err != nil {
			t.Fatal(err)
		}
		text, err := AppendJSON(nil, m)
		var got, want any
		if err != nil || json.Unmarshal(text, &got) != nil || json.Unmarshal([]byte(shape), &want) != nil || !holds(got, want) {
			t.Errorf("got %s %v\nwant %s", text, err, shape)
		}
	}
}

func TestEveryMessageOfTheSchemaSurvivesTheRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, envelope := range []proto.Message{&ClientMessage{}, &ServerMessage{}} {
		kinds := envelope.ProtoReflect().Descriptor().Oneofs().ByName("kind").Fields()
		for i := range 100 * kinds.Len() {
			m, again := envelope.ProtoReflect().New(), envelope.ProtoReflect().New().Interface()
			fill(m.Mutable(kinds.Get(i%kinds.Len())).Message(), random)
			if request, ok := m.Interface().(*ClientMessage); ok && i%3 == 0 {
				request.RequestId = new(random.Int32())
			}
			text, err := AppendJSON(nil, m.Interface())
			if err == nil {
				err = UnmarshalJSON(text, again)
			}
			if err != nil || !proto.Equal(again, m.Interface()) {
				t.Fatalf("%v became %s and then %v: %v", m, text, again, err)
			}
		}
	}
}

func fill(m protoreflect.Message, random *rand.Rand) {
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		switch field := fields.Get(i); {
		case random.IntN(4) == 0:
		case field.IsList():
			for list := m.Mutable(field).List(); random.IntN(3) > 0; {
				list.Append(anyValue(field, list.NewElement(), random))
			}
		default:
			m.Set(field, anyValue(field, m.NewField(field), random))
		}
	}
}

func anyValue(field protoreflect.FieldDescriptor, empty protoreflect.Value, random *rand.Rand) protoreflect.Value {
	switch field.Kind() {
	case protoreflect.MessageKind:
		fill(empty.Message(), random)
		return empty
	case protoreflect.EnumKind:
		values := field.Enum().Values()
		return protoreflect.ValueOf(values.Get(1 + random.IntN(values.Len()-1)).Number())
	case protoreflect.DoubleKind:
		return protoreflect.ValueOf(float64(random.IntN(2000)-1000) / 10)
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(random.IntN(2) == 0)
	case protoreflect.StringKind:
		return protoreflect.ValueOf([]string{"", `\`, `"},{"type":"x`, "\x00\n\x7f", "李\u2028🧙"}[random.IntN(5)])
	}
	return protoreflect.ValueOf(int32(random.Uint32()) >> random.IntN(33))
}

// Each client message becomes the JSON or the error beside it.
var readings = map[string]string{
	" {\n\"bid\" : 1 ,\t\"seq\":2,\"type\":\"place_bid\"} ":        `{"type":"place_bid","seq":2,"bid":1}`,
	`{"type":"place_bid","x":{"bid":[1,"]}"]},"Bid":3,"seq":null}`: `{"type":"place_bid","seq":null,"bid":null}`,
	`{"t\u0079pe":"place\u005fbid","bid":1,"bid":2,"seq":1.20e1}`:  `{"type":"place_bid","seq":12,"bid":2}`,
	`{"type":"place_bid","seq":-0.0,"bid":100e-2}`:                 `{"type":"place_bid","seq":0,"bid":1}`,
	`{"type":"play_card","seq":1,"card":"red_7","as":null}`:        `{"type":"play_card","seq":1,"card":"red_7"}`,
	`{"type":"play_card","seq":1,"card":"cloud","as":"red"}`:       `{"type":"play_card","seq":1,"card":"cloud","as":"red"}`,

	`{"type":"set_options","special_cards":"bomb"}`:   "special_cards must be a list",
	`{"type":"place_bid","bid":1.5}`:                  "bid must be a whole number",
	`{"type":"place_bid","bid":1.00000000000000001}`:  "bid must be a whole number",
	`{"type":"place_bid","bid":"1"}`:                  "bid must be a whole number",
	`{"type":"place_bid","bid":true}`:                 "bid must be a whole number",
	`{"type":"place_bid","bid":4294967297}`:           "bid is out of range",
	`{"type":"place_bid","bid":1e999999999999999999}`: "bid is out of range",
	`{"type":"set_options","quick":1}`:                "quick must be true or false",
	`{"type":"choose_trump","suit":1}`:                "suit must be one of red, blue, green, yellow, none",
	`{"type":"choose_trump","suit":"unspecified"}`:    "suit must be one of red, blue, green, yellow, none",
	`{"type":"welcome"}`:                              "type is unknown",
	`{"type":["ping"]}`:                               "type must be text",
	`{"type":"ping"}{}`:                               "the message is not valid JSON",
	"{\"type\":\"hello\",\"token\":\"\xff\"}":         "the message is not valid JSON",
	strings.Repeat("[", 60_000):                       "the message is not valid JSON",
	`null`:                                            "the message must be a JSON object",
}

func TestReading(t *testing.T) {
	for text, want := range readings {
		m := &ClientMessage{}
		err := UnmarshalJSON([]byte(text), m)
		got, _ := AppendJSON(nil, m)
		if err != nil {
			got = append(got, err.Error()...)
		}
		if string(got) != want {
			t.Errorf("%.80s: got %s, want %s", text, got, want)
		}
	}
}

func TestAClientOutlivesTheServersRelease(t *testing.T) {
	m := &ServerMessage{}
	if err := UnmarshalJSON([]byte(`{"type":"confetti"}`), m); err != nil || m.Kind != nil {
		t.Errorf("an unknown type: %v %v", m, err)
	}
	if err := UnmarshalJSON([]byte(`{"type":"error","code":"new","message":"x"}`), m); err != nil || m.GetError().GetMessage() != "x" {
		t.Errorf("an unknown code: %v %v", m, err)
	}
}

func TestWhatHasNoJSONFormLeavesTheBufferAlone(t *testing.T) {
	for _, m := range []proto.Message{
		nil, &Hello{}, &ServerMessage{}, (*ServerMessage)(nil),
		&ServerMessage{Kind: &ServerMessage_Error{Error: &Error{Code: 99}}},
		&ServerMessage{Kind: &ServerMessage_Error{Error: &Error{Message: "\xff"}}},
	} {
		if got, err := AppendJSON([]byte("kept"), m); err == nil || string(got) != "kept" {
			t.Errorf("%T: got %s %v", m, got, err)
		}
	}
}

// FuzzUnmarshalJSON holds the decoder against encoding/json: a message must mean the same once that
// has read and rewritten it.
func FuzzUnmarshalJSON(f *testing.F) {
	for text := range readings {
		f.Add([]byte(text[:min(len(text), 200)]))
	}
	for _, text := range serverShapes {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, m := range []proto.Message{&ClientMessage{}, &ServerMessage{}} {
			if UnmarshalJSON(data, m) != nil {
				continue
			}
			var value any
			decoder := json.NewDecoder(strings.NewReader(string(data)))
			decoder.UseNumber()
			if err := decoder.Decode(&value); err != nil {
				t.Fatalf("accepted what is not JSON: %v", err)
			}
			rewritten, _ := json.Marshal(value)
			again := reflect.New(reflect.TypeOf(m).Elem()).Interface().(proto.Message)
			if err := UnmarshalJSON(rewritten, again); err != nil || !proto.Equal(m, again) {
				t.Fatalf("%v, but %s is %v %v", m, rewritten, again, err)
			}
		}
	})
}
