package protection_test

import (
	"strings"
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestWhatComesAlongUnseenWithAPastedNameOrPasswordIsIgnored(t *testing.T) {
	for _, setting := range []string{"open sesame", "\ufeffopen sesame\u200e "} {
		virtual(t, rig.Settings{"CREATE_PASSWORD": setting}, func(t *testing.T, s *rig.Inside) {
			for _, typed := range []string{"open sesame", "open sesame ", "\u202aopen\u00a0sesame\u202c\n"} {
				c := from(s, home).Hello(t, "")
				c.Send(&messages.CreateLobby{Name: "Ada\u200e", Password: &typed})
				if name := rig.Expect[*messages.LobbyState](t, c).Seats[0].Name; name != "Ada" {
					t.Errorf("seated as %+q", name)
				}
			}
		})
	}
}

func TestARefusedNameSaysWhy(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		c := from(s, home).Hello(t, "")
		for name, want := range map[string]string{" \u200e": "name_empty", strings.Repeat("a", 25): "name_too_long", "A\tda": "name_invalid"} {
			c.Send(&messages.JoinLobby{Code: "CDFHJK", Name: name})
			if got := rig.ExpectError(t, c, messages.ErrorCode_ERROR_CODE_BAD_MESSAGE).GetCause(); got != want {
				t.Errorf("%+q: the cause is %q, want %s", name, got, want)
			}
		}
	})
}
