package loadtest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// Levels are the server's load levels in rising order, and then the want of an answer.
var Levels = []string{"normal", "busy", "overloaded", "no answer"}

// watchHealth asks the server's /health twice a second. latest returns one of Levels.
func watchHealth(socket *url.URL) (latest func() string, stop func()) {
	page := url.URL{Scheme: strings.Replace(socket.Scheme, "ws", "http", 1), Host: socket.Host, Path: strings.TrimSuffix(socket.Path, "ws") + "health"}
	// No proxy and no redirect: the players use neither.
	client := &http.Client{Transport: &http.Transport{}, Timeout: 2 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	ctx, stop := context.WithCancel(context.Background())
	var level atomic.Int32
	level.Store(askHealth(ctx, client, page.String()))
	go func() {
		defer client.CloseIdleConnections()
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(orderInterval):
				level.Store(askHealth(ctx, client, page.String()))
			}
		}
	}()
	return func() string { return Levels[level.Load()] }, stop
}

func askHealth(ctx context.Context, client *http.Client, page string) (level int32) {
	unknown := int32(len(Levels) - 1)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, page, nil)
	if err != nil {
		return unknown
	}
	response, err := client.Do(request)
	if err != nil {
		return unknown
	}
	defer response.Body.Close()
	var health struct{ Load string }
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	if json.Unmarshal(body, &health) != nil || !slices.Contains(Levels, health.Load) {
		return unknown
	}
	return int32(slices.Index(Levels, health.Load))
}
