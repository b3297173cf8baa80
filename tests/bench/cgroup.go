package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const cgroupMounts = "/sys/fs/cgroup"

// limits are a container's.
type limits struct {
	cores     float64
	megabytes int
}

// cgroup holds a server to its limits, without swap. Under cgroup v2 its two folders are the same.
type cgroup struct{ cpu, memory string }

func newCgroup(l limits) (*cgroup, error) {
	name := fmt.Sprint("wizard-bench-", os.Getpid())
	quota, bytes := strconv.Itoa(int(l.cores*100_000)), strconv.Itoa(l.megabytes<<20)
	write := func(dir, file, text string) error { return os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644) }

	g := &cgroup{cpu: filepath.Join(cgroupMounts, name), memory: filepath.Join(cgroupMounts, name)}
	var err error
	if _, v1 := os.Stat(filepath.Join(cgroupMounts, "cpu", "cpu.cfs_quota_us")); v1 == nil {
		g = &cgroup{cpu: filepath.Join(cgroupMounts, "cpu", name), memory: filepath.Join(cgroupMounts, "memory", name)}
		err = errors.Join(os.Mkdir(g.cpu, 0o755), os.Mkdir(g.memory, 0o755), write(g.cpu, "cpu.cfs_quota_us", quota),
			write(g.memory, "memory.limit_in_bytes", bytes), write(g.memory, "memory.swappiness", "0"))
	} else if _, err = os.Stat(filepath.Join(cgroupMounts, "cgroup.subtree_control")); err == nil {
		err = errors.Join(os.Mkdir(g.cpu, 0o755), write(g.cpu, "cpu.max", quota+" 100000"), write(g.memory, "memory.max", bytes))
		_ = write(g.memory, "memory.swap.max", "0") // absent where there is no swap
	}
	if err != nil {
		g.remove()
		return nil, fmt.Errorf("this case needs the right to make a cgroup for CPU and memory, which root has: %w", err)
	}
	return g, nil
}

// wrap makes a command begin inside the group, since the server reads its limits as it starts.
func (g *cgroup) wrap(command []string) []string {
	return append([]string{"/bin/sh", "-c", `echo $$ > "$0/cgroup.procs" && echo $$ > "$1/cgroup.procs" && shift && exec "$@"`, g.cpu, g.memory}, command...)
}

// cgroupFigures are the kernel's account of a run.
type cgroupFigures struct {
	// PeakMiB includes the page cache, which the kernel takes back when it must.
	PeakMiB          float64 `json:"peak_mib"`
	OOMKills         float64 `json:"oom_kills"`
	ThrottledPeriods float64 `json:"throttled_periods"`
}

func (g *cgroup) figures() *cgroupFigures {
	read := func(dir string, files ...string) (text string) {
		for _, file := range files {
			content, _ := os.ReadFile(filepath.Join(dir, file)) // each version has one of the files
			text += string(content)
		}
		return text
	}
	peak, _ := strconv.ParseFloat(strings.TrimSpace(read(g.memory, "memory.max_usage_in_bytes", "memory.peak")), 64)
	return &cgroupFigures{
		PeakMiB:          round(peak / (1 << 20)),
		OOMKills:         valueOf(read(g.memory, "memory.oom_control", "memory.events"), "oom_kill"),
		ThrottledPeriods: valueOf(read(g.cpu, "cpu.stat"), "nr_throttled"),
	}
}

func (g *cgroup) remove() {
	_ = os.Remove(g.cpu)
	_ = os.Remove(g.memory)
}

// valueOf finds the line "name number …", as the kernel and Prometheus write them. It is 0 without one.
func valueOf(text, name string) float64 {
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == name {
			value, _ := strconv.ParseFloat(fields[1], 64)
			return value
		}
	}
	return 0
}
