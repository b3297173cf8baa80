package clean

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

const (
	family = "👨\u200d👩\u200d👧\u200d👦"
	wales  = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
)

var goodNames = map[string]string{
	"  Ada Lovelace\n":            "Ada Lovelace",
	"\ufeff\u00a0Ada\u200b":       "Ada",
	"Ada\u200e":                   "Ada",
	"\u202aAda\u200f L\u202c ":    "Ada L",
	"\u2068Ada\u2069\u2060\u00ad": "Ada",
	"\u3164Ada\u2800":             "Ada",
	"Ada ❤\ufe0f":                 "Ada ❤\ufe0f",
	"Ada " + wales:                "Ada " + wales,
	"രാജന്\u200d":                 "രാജന്\u200d",
	"Zoe\u0308":                   "Zoë",
	"李小龍":                         "李小龍",
	"علی\u200cرضا":                "علی\u200cرضا",
	"प्रियंका":                    "प्रियंका",
	"<b>'; --":                    "<b>'; --",
	strings.Repeat("ж", 24):       strings.Repeat("ж", 24),
	strings.Repeat(family, 24):    strings.Repeat(family, 24),
}

var badNames = map[string]string{
	"":                                 "1 to 24",
	" \t":                              "1 to 24",
	strings.Repeat("ж", 25):            "1 to 24",
	strings.Repeat("x", 60_000):        "1 to 24",
	"A\xffda":                          "UTF-8",
	"Ada\ufffd":                        "UTF-8",
	"A\nda":                            "control",
	"Ada\x00":                          "control",
	"\x1b[31mAda":                      "control",
	"A\u0085da":                        "control",
	"A\u2028da":                        "control",
	"\u202eadA":                        "direction",
	"A\u2066da":                        "direction",
	"\u3164\u2800\u200d":               "visible",
	"\u0301":                           "visible",
	"x" + strings.Repeat("\u0301", 25): "accents",
}

func TestName(t *testing.T) {
	for typed, want := range goodNames {
		if got, err := Name(typed); got != want || err != nil {
			t.Errorf("%+q: got %+q, %v", typed, got, err)
		}
	}
	for typed, want := range badNames {
		if _, err := Name(typed); err == nil || !strings.HasPrefix(err.Error(), "name ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%+.30q: got %v, want an error about %s", typed, err, want)
		}
	}
}

func TestARefusedNameHasACause(t *testing.T) {
	for typed, want := range map[string]string{
		"": "name_empty", " \u200e": "name_empty", "\u0301": "name_empty",
		strings.Repeat("x", 25): "name_too_long", strings.Repeat("long\t", 9): "name_too_long", strings.Repeat("x", 2000): "name_too_long",
		"A\nda": "name_invalid", "A\xffda": "name_invalid",
	} {
		if _, err := Name(typed); Cause(fmt.Errorf("join: %w", err)) != want {
			t.Errorf("%+.30q: the cause of %q is %q, want %s", typed, err, Cause(err), want)
		}
	}
}

func TestPassword(t *testing.T) {
	for _, typed := range []string{"Öffne dich", "Öffne dich ", "\u200eÖffne dich\u200d\r\n", "\ufeffO\u0308ffne\u00a0dich"} {
		if got := Password(typed); got != "Öffne dich" {
			t.Errorf("%+q: got %+q", typed, got)
		}
	}
	for _, other := range []string{"öffne dich", "Öffnedich", "Offne dich"} {
		if Password(other) == "Öffne dich" {
			t.Errorf("%q passes for another password", other)
		}
	}
}

func TestDistinct(t *testing.T) {
	long := strings.Repeat("ж", 24)
	for _, test := range []struct{ name, taken, want string }{
		{"Ada", "Bob", "Ada"},
		{"Ada", "Ada", "Ada 2"},
		{"Ada", "Ada,ada 2", "Ada 3"},
		{"ＡＤＡ", "Ada", "ＡＤＡ 2"},
		{"A\u200bda", "Ada", "A\u200bda 2"},
		{"Ada  L", "Ada L", "Ada  L 2"},
		{"Zoë", "Zoe", "Zoë"},
		{long, long, strings.Repeat("ж", 22) + " 2"},
	} {
		if got := Distinct(test.name, strings.Split(test.taken, ",")); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func FuzzName(f *testing.F) {
	for _, table := range []map[string]string{goodNames, badNames} {
		for typed := range table {
			f.Add(typed[:min(len(typed), 1000)])
		}
	}
	f.Fuzz(func(t *testing.T, typed string) {
		name, err := Name(typed)
		if err != nil {
			return
		}
		var table []string
		for range 3 {
			seated := Distinct(name, table)
			if again, err := Name(seated); again != seated {
				t.Fatalf("%+q is not clean: %+q, %v", seated, again, err)
			}
			for _, other := range table {
				if look(other) == look(seated) {
					t.Fatalf("%+q looks like %+q", seated, other)
				}
			}
			table = append(table, seated)
		}
	})
}

func TestCode(t *testing.T) {
	for _, typed := range []string{"CDF234", "cdf-234", " c d f\t2 3 4\n", "cdf–234", "ＣＤＦ２３４", "\u200bCDF234"} {
		if got, err := Code(typed); got != "CDF234" {
			t.Errorf("%+q: got %q, %v", typed, got, err)
		}
	}
	for typed, noSuchCode := range map[string]bool{"": false, " - ": false, strings.Repeat("C", 65): false, "CDF/234": true, "ЖЖЖ": true} {
		if _, err := Code(typed); err == nil || errors.Is(err, ErrNoSuchCode) != noSuchCode {
			t.Errorf("%+q: got %v", typed, err)
		}
	}
}

func TestNewCodesSpellNothingRude(t *testing.T) {
	rude := strings.Fields("FCK FVK FKN PHK CNT KNT DCK CCK TWT WTF KKK XXX PRN CVM F4G F46 N42 5HT 455 53X 666 RTRD WNK")
	for range 20_000 {
		code := NewCode()
		for _, word := range rude {
			if strings.Contains(code, word) {
				t.Fatalf("got %s", code)
			}
		}
	}
	if got, err := Code("fck-f93"); got != "FCKF93" {
		t.Errorf("a code that an older server gave out reads as %q, %v", got, err)
	}
}

func TestFewCodesAreLeftOut(t *testing.T) {
	leftOut := 0
	for range 20_000 {
		if offensive.MatchString(randomCode()) {
			leftOut++
		}
	}
	t.Logf("%d of 20,000", leftOut)
	if leftOut > 2000 {
		t.Error("over a tenth of all codes are left out, which makes the others easier to guess")
	}
}

func TestRandomCodesAreCleanAndUseTheWholeAlphabetEvenly(t *testing.T) {
	counts := map[rune]int{}
	for range 2000 * len(alphabet) / codeLength {
		code := randomCode()
		if got, err := Code(code); got != code || len(code) != 6 || strings.ContainsAny(code, "AEIOU01") {
			t.Fatalf("%q: got %q, %v", code, got, err)
		}
		for _, r := range code {
			counts[r]++
		}
	}
	for _, r := range alphabet {
		if counts[r] < 1600 || counts[r] > 2400 { // nine standard deviations
			t.Errorf("%c came %d times, want about 2000", r, counts[r])
		}
	}
}
