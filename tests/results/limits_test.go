package results

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/tests/internal/rig"
)

var unknown = strings.Repeat("a", 26)

// served counts the requests that are answered before the first that gets the refusal.
func served(t *testing.T, s *rig.Site, refusal int, address func(i int) string) (count int) {
	t.Helper()
	for ; count < 1000; count++ {
		if answer := s.Get("api/results/"+unknown, "X-Forwarded-For", address(count)); answer.Status != http.StatusNotFound {
			seconds, _ := strconv.Atoi(answer.Header.Get("Retry-After"))
			if answer.Status != refusal || seconds < 1 {
				t.Fatalf("got %d with %v", answer.Status, answer.Header)
			}
			return count
		}
	}
	t.Fatal("nothing is refused")
	return count
}

func TestEachAddressHasALimit(t *testing.T) {
	virtual(t, rig.Settings{"MAX_CONNECTIONS_PER_IP": "10", "TRUSTED_PROXIES": "127.0.0.1"}, func(t *testing.T, s *rig.Inside) {
		for _, step := range []struct {
			after   time.Duration
			address string
			want    int
		}{{0, "192.0.2.1", 60}, {0, "192.0.2.2", 60}, {time.Second, "192.0.2.1", 5}} {
			time.Sleep(step.after)
			if got := served(t, &s.Site, http.StatusTooManyRequests, func(int) string { return step.address }); got != step.want {
				t.Errorf("%+v is served %d times", step, got)
			}
		}
	})
}

func TestTheLimitFollowsTheOperatorsChange(t *testing.T) {
	t.Parallel()
	s := rig.Serve(t, rig.Settings{"MAX_CONNECTIONS_PER_IP": "1000", "LOAD_FORCE_LEVEL": "normal"})
	if _, stderr, status := rig.Run(t, s.Settings, "admin", "set", "MAX_CONNECTIONS_PER_IP=1"); status != 0 {
		t.Fatal(stderr)
	}
	served(t, &s.Site, http.StatusTooManyRequests, func(int) string { return "" })
}

func TestResultsGiveWayUnderLoad(t *testing.T) {
	for level, want := range map[string]int{"normal": 200, "busy": 40, "overloaded": 0} {
		t.Run(level, func(t *testing.T) {
			virtual(t, rig.Settings{"LOAD_FORCE_LEVEL": level, "TRUSTED_PROXIES": "127.0.0.1"}, func(t *testing.T, s *rig.Inside) {
				s.AwaitHealth("the level is forced", func(h rig.Health) bool { return h.Load == level })
				if got := served(t, &s.Site, http.StatusServiceUnavailable, func(i int) string { return fmt.Sprint("192.0.2.", i%256) }); got != want {
					t.Errorf("%d are served at once, want %d", got, want)
				}
			})
		})
	}
}
