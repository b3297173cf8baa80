package gateway

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/protect/limit"
)

const (
	// tokenSubprotocol is followed by a token. It is never confirmed, and never logged.
	tokenSubprotocol = "wizard.token."
	// seatLookupTimeout bounds how long an upgrade waits for the database.
	seatLookupTimeout = 2 * time.Second

	// Anybody can collect tokens and seats, and each look-up reads the database. So one address's upgrades
	// with a token have a bound too, at these multiples of CONNECT_RATE and its burst.
	returnRateFactor  = 25
	returnBurstFactor = 10
)

// connectRates holds CONNECT_RATE. An upgrade that offers the token of a seat is charged to that seat, and
// any other to its address. So a neighbour who uses up the address's rate keeps no player from the table.
type connectRates struct {
	byAddress, byToken *limit.Keyed
	// A TLS handshake may be a return, which does not show yet, so it has that rate.
	returnsByAddress, handshakesByAddress *limit.Keyed
}

func newConnectRates(cfg *config.Serve) connectRates {
	unset := func() *limit.Keyed { return limit.NewKeyed(1, 1, maxAddresses) }
	rates := connectRates{byAddress: unset(), byToken: unset(), returnsByAddress: unset(), handshakesByAddress: unset()}
	rates.setLimits(cfg.Limits, time.Now())
	return rates
}

func (r connectRates) setLimits(limits config.Limits, now time.Time) {
	rate, burst := limits.ConnectRate, limits.ConnectBurst()
	r.byAddress.SetLimit(now, rate, burst)
	r.byToken.SetLimit(now, rate, burst)
	rate, burst = returnRateFactor*rate, returnBurstFactor*min(burst, 1<<24)
	r.returnsByAddress.SetLimit(now, rate, burst)
	r.handshakesByAddress.SetLimit(now, rate, burst)
}

// chargeUpgrade returns how long the client must wait, and 0 if it may connect.
//
// While the address has tokens it lends one, and gets it back if the hello shows a seat. That spares a
// crowd that returns after a restart a second look-up for each player. lentTo is the token to expect.
func (g *Gateway) chargeUpgrade(r *http.Request, address string) (lentTo string, wait time.Duration) {
	rates, now := g.connects, time.Now()
	offered := offeredToken(r.Header)
	player, _, returning := g.options.Tokens.Check(offered)
	if returning {
		if ok, wait := rates.byToken.Take(player, now); !ok {
			return "", wait
		}
		returning, _ = rates.returnsByAddress.Take(address, now)
	}
	ok, wait := rates.byAddress.Take(address, now)
	switch {
	case !returning:
		return "", wait
	case ok:
		return strings.Clone(offered), 0
	case g.holdsSeat(r.Context(), player):
		return "", 0
	}
	return "", wait
}

func (g *Gateway) holdsSeat(ctx context.Context, player string) bool {
	ctx, cancel := context.WithTimeout(ctx, seatLookupTimeout)
	defer cancel()
	return g.options.HoldsSeat != nil && g.options.HoldsSeat(ctx, player)
}

// offeredToken returns the first token among the subprotocols, or "".
func offeredToken(header http.Header) string {
	for offered := range listed(header, "Sec-Websocket-Protocol") {
		if token, found := strings.CutPrefix(offered, tokenSubprotocol); found {
			return token
		}
	}
	return ""
}
