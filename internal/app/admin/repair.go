package admin

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/wizard/wizard/internal/storage/store"
)

// Repair has the running server put all that it can read or remembers into a new database file.
type Repair func(ctx context.Context) (store.Repaired, error)

func (s *server) repairDatabase(w http.ResponseWriter, r *http.Request) error {
	repaired, err := s.Repair(r.Context())
	if err != nil {
		return err
	}
	return reply(w, repaired)
}

// Repair returns when the server stores into the new file.
func (c *Client) Repair(ctx context.Context) (repaired store.Repaired, err error) {
	err = c.do(ctx, backupTimeout, http.MethodPost, "/repair", func(r *http.Response) error { return json.NewDecoder(r.Body).Decode(&repaired) })
	return repaired, err
}

// keepSocket makes the socket again after DATA_DIR has been deleted or replaced, which is when an
// operator needs it most. It returns when ctx ends.
func (s *server) keepSocket(ctx context.Context, web *http.Server) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for dataDir := s.env.Config.DataDir; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if s.env.Board.StorageOK() {
			continue
		}
		if conn, err := dial(ctx, dataDir); err == nil {
			_ = conn.Close()
		} else if listener, err := listen(dataDir); err == nil {
			go func() { _ = web.Serve(listener) }()
		}
	}
}
