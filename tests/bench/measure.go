package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/app/loadtest"
	"github.com/wizard/wizard/internal/ops/config"
)

const (
	// settle is left out at the start of the measured time, while the last games of the ramp get going.
	settle    = 3 * time.Second
	killAfter = 5 * time.Second
)

// run is one trial under way.
type run struct {
	trial
	bench           *bench
	server          *process
	nodes           []*process
	group           *cgroup
	listen, metrics string
	// results are the ids of the games to review.
	results []string

	idle    sample
	samples []sample // one for each point of the timeline

	killed, profiling bool
	profiles          sync.WaitGroup
	profileErr, err   error
}

func (b *bench) measure(ctx context.Context, t trial) (*result, error) {
	r := &run{trial: t, bench: b}
	defer r.cleanUp()
	addresses, err := freeAddresses(4)
	if err != nil {
		return nil, err
	}
	r.listen, r.metrics = addresses[0], addresses[1]
	if err := r.startServer(ctx); err != nil {
		return nil, err
	}
	if t.load.Games == 0 {
		select {
		case <-ctx.Done():
		case <-time.After(t.load.Duration):
		}
		return r.idleResult(r.server.sample()), nil
	}

	options := t.load
	options.URL, options.From, options.Patience = "http://"+r.listen, "127.1.0.0/16", time.Minute
	if t.tls {
		options.URL = "https://" + r.listen
	}
	options.Scenario = cmp.Or(options.Scenario, loadtest.Steady)
	remote := config.Remote{RemoteAddr: "127.0.0.1:0", AISharedSecret: rand.Text()}
	if options.Crowd > 0 {
		// The crowd gets a process of its own, so that it cannot hold up the players' timers.
		options.Nodes = addresses[2:]
		if err := r.startNodes(ctx, options.Nodes, remote.AISharedSecret); err != nil {
			return nil, err
		}
	}
	progress := &loadtest.Progress{Out: os.Stderr, Terminal: isatty.IsTerminal(os.Stderr.Fd()), Total: options.Ramp + options.Duration}
	stopAsking := r.askForReviews(ctx)
	report, err := loadtest.Run(ctx, options, loadtest.Surroundings{Remote: remote, Log: zerolog.New(os.Stderr).Level(zerolog.ErrorLevel),
		Progress: func(point loadtest.Point) { r.observe(point); progress.Show(point) }})
	progress.Clear()
	r.err = errors.Join(r.err, stopAsking())
	r.profiles.Wait()
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = errors.Join(r.err, r.profileErr, report.WriteHTML(&page), b.save(t.name+".html", page.Bytes()), b.save(t.name+".svg", []byte(report.SVG(r.charts()...))))
	return r.result(report), err
}

func (r *run) openLog(name string) (*os.File, error) {
	return os.Create(filepath.Join(cmp.Or(r.bench.Out, r.bench.scratch), r.name+"."+name+".log"))
}

func (r *run) startServer(ctx context.Context) (err error) {
	data, err := os.MkdirTemp(r.bench.scratch, "data-")
	if err != nil {
		return err
	}
	if r.reviews > 0 {
		if r.results, err = storeResults(ctx, data, r.reviews); err != nil {
			return err
		}
	}
	r.server = &process{command: []string{r.bench.Binary, "serve"},
		env: with(r.settings, settings{"LISTEN_ADDR": r.listen, "METRICS_ADDR": r.metrics, "DATA_DIR": data})}
	if r.tls {
		r.server.env["TLS_CERT_FILE"], r.server.env["TLS_KEY_FILE"] = r.bench.certificate, r.bench.certificate
	}
	if r.server.log, err = r.openLog("server"); err != nil {
		return err
	}
	if r.limits != (limits{}) {
		if r.group, err = newCgroup(r.limits); err != nil {
			return err
		}
		r.server.command = r.group.wrap(r.server.command)
	}
	if err := r.server.start(); err != nil {
		return err
	}
	err = r.server.await(ctx, func() bool {
		health, _ := fetch("http://"+r.listen+"/health", time.Second)
		return strings.Contains(string(health), `"accepting_games":true`)
	})
	// The idle figures are those of a process whose start has really ended.
	time.Sleep(500 * time.Millisecond)
	r.idle = r.server.sample()
	return err
}

func (r *run) startNodes(ctx context.Context, addresses []string, secret string) (err error) {
	for i, address := range addresses {
		node := &process{command: []string{r.bench.Binary, "loadnode"}, env: settings{"REMOTE_ADDR": address, "AI_SHARED_SECRET": secret,
			"SSL_CERT_FILE": r.bench.certificate}}
		r.nodes = append(r.nodes, node)
		if node.log, err = r.openLog(fmt.Sprint("node", i)); err != nil {
			return err
		}
		if err := node.start(); err != nil {
			return err
		}
		err = node.await(ctx, func() bool {
			conn, err := net.Dial("tcp", address)
			return err == nil && conn.Close() == nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) cleanUp() {
	for _, p := range append(r.nodes, r.server) {
		if p != nil {
			p.kill()
			_ = p.log.Close()
			_ = os.RemoveAll(p.env["DATA_DIR"])
		}
	}
	if r.group != nil {
		r.group.remove()
	}
}

// observe samples the server as each second of the load test ends, so that both cover the same time.
func (r *run) observe(point loadtest.Point) {
	s := r.server.sample()
	if r.leaks {
		text := r.scrape()
		s.heap, s.goroutines, s.files = valueOf(text, "go_memstats_heap_inuse_bytes")/(1<<20), valueOf(text, "go_goroutines"), valueOf(text, "process_open_fds")
	}
	r.samples = append(r.samples, s)

	sinceRamp := point.At - r.load.Ramp
	if r.kill && !r.killed && sinceRamp >= min(killAfter, r.load.Duration/4) {
		r.killed = true
		r.server.kill()
		r.err = r.server.start()
	}
	// In the case of a kill, it is the return that is worth a profile.
	if r.bench.Profile && !r.profiling && sinceRamp >= min(settle, r.load.Duration/4) && r.kill == r.killed {
		r.profiling = true
		r.profiles.Go(func() { r.profileErr = r.profile(min(r.load.Duration-sinceRamp-2*time.Second, 30*time.Second)) })
	}
}

func (r *run) scrape() string {
	text, _ := fetch("http://"+r.metrics+"/metrics", 2*time.Second) // a dead server has no figures
	return string(text)
}

func (r *run) profile(length time.Duration) error {
	for tries := 0; tries < 50 && r.scrape() == ""; tries++ {
		time.Sleep(100 * time.Millisecond)
	}
	base := "http://" + r.metrics + "/debug/pprof/"
	cpu, cpuErr := fetch(fmt.Sprintf("%sprofile?seconds=%d", base, max(1, int(length.Seconds()))), time.Minute)
	heap, heapErr := fetch(base+"heap", time.Minute)
	return errors.Join(cpuErr, heapErr, r.bench.save(r.name+".cpu.pprof", cpu), r.bench.save(r.name+".heap.pprof", heap))
}
