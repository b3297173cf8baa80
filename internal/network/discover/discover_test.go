package discover

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
)

// script answers each lookup with its next entry.
type script chan string

func (s script) LookupNetIP(ctx context.Context, _, _ string) (ips []netip.Addr, err error) {
	select {
	case <-ctx.Done():
		return nil, &net.DNSError{IsTimeout: true}
	case answer := <-s:
		for ip := range strings.FieldsSeq(answer) {
			ips = append(ips, netip.MustParseAddr(ip))
		}
	}
	if len(ips) == 0 {
		return nil, &net.DNSError{IsNotFound: true}
	}
	return ips, nil
}

func TestWatchFollowsAName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answers, reports := make(script), make(chan string, 10)
		go Watch(t.Context(), []string{"127.0.0.9:1", "workers:8090"}, answers, zerolog.Nop(), func(addresses []string) {
			reports <- strings.Join(addresses, " ")
		})
		expect := func(when, want string) {
			t.Helper()
			synctest.Wait()
			got := "no report"
			if len(reports) > 0 {
				got = <-reports
			}
			if got != want {
				t.Fatalf("%s: got %s, want %s", when, got, want)
			}
		}
		expect("before the name server answers", "127.0.0.9:1")
		answers <- "::ffff:127.0.0.2 ::1"
		expect("with two addresses", "127.0.0.2:8090 127.0.0.9:1 [::1]:8090")
		answers <- "::1 127.0.0.2"
		expect("with the same in another order", "no report")
		time.Sleep(time.Minute)
		expect("while the name server is away", "no report")
		answers <- "127.0.0.3"
		expect("with another address", "127.0.0.3:8090 127.0.0.9:1")
		answers <- ""
		expect("when the name is gone", "127.0.0.9:1")
	})
}
