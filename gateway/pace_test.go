package gateway

import (
	"bufio"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lxzan/gws"
)

// Requests on an open connection cost their sender next to nothing. Answered at full speed, they would
// overload the server, which would then refuse everybody's new tables.
func TestPlainRequestsOfOneAddressArePacedAndNeverRefused(t *testing.T) {
	for line, status := range map[string]int{"GET /health": 200, "GET /": 200, "GET /a.js": 200, "OPTIONS *": 404} {
		virtual(t, nil, func(r *rig) {
			ask := func(from string, times int) time.Duration {
				conn, began := r.dial(from), time.Now()
				defer conn.Close()
				answers := bufio.NewReader(conn)
				for range times {
					_, _ = io.WriteString(conn, line+" HTTP/1.1\r\nHost: x\r\n\r\n")
					answer, err := http.ReadResponse(answers, nil)
					if err != nil {
						r.Fatal(err)
					}
					_, _ = io.Copy(io.Discard, answer.Body)
					_ = answer.Body.Close()
					equal(r, line, answer.StatusCode, status)
				}
				return time.Since(began)
			}
			equal(r, "the time for a burst of "+line, ask(home, 400), 0)
			equal(r, "the time for another address", ask("198.51.100.77", 1), 0)
			equal(r, "the time for one more", ask(home, 1), 100*time.Millisecond)
			if took := ask(home, 1000); took < 4*time.Second {
				r.Fatalf("1,000 more of %s took %v", line, took)
			}
		})
	}
}

func TestLongMessagesAreReadSlowlyAndNoneIsLost(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.enter(home, "")
		send := func(times, size int) time.Duration {
			began, before := time.Now(), r.heard.Load()
			for range times {
				c.write(whole(gws.OpcodeText, string(paddedPing(size))))
			}
			synctest.Wait()
			r.eventually("all are read", func() bool { return r.heard.Load() == before+int64(times) })
			return time.Since(began)
		}
		equal(r, "the time for a burst", send(4, 64<<10), 0)
		equal(r, "the time for short ones after it", send(10, 1000), 0)
		if took := send(1, 10<<10); took < time.Second || took > 1100*time.Millisecond {
			r.Fatalf("10 KiB more took %v, and not a second", took)
		}
	})
}
