package messages

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// UnmarshalJSON replaces a ClientMessage or ServerMessage with the one that data holds, in the form
// that AppendJSON writes. Unknown fields are ignored, and null means unset. In a ServerMessage an
// unknown type or enum value is left unset too, so that a client outlives the server's release.
//
// An error names the field at fault and never quotes data. The message then holds nothing but its
// request_id, if that could be read, so that the refusal can carry it. The message does not keep data.
func UnmarshalJSON(data []byte, m proto.Message) error {
	e, err := envelopeOf(m)
	if err != nil {
		return err
	}
	proto.Reset(m)
	if !utf8.Valid(data) || !json.Valid(data) {
		return errors.New("the message is not valid JSON")
	}
	if data = bytes.TrimSpace(data); data[0] != '{' {
		return errors.New("the message must be a JSON object")
	}
	if err := e.readObject(e.beside, data, reflect.ValueOf(m).Elem()); err != nil {
		proto.Reset(m)
		return err
	}
	v, err := e.variantOf(data)
	if v == nil {
		return err
	}
	body := reflect.ValueOf(m.ProtoReflect().Mutable(v.field).Message().Interface()).Elem()
	if err := e.readObject(v.body, data, body); err != nil {
		m.ProtoReflect().Clear(v.field)
		return err
	}
	return nil
}

// variantOf returns nil and no error for an unknown type that is let through.
func (e *envelope) variantOf(data []byte) (*variant, error) {
	name := []byte("null")
	for key, value := range parts(data) {
		if string(key) == "type" {
			name = value
		}
	}
	switch {
	case name[0] == 'n':
		return nil, errors.New("type is missing")
	case name[0] != '"':
		return nil, errors.New("type must be text")
	}
	v := e.byName[string(unquote(name))]
	if v == nil && !e.lenient {
		return nil, errors.New("type is unknown")
	}
	return v, nil
}

func (e *envelope) readObject(o *object, data []byte, into reflect.Value) error {
	if len(o.members) == 0 {
		return nil
	}
	for key, value := range parts(data) {
		m := o.byName[string(key)]
		if m == nil {
			continue
		}
		field := into.Field(m.index)
		if m.wrapper != nil {
			if value[0] == 'n' {
				continue
			}
			field.Set(reflect.New(m.wrapper.Elem()))
			field = field.Elem().Elem().Field(0)
		}
		field.SetZero() // of two equal keys the last counts, as in JavaScript
		read := e.readValue
		if m.list {
			read = e.readList
		}
		if value[0] != 'n' {
			if err := read(m, value, field); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *envelope) readList(m *member, data []byte, into reflect.Value) error {
	if data[0] != '[' {
		return m.mustBe("a list")
	}
	for _, value := range parts(data) {
		n := into.Len()
		into.Grow(1)
		into.SetLen(n + 1)
		if err := e.readValue(m, value, into.Index(n)); err != nil {
			return err
		}
	}
	return nil
}

func (e *envelope) readValue(m *member, data []byte, into reflect.Value) error {
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch m.kind {
	case protoreflect.Int32Kind:
		n, err := wholeNumber(string(data))
		if err != nil {
			return fmt.Errorf("%s %w", m.name, err)
		}
		into.SetInt(n)
	case protoreflect.DoubleKind:
		x, err := strconv.ParseFloat(string(data), 64)
		if err != nil {
			return m.mustBe("a number")
		}
		into.SetFloat(x)
	case protoreflect.BoolKind:
		if data[0] != 't' && data[0] != 'f' {
			return m.mustBe("true or false")
		}
		into.SetBool(data[0] == 't')
	case protoreflect.StringKind:
		if data[0] != '"' {
			return m.mustBe("text")
		}
		into.SetString(string(unquote(data)))
	case protoreflect.EnumKind:
		if data[0] != '"' {
			return m.mustBe(m.enum.allowed)
		}
		n, known := m.enum.numbers[string(unquote(data))]
		if !known && !e.lenient {
			return m.mustBe(m.enum.allowed)
		}
		into.SetInt(n)
	default:
		if m.inner != nil {
			return e.readList(m.inner, data, into.Field(m.inner.index))
		}
		if data[0] != '{' {
			return m.mustBe("an object")
		}
		return e.readObject(m.body, data, into)
	}
	return nil
}

func (m *member) mustBe(what string) error { return fmt.Errorf("%s must be %s", m.name, what) }

var (
	errNotWhole   = errors.New("must be a whole number")
	errOutOfRange = errors.New("is out of range")
)

// wholeNumber reads a JSON value as an int32. It goes by the digits, because a float64 would round
// 1.00000000000000001 to a whole number.
func wholeNumber(text string) (int64, error) {
	if text[0] != '-' && (text[0] < '0' || text[0] > '9') {
		return 0, errNotWhole
	}
	if strings.ContainsAny(text, ".eE") {
		mantissa, exponent, _ := strings.Cut(strings.ToLower(text), "e")
		whole, fraction, _ := strings.Cut(mantissa, ".")
		digits := strings.TrimRight(whole+fraction, "0")
		if digits == "" || digits == "-" {
			return 0, nil
		}
		zeros, _ := strconv.ParseInt(exponent, 10, 32) // 0 if absent, and clamped if huge
		if zeros += int64(len(whole) - len(digits)); zeros < 0 {
			return 0, errNotWhole
		}
		text = digits + strings.Repeat("0", int(min(zeros, 10)))
	}
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return 0, errOutOfRange
	}
	return n, nil
}

// unquote returns the text of a valid JSON string.
func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal(quoted, &text) // cannot fail: the whole message is valid
	return []byte(text)
}

// parts yields the keys and values of a valid JSON object, or the elements of a valid list. Unlike
// encoding/json it matches keys by exact case, and allocates nothing for those that are ignored.
func parts(data []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		var key []byte
		start, depth := 1, 0
		for i := 1; i < len(data); i++ {
			switch c := data[i]; {
			case c == '"':
				for i++; data[i] != '"'; i++ {
					if data[i] == '\\' {
						i++
					}
				}
			case c == '{' || c == '[':
				depth++
			case depth > 0:
				if c == '}' || c == ']' {
					depth--
				}
			case c == ':':
				key, start = unquote(bytes.TrimSpace(data[start:i])), i+1
			case c == ',' || i == len(data)-1:
				if value := bytes.TrimSpace(data[start:i]); len(value) > 0 && !yield(key, value) {
					return
				}
				start = i + 1
			}
		}
	}
}
