package actors

import (
	"sync"
	"time"

	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/messages"
)

// At this rate one address needs five days to hit one of a thousand lobbies.
const (
	guessEvery = 3 * time.Second
	guessBurst = 20
	guessKeys  = 1 << 14
	// Several sockets can pass the check on one token. The bucket is this much deeper, so that each pays.
	guessDebt = 200
)

// guesses limits each address's wrong codes and passwords.
type guesses struct {
	once    sync.Once
	buckets *limit.Keyed
}

func (g *guesses) keyed() *limit.Keyed {
	g.once.Do(func() { g.buckets = limit.NewKeyed(1/guessEvery.Seconds(), guessBurst+guessDebt, guessKeys) })
	return g.buckets
}

// check refuses an address that has used up its wrong guesses. It comes before the guess is looked
// at, or a right one would still give itself away.
func (g *guesses) check(address string) *messages.Error {
	now := time.Now()
	if wait := g.keyed().FullAt(address, now).Sub(now) - (guessBurst-1)*guessEvery; wait > 0 {
		return refusalFor(wait, messages.ErrorCode_ERROR_CODE_RATE_LIMITED, "Too many wrong codes or passwords. Wait a moment.")
	}
	return nil
}

func (g *guesses) wrong(address string) { g.keyed().Take(address, time.Now()) }
