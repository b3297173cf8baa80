package gateway

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func offer(subprotocol, token string) string {
	return "Sec-WebSocket-Protocol: " + subprotocol + ", wizard.token." + token
}

// upgrades counts how many more sockets the address home may open at once.
func (r *rig) upgrades(headers ...string) (n int) {
	for ; ; n++ {
		c := r.request(home, handshake(headers...))
		_ = c.conn.Close()
		if synctest.Wait(); c.status != http.StatusSwitchingProtocols {
			equal(r, "status", c.status, http.StatusTooManyRequests)
			return n
		}
	}
}

func TestASeatsTokenConnectsWhenItsAddressMayNot(t *testing.T) {
	for _, subprotocol := range []string{protoSubprotocol, jsonSubprotocol} {
		virtual(t, nil, func(r *rig) {
			seated, unseated := r.issue(true), r.issue(false)
			equal(r, "the neighbour's sockets", r.upgrades(), 30)

			c := r.enter(home, seated, offer(subprotocol, seated))
			equal(r, "confirmed", fmt.Sprint(c.header.Values("Sec-WebSocket-Protocol")), "["+subprotocol+"]")
			equal(r, "more for the seat", r.upgrades(offer(subprotocol, seated)), 29)
			for _, token := range []string{unseated, "", "forged", seated[1:] + "A"} {
				equal(r, "sockets with a token that holds no seat", r.upgrades(offer(subprotocol, token)), 0)
			}
			equal(r, "the log holds a token", strings.Contains(r.log.String(), seated) || strings.Contains(r.log.String(), unseated), false)
		})
	}
}

func TestATokenAloneIsNotConfirmed(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		c := r.enter(home, "", "Sec-WebSocket-Protocol: wizard.token."+r.issue(true))
		equal(r, "confirmed", c.header.Get("Sec-WebSocket-Protocol"), "")
	})
}

func TestAReturnCostsItsAddressNothingAndNeedsNoLookUp(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		seated, unseated := r.issue(true), r.issue(false)
		for range 20 {
			r.enter(home, seated, offer(jsonSubprotocol, seated))
		}
		equal(r, "look-ups", r.lookups.Load(), 0)
		r.enter(home, seated)
		r.enter(home, seated, offer(jsonSubprotocol, unseated))
		r.enter(home, unseated, offer(jsonSubprotocol, unseated))
		equal(r, "left for the address after the last three", r.upgrades(), 27)
	})
}

func TestCollectedTokensBuyOnlySoManyLookUps(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		r.upgrades()
		for range 400 {
			r.upgrades(offer(jsonSubprotocol, r.issue(false)))
		}
		equal(r, "look-ups", r.lookups.Load(), 300)
	})
}

func TestAnUpgradeWaitsTwoSecondsAtMostForItsLookUp(t *testing.T) {
	virtual(t, nil, func(r *rig) {
		r.options.HoldsSeat = func(ctx context.Context, _ string) bool { <-ctx.Done(); return false }
		r.upgrades()
		since := time.Now()
		equal(r, "sockets", r.upgrades(offer(jsonSubprotocol, r.issue(true))), 0)
		equal(r, "time", time.Since(since), 2*time.Second)
	})
}
