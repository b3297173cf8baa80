package reviews

import (
	"context"
	"time"

	"github.com/rs/zerolog"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// Store is the part of store.Results that keeps reviews.
type Store interface {
	Review(ctx context.Context, id string, seat int) ([]byte, error)
	KeepReview(ctx context.Context, id string, seat int, body []byte) error
}

const (
	storeTimeout = 3 * time.Second
	// A node of a cluster renews its claim while it makes progress, and the others heed it for claimLasts.
	claimEvery = time.Second
	claimLasts = 10 * time.Second
)

// read returns an empty StoredReview if nothing is kept that can be read.
func (s *Service) read(ctx context.Context, k key) (*messages.StoredReview, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	body, err := s.Store.Review(ctx, k.result, k.seat)
	if err != nil {
		s.failures.Log("read", func(e *zerolog.Event) { e.Err(err) })
		return nil, err
	}
	kept := &messages.StoredReview{}
	if proto.Unmarshal(body, kept) != nil {
		kept.Reset()
	}
	return kept, nil
}

func (s *Service) write(ctx context.Context, k key, kept *messages.StoredReview) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	body, err := proto.Marshal(kept)
	if err == nil {
		err = s.Store.KeepReview(ctx, k.result, k.seat, body)
	}
	if err != nil {
		s.failures.Log("write", func(e *zerolog.Event) { e.Err(err) })
	}
	return err
}

// claim returns errElsewhere if the review is finished, or if another node computes it. Otherwise it tells the
// other nodes, through the store, that this one does.
//
// A claim only saves work, since every node would compute the same review. So it needs no lock: of two nodes
// that claim at once, the first to write gives way at its next claim. And a store that fails stops nobody.
func (s *Service) claim(ctx context.Context, k key, progress float64) error {
	kept, err := s.read(ctx, k)
	if kept.GetReview() != nil || s.anotherNodeHas(kept, time.Now()) {
		return errElsewhere
	}
	if err == nil && s.Node != "" {
		_ = s.write(ctx, k, &messages.StoredReview{Node: s.Node, Progress: progress, NotedMs: time.Now().UnixMilli()})
	}
	return nil
}

// anotherNodeHas also lets a claim from the future lapse, or a wrong clock could block a review for good.
func (s *Service) anotherNodeHas(kept *messages.StoredReview, now time.Time) bool {
	return kept.GetNode() != "" && kept.Node != s.Node && now.Sub(time.UnixMilli(kept.NotedMs)).Abs() < claimLasts
}
