package load

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cgroup is one control group's folder.
type cgroup struct {
	dir string
	v1  bool
}

// quota is a cgroup's CPU limit, and how often it has been reached. The zero value is no limit.
type quota struct {
	cgroup
	cores     float64
	period    time.Duration
	throttled int64 // periods, since the cgroup was made
}

// within returns how many cores a process with that many threads can use under this quota.
func (q quota) within(threads int) float64 {
	if q.cores == 0 {
		return float64(threads)
	}
	return min(q.cores, float64(threads))
}

// cgroups finds the CPU quota that limits this process.
type cgroups struct {
	root fs.FS
	// membership is the text of /proc/self/cgroup from which chain was worked out. It is read for each
	// sample, as the quota is, since an operator can change both under a running process.
	membership string
	chain      []cgroup
}

// tightest is the lowest quota of the process's own cgroup and of those above it.
func (c *cgroups) tightest() quota {
	if membership := c.read("proc/self/cgroup"); membership != c.membership {
		c.membership, c.chain = membership, locate(membership, c.read("proc/self/mountinfo"))
	}
	var lowest quota
	for _, group := range c.chain {
		if q := c.quotaOf(group); q.cores > 0 && (lowest.cores == 0 || q.cores < lowest.cores) {
			lowest = q
		}
	}
	if lowest.cores == 0 {
		return lowest
	}
	for line := range strings.Lines(c.read(lowest.dir, "cpu.stat")) {
		if count, found := strings.CutPrefix(line, "nr_throttled "); found {
			lowest.throttled = number(count)
		}
	}
	return lowest
}

func (c *cgroups) quotaOf(group cgroup) quota {
	var allowed, period string
	if !group.v1 {
		allowed, period, _ = strings.Cut(c.read(group.dir, "cpu.max"), " ")
	} else if allowed = c.read(group.dir, "cpu.cfs_quota_us"); number(allowed) > 0 {
		period = c.read(group.dir, "cpu.cfs_period_us")
	}
	// No limit is written as "max" or as -1.
	if number(allowed) <= 0 || number(period) <= 0 {
		return quota{}
	}
	return quota{
		cgroup: group,
		cores:  float64(number(allowed)) / float64(number(period)),
		period: time.Duration(number(period)) * time.Microsecond,
	}
}

// read returns "" for a file that cannot be read: most systems lack most of them.
func (c *cgroups) read(elements ...string) string {
	text, _ := fs.ReadFile(c.root, path.Join(elements...))
	return string(text)
}

func number(text string) int64 {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0
	}
	return n
}

// locate lists the process's cgroup and those above it, as far as they are mounted.
func locate(membership, mountinfo string) []cgroup {
	own, v1 := cpuMembership(membership)
	for line := range strings.Lines(mountinfo) {
		top, mountPoint, found := cpuMount(line, v1)
		// A container's mount may show only a part of the tree, which begins at top.
		below, inside := strings.CutPrefix(own+"/", strings.TrimSuffix(top, "/")+"/")
		if !found || !inside || slices.Contains(strings.Split(below, "/"), "..") {
			continue
		}
		var chain []cgroup
		for dir := path.Clean(below); ; dir = path.Dir(dir) {
			chain = append(chain, cgroup{dir: strings.TrimPrefix(path.Join(mountPoint, dir), "/"), v1: v1})
			if dir == path.Dir(dir) {
				return chain
			}
		}
	}
	return nil
}

// cpuMembership prefers v1: a host that has both keeps the CPU controller there.
func cpuMembership(membership string) (own string, v1 bool) {
	for line := range strings.Lines(membership) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3)
		switch {
		case len(fields) < 3:
		case namesCPU(fields[1]):
			return strings.TrimSuffix(fields[2], "/"), true
		case fields[0] == "0":
			own = strings.TrimSuffix(fields[2], "/")
		}
	}
	return own, false
}

var unescape = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

// cpuMount reads one line of mountinfo, and says whether it mounts the CPU controller of that version.
func cpuMount(line string, v1 bool) (top, mountPoint string, found bool) {
	before, after, _ := strings.Cut(line, " - ")
	mount, system := strings.Fields(before), strings.Fields(after)
	if len(mount) < 5 || len(system) < 3 {
		return "", "", false
	}
	found = v1 && system[0] == "cgroup" && namesCPU(system[2]) || !v1 && system[0] == "cgroup2"
	return unescape.Replace(mount[3]), unescape.Replace(mount[4]), found
}

func namesCPU(list string) bool { return slices.Contains(strings.Split(list, ","), "cpu") }
