package lan

import (
	"net/netip"
	"strings"
	"testing"
)

func TestTheAddressForFriends(t *testing.T) {
	for _, c := range []struct{ name, own, want string }{
		{"at home, with Docker and a virtual machine", "172.17.0.1 192.168.122.1 fe80::1 192.168.178.23", "192.168.178.23"},
		{"at home, with an office's VPN", "10.8.0.6 192.168.1.40", "192.168.1.40"},
		{"on a phone's hotspot", "192.168.56.1 172.20.10.2", "172.20.10.2"},
		{"at a university", "172.17.0.1 198.51.100.77", "198.51.100.77"},
		{"being the hotspot", "10.42.0.1", "10.42.0.1"},
		{"on no network", "127.0.0.1 169.254.3.4 fd00::2", ""},
	} {
		var own []netip.Addr
		for text := range strings.FieldsSeq(c.own) {
			own = append(own, netip.MustParseAddr(text))
		}
		if got, found := likeliest(own); found != (c.want != "") || found && got.String() != c.want {
			t.Errorf("%s: got %v, want %q", c.name, got, c.want)
		}
	}
}
