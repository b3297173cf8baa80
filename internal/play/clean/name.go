// Package clean brings what players type, such as names and lobby codes, into the one form in which it is
// compared, stored and shown. Cleaning a clean value changes nothing, and no error quotes its input.
package clean

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	// MaxName is the most characters in a name, as a reader counts them: a flag or a family emoji is one.
	MaxName = 24
	// maxCharacterBytes fits the longest emoji, but not a letter under a tower of accents.
	maxCharacterBytes = 40
)

// refusal is an error that a client can word for itself, by its cause.
type refusal struct{ cause, text string }

func (r *refusal) Error() string { return r.text }

// Cause returns the word for Error.cause that goes with an error of this package, or "" if it has none.
func Cause(err error) string {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.cause
	}
	return ""
}

var (
	nameLength = fmt.Sprintf("name must have 1 to %d characters", MaxName)

	errNameEmpty     = &refusal{"name_empty", nameLength}
	errNameInvisible = &refusal{"name_empty", "name must have a visible character"}
	errNameTooLong   = &refusal{"name_too_long", nameLength}
	errNameEncoding  = &refusal{"name_invalid", "name must be UTF-8"}
	errNameControl   = &refusal{"name_invalid", "name must not hold control or direction-changing characters"}
	errNameAccents   = &refusal{"name_invalid", "name has too many accents on one character"}
)

// Name returns a name trimmed and in Unicode's composed form, or says what is wrong with it.
func Name(typed string) (string, error) {
	name := strings.TrimFunc(typed, isPadding)
	switch {
	case len(name) > MaxName*maxCharacterBytes:
		return "", errNameTooLong
	case strings.ContainsRune(name, utf8.RuneError): // also what JSON makes of half a surrogate pair
		return "", errNameEncoding
	}
	name = norm.NFC.String(directionMarks.Replace(name))
	all := characters(name)
	switch {
	case len(all) == 0:
		return "", errNameEmpty
	case len(all) > MaxName:
		return "", errNameTooLong
	case strings.ContainsFunc(name, isControl):
		return "", errNameControl
	case slices.ContainsFunc(all, func(c string) bool { return len(c) > maxCharacterBytes }):
		return "", errNameAccents
	case !strings.ContainsFunc(name, func(r rune) bool { return !isInvisible(r) && !unicode.IsSpace(r) && !unicode.IsMark(r) }):
		return "", errNameInvisible
	}
	return name, nil
}

// Distinct returns a clean name that differs from all that are taken, by adding a number if it must.
// Names are equal if they differ only in case, Unicode form, spacing or invisible characters.
func Distinct(name string, taken []string) string {
	used := make(map[string]bool, len(taken))
	for _, other := range taken {
		used[look(other)] = true
	}
	all := characters(name)
	for n := 2; used[look(name)]; n++ {
		suffix := " " + strconv.Itoa(n)
		stem := strings.Join(all[:min(len(all), MaxName-len(suffix))], "")
		name = strings.TrimLeftFunc(strings.TrimRightFunc(stem, isPadding)+suffix, isPadding)
	}
	return name
}

// look is the same for names that a reader would take for the same.
func look(name string) string {
	visible := strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, name)
	folded := norm.NFKC.String(cases.Fold().String(norm.NFKD.String(visible)))
	return strings.Join(strings.Fields(folded), " ")
}

func characters(text string) []string {
	var all []string
	for state := -1; text != ""; {
		var character string
		character, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		all = append(all, character)
	}
	return all
}

// directionMarks removes the marks that contact lists and chat apps put between the words of a name.
var directionMarks = strings.NewReplacer("\u200e", "", "\u200f", "", "\u061c", "")

// isPadding is true of what comes along, unseen, at the ends of pasted text.
func isPadding(r rune) bool {
	const firstTag, lastTag = '\U000e0020', '\U000e007f'
	switch {
	case unicode.In(r, unicode.Join_Control, unicode.Variation_Selector), firstTag <= r && r <= lastTag:
		return false // part of the character before it, as in a red heart or the flag of Wales
	case r == '\u202d', r == '\u202e':
		return false // an override: without it the name would read the other way round
	}
	return unicode.IsSpace(r) || isInvisible(r)
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func isInvisible(r rune) bool {
	const brailleBlank = '\u2800'
	return r == brailleBlank || unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
