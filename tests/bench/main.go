// Command bench measures the server's cost and latency under load, on Linux and over loopback.
//
//	go run ./tests/bench [flags] CASE...
//
// Each case starts a server of its own with the journal on, plays a load test against it, and prints one
// line of JSON on standard output and one of prose on standard error. docs/loadtest.md lists the cases.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/wizard/wizard/internal/network/certificate/certtest"
)

// bench is the command line, and what all cases share.
type bench struct {
	Cases    []string          `arg:"" enum:"${cases}" help:"One or more of ${cases}."`
	Scale    float64           `default:"1" help:"Multiplies the number of games, and the crowd."`
	Ramp     time.Duration     `help:"Replaces each case's ramp."`
	Duration time.Duration     `help:"Replaces each case's duration."`
	Set      map[string]string `placeholder:"NAME=VALUE" mapsep:"none" help:"A setting or environment variable for the server. May be repeated."`
	Ping     time.Duration     `default:"2.5s" help:"The silence after which players ping, as the browser does. 0s is never."`
	Binary   string            `type:"existingfile" help:"A wizard binary to use, instead of building one."`
	Data     string            `type:"existingdir" help:"Where the server stores. It must be a real disk for real figures. Default: the temporary folder."`
	Out      string            `type:"path" placeholder:"DIR" help:"Write each run's figures, HTML report, SVG plot and server log here."`
	Profile  bool              `help:"Also write CPU and heap profiles to --out. Profiling costs CPU, so take figures without it."`

	scratch string
	// certificate is a file with the key too. Servers present it, and players trust it.
	certificate string
}

func main() {
	var b bench
	parser := kong.Parse(&b, kong.Name("bench"), kong.Vars{"cases": strings.Join(slices.Sorted(maps.Keys(cases)), ", ")})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx)
	stop()
	parser.FatalIfErrorf(err)
}

func (b *bench) run(ctx context.Context) (err error) {
	switch {
	case runtime.GOOS != "linux":
		return errors.New("the figures come from /proc, so this needs Linux")
	case b.Profile && b.Out == "":
		return errors.New("--profile needs --out")
	case b.Out != "":
		if err := os.MkdirAll(b.Out, 0o755); err != nil {
			return err
		}
	}
	if b.scratch, err = os.MkdirTemp(b.Data, "wizard-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if err := errors.Join(b.build(ctx), b.makeCertificate()); err != nil {
		return err
	}
	debug.SetGCPercent(400) // as in wizard loadtest
	for _, name := range b.Cases {
		for _, trial := range cases[name] {
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			err = errors.Join(err, b.play(ctx, trial))
		}
	}
	return err
}

func (b *bench) build(ctx context.Context) error {
	if b.Binary != "" {
		return nil
	}
	b.Binary = filepath.Join(b.scratch, "wizard")
	build := exec.CommandContext(ctx, "go", "build", "-o", b.Binary, "github.com/wizard/wizard/cmd/wizard")
	build.Stderr = os.Stderr
	return build.Run()
}

func (b *bench) makeCertificate() error {
	pair := certtest.Valid()
	b.certificate = filepath.Join(b.scratch, "certificate.pem")
	return errors.Join(os.WriteFile(b.certificate, slices.Concat(pair.Cert, pair.Key), 0o600), os.Setenv("SSL_CERT_FILE", b.certificate))
}

// play runs one trial, and fails if it had errors. A missed target is a figure and no failure.
func (b *bench) play(ctx context.Context, t trial) error {
	result, err := b.measure(ctx, b.resize(t))
	if err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	line, err := json.Marshal(result)
	if err != nil {
		return err
	}
	fmt.Printf("%s\n", line)
	fmt.Fprintf(os.Stderr, "%s: %s\n", t.name, result.prose())
	if err := b.save(t.name+".json", append(line, '\n')); err != nil {
		return err
	}
	if result.Load != nil && result.Load.Errors > 0 {
		return fmt.Errorf("%s: %d errors: %s", t.name, result.Load.Errors, strings.Join(result.Load.Problems, "; "))
	}
	return nil
}

func (b *bench) resize(t trial) trial {
	for _, n := range []*int{&t.load.Games, &t.load.Crowd} {
		if *n > 0 {
			*n = max(1, int(float64(*n)*b.Scale))
		}
	}
	if b.Ramp > 0 {
		t.load.Ramp = b.Ramp
	}
	if b.Duration > 0 {
		t.load.Duration = b.Duration
	}
	t.settings, t.load.Ping = with(t.settings, b.Set), b.Ping
	return t
}

func (b *bench) save(name string, content []byte) error {
	if b.Out == "" {
		return nil
	}
	return os.WriteFile(filepath.Join(b.Out, name), content, 0o644)
}
