package messages

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unicode"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// The JSON encoding is derived from the schema once, into plans, so that a message costs no
// descriptor look-ups. A kind of field that the plans do not know fails every test of this package.

// envelope is the plan of a message that is a oneof and a few fields beside it, and is written as one flat object.
type envelope struct {
	// lenient lets through types and enum values of a later release, as the binary encoding does.
	lenient   bool
	kind      int // the index of the oneof in the Go struct
	byName    map[string]*variant
	byWrapper map[reflect.Type]*variant
	// beside holds the fields outside the oneof. They are written only when set.
	beside *object
}

// variant is one value of "type".
type variant struct {
	opening string // {"type":"name"
	field   protoreflect.FieldDescriptor
	body    *object
}

type object struct {
	members []member
	byName  map[string]*member
}

type member struct {
	name  string
	key   string // ,"name":
	index int    // in the Go struct
	list  bool
	kind  protoreflect.Kind
	enum  *enum
	body  *object
	// wrapper is the Go type that holds a member of a oneof. Such a member is written only when set.
	wrapper reflect.Type
	// rare members are written only when set, so that a classic game does not pay for the variants.
	rare bool
	// inner is the one list in a message that only wraps it. JSON has the list in the message's place.
	inner *member
}

// firstRareField is the number from which a field is rare.
const firstRareField = 50

type enum struct {
	quoted  []string // by number; null for the unspecified value
	numbers map[string]int64
	allowed string // completes "must be …"
}

var (
	clientEnvelope = sync.OnceValue(func() *envelope { return planEnvelope(&ClientMessage{}, false) })
	serverEnvelope = sync.OnceValue(func() *envelope { return planEnvelope(&ServerMessage{}, true) })
	optionsPlan    = sync.OnceValue(func() *object { return planObject((&Options{}).ProtoReflect()) })
	replayPlan     = sync.OnceValue(func() *object { return planObject((&RoundReplay{}).ProtoReflect()) })
	reviewPlan     = sync.OnceValue(func() *object { return planObject((&Review{}).ProtoReflect()) })
)

func envelopeOf(m proto.Message) (*envelope, error) {
	switch m := m.(type) {
	case *ClientMessage:
		if m != nil {
			return clientEnvelope(), nil
		}
	case *ServerMessage:
		if m != nil {
			return serverEnvelope(), nil
		}
	}
	return nil, fmt.Errorf("only a ClientMessage or a ServerMessage has a JSON form, not this %T", m)
}

func planEnvelope(m proto.Message, lenient bool) *envelope {
	kind, _ := reflect.TypeOf(m).Elem().FieldByName("Kind")
	e := &envelope{lenient: lenient, kind: kind.Index[0], byName: map[string]*variant{}, byWrapper: map[reflect.Type]*variant{}}
	e.beside = &object{byName: map[string]*member{}}
	fields := m.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if !inOneof(field) {
			e.beside.add(planMember(m.ProtoReflect(), field))
			continue
		}
		v := &variant{
			opening: `{"type":"` + string(field.Name()) + `"`,
			field:   field,
			body:    planObject(m.ProtoReflect().Mutable(field).Message()),
		}
		e.byName[string(field.Name())] = v
		e.byWrapper[reflect.ValueOf(m).Elem().Field(e.kind).Elem().Type()] = v
	}
	return e
}

func planObject(m protoreflect.Message) *object {
	fields := m.Descriptor().Fields()
	o := &object{byName: map[string]*member{}}
	for i := range fields.Len() {
		o.add(planMember(m, fields.Get(i)))
	}
	return o
}

func (o *object) add(m member) {
	o.members, o.byName[m.name] = append(o.members, m), &m
}

func inOneof(field protoreflect.FieldDescriptor) bool {
	return field.ContainingOneof() != nil && !field.ContainingOneof().IsSynthetic()
}

func planMember(parent protoreflect.Message, field protoreflect.FieldDescriptor) member {
	name := string(field.Name())
	m := member{name: name, key: `,"` + name + `":`, list: field.IsList(), kind: field.Kind(), index: -1}
	m.rare = field.Number() >= firstRareField
	goType := reflect.TypeOf(parent.Interface()).Elem()
	for i := range goType.NumField() {
		switch tag := goType.Field(i).Tag; {
		case strings.Contains(tag.Get("protobuf"), ",name="+name+","):
			m.index = i
		case inOneof(field) && tag.Get("protobuf_oneof") == string(field.ContainingOneof().Name()):
			sample := parent.New()
			sample.Set(field, sample.NewField(field))
			m.index, m.wrapper = i, reflect.ValueOf(sample.Interface()).Elem().Field(i).Elem().Type()
		}
	}
	switch {
	case field.IsMap():
		panic("messages: no JSON form for the map " + field.FullName())
	case m.kind == protoreflect.EnumKind:
		m.enum = planEnum(field.Enum())
	case m.kind == protoreflect.MessageKind && m.list:
		m.body = planObject(parent.NewField(field).List().NewElement().Message())
	case m.kind == protoreflect.MessageKind && field.Message().Name() == "CardList":
		m.inner = &planObject(parent.NewField(field).Message()).members[0]
		m.inner.name = name
	case m.kind == protoreflect.MessageKind:
		m.body = planObject(parent.NewField(field).Message())
	case m.kind == protoreflect.Sint32Kind:
		m.kind = protoreflect.Int32Kind
	case m.kind != protoreflect.Int32Kind && m.kind != protoreflect.DoubleKind && m.kind != protoreflect.BoolKind && m.kind != protoreflect.StringKind:
		panic("messages: no JSON form for the type of " + field.FullName())
	}
	return m
}

func planEnum(descriptor protoreflect.EnumDescriptor) *enum {
	values := descriptor.Values()
	prefix := strings.TrimRightFunc(string(values.ByNumber(0).Name()), unicode.IsLetter)
	e := &enum{quoted: []string{"null"}, numbers: map[string]int64{}}
	var names []string
	for i := range values.Len() {
		name := strings.ToLower(strings.TrimPrefix(string(values.Get(i).Name()), prefix))
		if name == "unspecified" {
			continue
		}
		number := int(values.Get(i).Number())
		for len(e.quoted) <= number {
			e.quoted = append(e.quoted, "null")
		}
		e.quoted[number], e.numbers[name] = `"`+name+`"`, int64(number)
		names = append(names, name)
	}
	if len(names) > 8 {
		names = append(names[:2:2], append([]string{"…"}, names[len(names)-3:]...)...)
	}
	e.allowed = "one of " + strings.Join(names, ", ")
	return e
}
