package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// process is a server or a load node.
type process struct {
	command []string
	env     settings
	log     *os.File

	cmd   *exec.Cmd
	ended chan struct{}
}

// start gives the process no environment but its settings, so that the caller's cannot change a figure.
func (p *process) start() error {
	cmd, ended := exec.Command(p.command[0], p.command[1:]...), make(chan struct{})
	for name, value := range p.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Stdout, cmd.Stderr = p.log, p.log
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.ended = cmd, ended
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	return nil
}

func (p *process) kill() {
	if p.cmd != nil {
		_ = p.cmd.Process.Kill()
		<-p.ended
	}
}

func (p *process) alive() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// await waits until the process is ready.
func (p *process) await(ctx context.Context, ready func() bool) error {
	for deadline := time.Now().Add(30 * time.Second); !ready(); time.Sleep(50 * time.Millisecond) {
		if !p.alive() || ctx.Err() != nil || time.Now().After(deadline) {
			log, _ := os.ReadFile(p.log.Name())
			return fmt.Errorf("%s did not start:\n%s", p.command[len(p.command)-1], log)
		}
	}
	return nil
}

// sample is the server at one moment. It is zero while there is no server.
type sample struct {
	at                    time.Time
	user, system          float64 // CPU seconds so far
	rss, peakRSS, fileRSS float64 // MiB

	heap, goroutines, files float64 // only where a trial looks for leaks
}

func (p *process) sample() sample {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.cmd.Process.Pid))
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	mib := func(name string) float64 { return valueOf(string(status), name) / 1024 }
	s := sample{at: time.Now(), rss: mib("VmRSS:"), peakRSS: mib("VmHWM:"), fileRSS: mib("RssFile:")}
	_, afterName, _ := strings.Cut(string(stat), ") ")
	if fields := strings.Fields(afterName); len(fields) > 12 {
		const ticksPerSecond = 100
		user, _ := strconv.ParseFloat(fields[11], 64)
		system, _ := strconv.ParseFloat(fields[12], 64)
		s.user, s.system = user/ticksPerSecond, system/ticksPerSecond
	}
	return s
}

// freeAddresses finds distinct free ports on loopback.
func freeAddresses(n int) ([]string, error) {
	var addresses []string
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses, nil
}

func fetch(url string, timeout time.Duration) ([]byte, error) {
	response, err := (&http.Client{Timeout: timeout}).Get(url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
