package admin

import (
	"context"
	"errors"
	"net/http"
	"net/url"
)

// DeleteResult removes a result and its reviews from the database.
type DeleteResult func(ctx context.Context, id string) (found bool, err error)

func (s *server) deleteResult(_ http.ResponseWriter, r *http.Request) error {
	found, err := s.DeleteResult(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	if !found {
		return errors.New("no result has that id: it may have expired, or been deleted already")
	}
	s.env.Log.Info().Msg("an operator deleted a result")
	return nil
}

// DeleteResult makes a result's link lead nowhere, on every node.
func (c *Client) DeleteResult(ctx context.Context, id string) error {
	return c.do(ctx, answerTimeout, http.MethodDelete, "/results/"+url.PathEscape(id), func(*http.Response) error { return nil })
}
