package ban

import (
	"net/netip"
	"strings"
	"testing"
	"time"
)

func TestAddressesAsPeoplePasteThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		"203.0.113.7": {"203.0.113.7", " 203.0.113.7\r\n", "203.0.113.7:51234", `"203.0.113.7",`, "“203.0.113.7”", "\ufeff203.0.113.7.", "203.0.113.7/32",
			"::ffff:203.0.113.7", "[::FFFF:203.0.113.7]:443", "::ffff:cb00:7107", "::ffff:203.0.113.7/128", "[203.0.113.7]"},
		"203.0.113.0/24":      {"203.0.113.0/24", "203.0.113.7/24", "203.0.113.0 / 24", "::ffff:203.0.113.0/120", "203.0.113.0 - 203.0.113.255", "203.0.113.0–203.0.113.255"},
		"2001:db8:0:100::/56": {"2001:db8:0:100::/56", "2001:DB8:0:1ab::7", "[2001:db8:0:1ab::7]", "[2001:db8:0:1ab::7]:443", "2001:db8:0:1ab::7%br-lan", "[2001:db8:0:100::]/56"},
		"2001:db8::7/128":     {"2001:db8::7/128", "[2001:db8::7/128]"},
		"0.0.0.0/0":           {"0.0.0.0/0", "0.0.0.0-255.255.255.255"},
	} {
		for _, pasted := range append(spellings, want) {
			if got, err := ParseRange(pasted); err != nil || Text(got) != want {
				t.Errorf("%q: got %v, %v, want %s", pasted, got, err, want)
			}
		}
	}
}

func TestWhatIsNoAddressGetsItsCause(t *testing.T) {
	for pasted, says := range map[string]string{
		"":                          "no IP address",
		"my-host.example.org":       "no IP address",
		"203.0.113":                 "no IP address",
		"203.0.113.*":               "203.0.113.0/24",
		"203.0.113.010":             "no IP address", // 10 to some programs, and 8 to others
		"203.0.113.7 203.0.113.8":   "no IP address",
		"203.0.113.7-::1":           "no IP address",
		"203.0.113.7/33":            "from 0 to 32",
		"::ffff:203.0.113.0/24":     "leave out ::ffff:",
		"203.0.113.5-203.0.113.20":  "203.0.113.0/27",
		"203.0.113.0-203.0.113.200": "203.0.113.0/24",
		"\x1b[2J":                   `"\x1b[2J"`,
	} {
		if got, err := ParseRange(pasted); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, %v, want %q", pasted, got, err, says)
		}
	}
}

func TestASetHoldsItsRangesUntilTheyExpire(t *testing.T) {
	now := time.Now()
	var set Set
	set.Add(netip.MustParsePrefix("203.0.113.7/32"), now.Add(time.Minute))
	set.Add(netip.MustParsePrefix("203.0.113.0/29"), now.Add(time.Hour))
	set.Add(netip.MustParsePrefix("2001:db8::/56"), time.Time{})
	for _, c := range []struct {
		address string
		after   time.Duration
		want    bool
	}{
		{"203.0.113.7", 0, true},
		{"203.0.113.8", 0, false},
		{"203.0.113.7", time.Minute, true}, // the wider ban lasts
		{"203.0.113.7", time.Hour, false},
		{"2001:db8:0:ff::1", 1e5 * time.Hour, true},
		{"2001:db8:0:100::1", 0, false},
	} {
		if got := set.Contains(netip.MustParseAddr(c.address), now.Add(c.after)); got != c.want {
			t.Errorf("%s after %v: got %v", c.address, c.after, got)
		}
	}
	if set.Contains(netip.Addr{}, now) {
		t.Error("a client without an address is banned")
	}
}
