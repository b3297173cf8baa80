package load

import (
	"math"
	"runtime"
	"runtime/debug"
	"testing"
	"testing/fstest"
	"time"
)

const (
	v2Mount     = "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
	hybridMount = "31 24 0:27 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n" +
		"32 24 0:28 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n" +
		"33 24 0:29 / /sys/fs/cgroup/cpu,cpuacct rw shared:9 - cgroup cgroup rw,cpu,cpuacct\n"
)

// host is a machine of four cores whose files and CPU time a test sets.
type host struct {
	files fstest.MapFS
	used  time.Duration
	now   time.Time
}

func newHost(files map[string]string) (*host, *Sampler) {
	h := &host{files: fstest.MapFS{}, now: time.Unix(1_800_000_000, 0)}
	h.write(files)
	return h, newSampler(h.now, h.files, func() time.Duration { return h.used }, func() int { return 4 })
}

func (h *host) write(files map[string]string) {
	for name, text := range files {
		h.files[name] = &fstest.MapFile{Data: []byte(text)}
	}
}

// expect lets two seconds pass, in which the process uses 0.2 cores.
func (h *host) expect(t *testing.T, s *Sampler, cpu, throttled float64) {
	t.Helper()
	h.now, h.used = h.now.Add(2*time.Second), h.used+400*time.Millisecond
	if got := s.Sample(h.now); math.Abs(got.CPU-cpu) > 1e-9 || math.Abs(got.Throttled-throttled) > 1e-9 {
		t.Errorf("CPU %v and throttled %v, want %v and %v", got.CPU, got.Throttled, cpu, throttled)
	}
}

func TestSamplerFindsTheQuotaThatBindsTheProcess(t *testing.T) {
	for _, c := range []struct {
		name, membership, mounts string
		files                    map[string]string
		stat                     string
		cpu, throttled           float64
	}{
		{name: "no cgroup", cpu: 0.05},
		{
			name: "v2 in a container", membership: "0::/\n", mounts: v2Mount,
			files: map[string]string{"sys/fs/cgroup/cpu.max": "50000 100000\n"},
			stat:  "sys/fs/cgroup/cpu.stat", cpu: 0.4, throttled: 0.25,
		},
		{
			name: "v2 without a limit", membership: "0::/user.slice\n", mounts: v2Mount,
			files: map[string]string{"sys/fs/cgroup/user.slice/cpu.max": "max 100000\n"}, cpu: 0.05,
		},
		{
			name: "v2 under a tighter parent", membership: "0::/games.slice/wizard.service\n", mounts: v2Mount,
			files: map[string]string{
				"sys/fs/cgroup/games.slice/cpu.max":                "5000 20000\n",
				"sys/fs/cgroup/games.slice/wizard.service/cpu.max": "100000 100000\n",
			},
			stat: "sys/fs/cgroup/games.slice/cpu.stat", cpu: 0.8, throttled: 0.05,
		},
		{
			name: "a quota of more cores than there are", membership: "0::/\n", mounts: v2Mount,
			files: map[string]string{"sys/fs/cgroup/cpu.max": "800000 100000\n"}, cpu: 0.05,
		},
		{
			name: "v1 beside v2", membership: "4:cpuset:/other\n3:cpu,cpuacct:/wizard\n0::/other\n", mounts: hybridMount,
			files: map[string]string{
				"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us":         "-1\n",
				"sys/fs/cgroup/cpu,cpuacct/wizard/cpu.cfs_quota_us":  "25000\n",
				"sys/fs/cgroup/cpu,cpuacct/wizard/cpu.cfs_period_us": "100000\n",
			},
			stat: "sys/fs/cgroup/cpu,cpuacct/wizard/cpu.stat", cpu: 0.8, throttled: 0.25,
		},
		{
			name: "v1 in a container that sees only its own part", membership: "3:cpu:/docker/abc\n",
			mounts: `40 39 0:29 /docker/abc /my\040cgroups/cpu ro - cgroup cgroup rw,cpu` + "\n",
			files:  map[string]string{"my cgroups/cpu/cpu.cfs_quota_us": "100000\n", "my cgroups/cpu/cpu.cfs_period_us": "100000\n"},
			stat:   "my cgroups/cpu/cpu.stat", cpu: 0.2, throttled: 0.25,
		},
		{
			name: "a cgroup outside of what is mounted", membership: "0::/../other\n", mounts: v2Mount,
			files: map[string]string{"sys/fs/cgroup/cpu.max": "50000 100000\n"}, cpu: 0.05,
		},
		{
			name: "unreadable figures", membership: "nonsense\n0::/\n", mounts: "nonsense\n" + v2Mount,
			files: map[string]string{"sys/fs/cgroup/cpu.max": "50000 0\n"}, cpu: 0.05,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			h, sampler := newHost(c.files)
			h.write(map[string]string{"proc/self/cgroup": c.membership, "proc/self/mountinfo": c.mounts})
			if c.stat == "" {
				h.expect(t, sampler, c.cpu, 0)
				return
			}
			// What the cgroup has counted before the process was in it is not this process's.
			h.write(map[string]string{c.stat: "nr_periods 100\nnr_throttled 70\nthrottled_usec 9\n"})
			h.expect(t, sampler, c.cpu, 0)
			// The kernel has counted only the five periods in which the process ran.
			h.write(map[string]string{c.stat: "nr_periods 105\nnr_throttled 75\nthrottled_usec 9\n"})
			h.expect(t, sampler, c.cpu, c.throttled)
		})
	}
}

func TestSamplerFollowsAQuotaThatChanges(t *testing.T) {
	h, sampler := newHost(map[string]string{
		"proc/self/cgroup": "0::/\n", "proc/self/mountinfo": v2Mount, "sys/fs/cgroup/cpu.max": "200000 100000\n",
	})
	h.expect(t, sampler, 0.1, 0)
	h.write(map[string]string{"sys/fs/cgroup/cpu.max": "15000 100000\n"})
	h.expect(t, sampler, 1, 0)
}

func TestSamplerSeesThisProcessWork(t *testing.T) {
	now := time.Now()
	sampler := NewSampler(now, 0.9)
	for before := cpuTime(); cpuTime()-before < 20*time.Millisecond; {
		if time.Since(now) > time.Minute {
			t.Fatal("the process's CPU time stands still")
		}
	}
	if got := sampler.Sample(time.Now()); got.CPU <= 0 || got.Memory > 0.01 {
		t.Errorf("got %+v, want some CPU, and no memory to speak of without a limit", got)
	}
}

func TestSamplerSeesMemoryFillAndBeGivenUpInAnIdleProcess(t *testing.T) {
	const limit = 256 << 20
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(limit))
	now := time.Now()
	sampler := NewSampler(now, 0.25)

	held := make([]byte, limit/4)
	runtime.GC()
	if got := sampler.Sample(now).Memory; got < 0.25 || got > 0.35 {
		t.Fatalf("with a quarter of the limit held, memory is %v", got)
	}
	runtime.KeepAlive(held)

	for seconds := 1; sampler.Sample(now.Add(time.Duration(seconds)*time.Second)).Memory >= 0.25; seconds++ {
		if seconds == 300 {
			t.Fatal("memory still counts as held")
		}
		time.Sleep(time.Duration(seconds) * time.Millisecond)
	}
}
