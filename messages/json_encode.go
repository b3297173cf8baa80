package messages

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// AppendJSON appends the JSON form of a ClientMessage or ServerMessage to dst: one flat object, with
// "type" naming the message, snake_case fields, and enums in lower case without their prefix. Every
// field is written, and one that is unset is null; of a oneof, and of the fields numbered from 50, only
// those that are set. On an error it returns dst as it was.
func AppendJSON(dst []byte, m proto.Message) ([]byte, error) {
	e, err := envelopeOf(m)
	if err != nil {
		return dst, err
	}
	kind := reflect.ValueOf(m).Elem().Field(e.kind)
	if kind.IsNil() || kind.Elem().IsNil() {
		return dst, errors.New("type is missing")
	}
	v := e.byWrapper[kind.Elem().Type()]
	body := kind.Elem().Elem().Field(0)
	if body.IsNil() {
		body = reflect.New(body.Type().Elem())
	}
	out := append(dst, v.opening...)
	for i := range e.beside.members {
		if member := &e.beside.members[i]; !reflect.ValueOf(m).Elem().Field(member.index).IsZero() {
			if out, err = member.appendValue(append(out, member.key...), reflect.ValueOf(m).Elem().Field(member.index)); err != nil {
				return dst, err
			}
		}
	}
	out, err = v.body.appendMembers(out, body.Elem())
	if err != nil {
		return dst, err
	}
	return append(out, '}'), nil
}

// JSON returns the review as the review route gives it, by the rules of AppendJSON but without a "type".
func (r *Review) JSON() ([]byte, error) {
	return reviewPlan().appendObject(nil, reflect.ValueOf(r).Elem())
}

// JSON returns a round as its route gives it.
func (r *RoundReplay) JSON() ([]byte, error) {
	return replayPlan().appendObject(nil, reflect.ValueOf(r).Elem())
}

// JSON returns the options as a lobby_state has them.
func (o *Options) JSON() ([]byte, error) {
	return optionsPlan().appendObject(nil, reflect.ValueOf(o).Elem())
}

// appendMembers writes each member with a comma before it.
func (o *object) appendMembers(dst []byte, message reflect.Value) (_ []byte, err error) {
	for i := range o.members {
		m := &o.members[i]
		value := message.Field(m.index)
		if m.rare && value.IsZero() {
			continue
		}
		if m.wrapper != nil {
			if value.IsNil() || value.Elem().Type() != m.wrapper {
				continue
			}
			value = value.Elem().Elem().Field(0)
		}
		dst = append(dst, m.key...)
		if m.list {
			dst, err = m.appendList(dst, value)
		} else {
			dst, err = m.appendValue(dst, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return dst, nil
}

func (m *member) appendList(dst []byte, list reflect.Value) (_ []byte, err error) {
	dst = append(dst, '[')
	for i := range list.Len() {
		if i > 0 {
			dst = append(dst, ',')
		}
		if dst, err = m.appendValue(dst, list.Index(i)); err != nil {
			return nil, err
		}
	}
	return append(dst, ']'), nil
}

func (m *member) appendValue(dst []byte, v reflect.Value) ([]byte, error) {
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			return append(dst, "null"...), nil
		}
		v = v.Elem()
	}
	switch m.kind {
	case protoreflect.Int32Kind:
		return strconv.AppendInt(dst, v.Int(), 10), nil
	case protoreflect.DoubleKind:
		number, err := json.Marshal(v.Float())
		if err != nil {
			return nil, fmt.Errorf("%s must be a finite number", m.name)
		}
		return append(dst, number...), nil
	case protoreflect.BoolKind:
		return strconv.AppendBool(dst, v.Bool()), nil
	case protoreflect.EnumKind:
		if n := v.Int(); n >= 0 && n < int64(len(m.enum.quoted)) {
			return append(dst, m.enum.quoted[n]...), nil
		}
		return nil, fmt.Errorf("%s must be %s", m.name, m.enum.allowed)
	case protoreflect.StringKind:
		if !utf8.ValidString(v.String()) {
			return nil, fmt.Errorf("%s must be UTF-8", m.name)
		}
		return appendString(dst, v.String()), nil
	default:
		if m.inner != nil {
			return m.inner.appendList(dst, v.Field(m.inner.index))
		}
		return m.body.appendObject(dst, v)
	}
}

func (o *object) appendObject(dst []byte, message reflect.Value) ([]byte, error) {
	start := len(dst)
	dst, err := o.appendMembers(dst, message)
	if err != nil {
		return nil, err
	}
	if len(dst) == start {
		return append(dst, "{}"...), nil
	}
	dst[start] = '{' // in place of the first comma
	return append(dst, '}'), nil
}

func appendString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
