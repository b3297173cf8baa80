package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/internal/ops/config"
)

type healthCmd struct {
	What string `arg:"" optional:"" enum:"server,worker," default:"" help:"server or worker. Without it, whichever has its address set, or else either."`

	ListenAddr    string   `setting:"LISTEN_ADDR" unset:":8080" form:"address" help:"The server's address."`
	TLSDomain     []string `setting:"TLS_DOMAIN" unset:"no HTTPS" form:"site" help:"If set, the server's address defaults to :443."`
	BasePath      string   `setting:"BASE_PATH" default:"/" form:"path" help:"The server's path."`
	RemoteAddr    string   `setting:"REMOTE_ADDR" unset:":8090" form:"address" help:"The worker's address."`
	RemoteTLSCert string   `setting:"REMOTE_TLS_CERT" unset:"no TLS" placeholder:"FILE" help:"If set, the worker speaks TLS."`
}

func (*healthCmd) Help() string {
	return "Exits with status 0 if it answers and 1 if not. An overloaded server is alive: a restart would not help it."
}

func (c *healthCmd) Run(ctx context.Context) error {
	var failures []error
	for _, what := range c.candidates() {
		err := c.check(ctx, what)
		if err == nil {
			_, err = fmt.Println("ok")
			return err
		}
		failures = append(failures, err)
		if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, context.DeadlineExceeded) {
			break // a hung server must not pass as a worker because its endpoint still answers
		}
	}
	if len(failures) == 2 {
		return fmt.Errorf("%w; %w", failures[0], failures[1])
	}
	return failures[0]
}

func (c *healthCmd) candidates() []string {
	switch {
	case c.What != "":
		return []string{c.What}
	case c.ListenAddr != "" && c.RemoteAddr == "":
		return []string{"server"}
	case c.ListenAddr == "" && c.RemoteAddr != "":
		return []string{"worker"}
	}
	return []string{"server", "worker"}
}

func (c *healthCmd) check(ctx context.Context, what string) error {
	if what == "server" {
		return admin.CheckServer(ctx, cmp.Or(c.ListenAddr, config.DefaultListenAddr(c.TLSDomain)), c.BasePath)
	}
	return admin.CheckWorker(ctx, cmp.Or(c.RemoteAddr, config.WorkerAddr), c.RemoteTLSCert != "")
}
