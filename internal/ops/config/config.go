// Package config declares every setting once, as a tagged struct field, and
// makes the flag, the environment variable, the help and the manual from it.
//
// A flag wins over the environment, and an empty value means the default. A
// bad value gives an *Error of one line, with the setting's name, the value
// (never a secret) and what is allowed. A struct that was loaded without error
// has its derived defaults filled in.
//
// The tags of a field:
//
//	setting  its name in the environment; the flag is the same in lower case, with dashes
//	default  its default, written as an operator would
//	unset    what holds without a value, in words, where there is no default
//	help     a sentence or two for --help and the manual
//	form     a key of forms, where the Go type does not say enough
//	words    the allowed words
//	zero     present if 0 is allowed; other numbers and durations must be positive
//	max      the largest whole number allowed
//	secret   present if the value must never be shown
package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Error is a wrong setting. It ends a command with exit status 2.
type Error struct {
	Setting string
	Problem string
}

func (e *Error) Error() string { return e.Setting + e.Problem }

// Setting is one field of a settings struct.
type Setting struct {
	Name  string
	Group string
	tag   reflect.StructTag
	field reflect.Value
}

// List returns the settings of the struct that target points to, and of the
// structs embedded in it, in the order of their declaration.
func List(target any) []Setting { return list(reflect.ValueOf(target).Elem(), "") }

func list(v reflect.Value, group string) (settings []Setting) {
	for field, value := range v.Fields() {
		if name := field.Tag.Get("setting"); name != "" {
			settings = append(settings, Setting{Name: name, Group: group, tag: field.Tag, field: value})
		} else if field.Anonymous && value.Kind() == reflect.Struct {
			inner, ok := field.Tag.Lookup("group")
			if !ok {
				inner = group
			}
			settings = append(settings, list(value, inner)...)
		}
	}
	return settings
}

func (s Setting) has(tag string) bool {
	_, ok := s.tag.Lookup(tag)
	return ok
}

// set parses raw, or the default if raw is empty, into the field.
func (s Setting) set(raw string) error {
	text := clean(raw)
	if text == "" {
		text = s.tag.Get("default")
	}
	if text == "" || (s.canBeOff() && isOff(text)) {
		s.field.SetZero()
		return nil
	}
	value, ok := s.form().parse(text)
	if !ok {
		shown := fmt.Sprintf("=%.80q", text)
		if s.has("secret") {
			shown = ""
		}
		return &Error{s.Name, fmt.Sprintf("%s is not allowed: use %s", shown, s.form().allowed)}
	}
	s.field.Set(reflect.ValueOf(value))
	return nil
}

func isOff(text string) bool {
	return strings.EqualFold(text, "off") || strings.EqualFold(text, "none")
}

// canBeOff reports whether "off" and "none" mean no value. In free text they
// do not: "none" is a poor password, but must not switch the password off.
func (s Setting) canBeOff() bool {
	return !s.has("default") && (s.has("form") || s.has("words") || s.field.Kind() == reflect.Slice)
}

// clean removes what .env files leave around a value: a byte-order mark, space, a carriage return
// and one pair of quotes.
func clean(raw string) string {
	text := strings.TrimSpace(strings.TrimPrefix(raw, "\ufeff"))
	if n := len(text); n >= 2 && text[0] == text[n-1] && (text[0] == '"' || text[0] == '\'') {
		return strings.TrimSpace(text[1 : n-1])
	}
	return text
}

// load sets every setting of target from lookup, then derives the rest.
func load(target any, lookup func(name string) string) error {
	for _, setting := range List(target) {
		if err := setting.set(lookup(setting.Name)); err != nil {
			return err
		}
	}
	if s, ok := target.(*Serve); ok && clean(lookup("LISTEN_ADDR")) == "" {
		s.ListenAddr = DefaultListenAddr(s.TLSDomain)
	}
	if d, ok := target.(deriver); ok {
		d.derive()
		return d.check()
	}
	return nil
}

// parse builds a T from values by setting name. An unknown name is an error.
func parse[T any](values map[string]string) (T, error) {
	var settings T
	for name := range values {
		if !knows(&settings, name) {
			return settings, &Error{name, " is not a setting of this command"}
		}
	}
	err := load(&settings, func(name string) string { return values[name] })
	return settings, err
}

// ParseServe builds a server's settings from values by name, such as
// "MAX_ACTIVE_GAMES". It does not read the environment.
func ParseServe(values map[string]string) (Serve, error) { return parse[Serve](values) }

// ParseWorker is ParseServe for a worker.
func ParseWorker(values map[string]string) (Worker, error) { return parse[Worker](values) }

// ParseLoadNode is ParseServe for a load node.
func ParseLoadNode(values map[string]string) (LoadNode, error) { return parse[LoadNode](values) }

func knows(target any, name string) bool {
	return slices.ContainsFunc(List(target), func(s Setting) bool { return s.Name == name })
}
