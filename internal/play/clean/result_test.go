package clean

import (
	"strings"
	"testing"
)

func TestAResultsIDIsFoundInWhatPeoplePaste(t *testing.T) {
	const id = "k3j7w5g6abcdefghijklmnopqr"
	for typed, want := range map[string]string{
		id:                        id,
		strings.ToUpper(id):       id,
		"\u00a0“" + id + "”.\r\n": id,
		"https://cards.example/#result=" + id + "&at=7": id,
		"https://cards.example/%23result%3D" + id:       id,
		"https://cards.example/api/results/" + id + "/": id,
		id[1:]:   "",
		id + "a": "",
		"a" + id: "",
		"":       "",
	} {
		if got, valid := ResultID(typed); got != want || valid != (want != "") {
			t.Errorf("%q gives %q", typed, got)
		}
	}
}
