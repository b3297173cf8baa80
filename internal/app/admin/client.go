package admin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/supervision"
)

const (
	answerTimeout = askTimeout + 5*time.Second
	backupTimeout = time.Hour
)

// Client talks to the server that owns a DATA_DIR. Its errors are written for an operator.
type Client struct{ web http.Client }

// NewClient does not connect yet.
func NewClient(dataDir string) *Client {
	return &Client{http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			conn, err := dial(ctx, dataDir)
			switch {
			case errors.Is(err, fs.ErrPermission):
				return nil, fmt.Errorf("DATA_DIR=%q belongs to another user: run this as the server's user, or as root", dataDir)
			case err != nil:
				return nil, fmt.Errorf("no server is running on DATA_DIR=%q: start it, or name its folder with --data-dir "+
					"(if one is running, its log says why it has no admin socket)", dataDir)
			}
			return conn, nil
		},
	}}}
}

// Status asks no actor, so it answers however stuck they are.
func (c *Client) Status(ctx context.Context) (Status, error) {
	return fetch[Status](ctx, c, http.MethodGet, "/status")
}

// Tree lists the living actors, each parent before its children.
func (c *Client) Tree(ctx context.Context) ([]supervision.Entry, error) {
	return fetch[[]supervision.Entry](ctx, c, http.MethodGet, "/tree")
}

// Drain stops new lobbies and games, or allows them again.
func (c *Client) Drain(ctx context.Context, on bool) (Status, error) {
	if on {
		return fetch[Status](ctx, c, http.MethodPut, "/drain")
	}
	return fetch[Status](ctx, c, http.MethodDelete, "/drain")
}

// List returns every stored lobby, in the order of their codes.
func (c *Client) List(ctx context.Context) ([]Table, error) {
	all, after := []Table{}, ""
	for {
		page, err := fetch[[]Table](ctx, c, http.MethodGet, "/tables?after="+url.QueryEscape(after))
		if err != nil || len(page) == 0 {
			return all, err
		}
		all, after = append(all, page...), page[len(page)-1].Code
	}
}

// Close ends a lobby and its game.
func (c *Client) Close(ctx context.Context, code string) error {
	return c.do(ctx, answerTimeout, http.MethodDelete, "/tables/"+url.PathEscape(code), func(*http.Response) error { return nil })
}

// Export writes the record of the finished rounds of a code's latest game.
func (c *Client) Export(ctx context.Context, code string, to io.Writer) error {
	return c.do(ctx, answerTimeout, http.MethodGet, "/tables/"+url.PathEscape(code)+"/record", func(r *http.Response) error {
		if _, err := io.Copy(to, r.Body); err != nil {
			return err
		}
		if damage := r.Header.Get(damageHeader); damage != "" {
			return fmt.Errorf("the record ends early, because the stored game is damaged: %s", damage)
		}
		return nil
	})
}

// Backup writes a consistent copy of the database, and returns its size.
func (c *Client) Backup(ctx context.Context, to io.Writer) (size int64, err error) {
	err = c.do(ctx, backupTimeout, http.MethodGet, "/backup", func(r *http.Response) error {
		if size, err = io.Copy(to, r.Body); err != nil {
			return fmt.Errorf("the backup is incomplete: %w", err)
		}
		return nil
	})
	return size, err
}

func fetch[T any](ctx context.Context, c *Client, method, path string) (value T, err error) {
	err = c.do(ctx, answerTimeout, method, path, func(r *http.Response) error { return json.NewDecoder(r.Body).Decode(&value) })
	return value, err
}

// post sends a value for the server to decode.
func post[T any](ctx context.Context, c *Client, path string, request any) (T, error) {
	encoded, _ := json.Marshal(request) // each is a plain value
	return fetch[T](ctx, c, http.MethodPost, path+"?request="+url.QueryEscape(string(encoded)))
}

func (c *Client) do(ctx context.Context, timeout time.Duration, method, path string, read func(*http.Response) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the server did not answer within %v", timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, "http://wizard"+path, nil)
	if err != nil {
		return err
	}
	response, err := c.web.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 4096))
		if response.StatusCode == http.StatusBadRequest {
			return &config.Error{Problem: strings.TrimSpace(string(reason))}
		}
		return errors.New(strings.TrimSpace(string(reason)))
	}
	return read(response)
}

func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
