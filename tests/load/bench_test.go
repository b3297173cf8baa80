package load

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

func TestTheBenchMeasures(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		rig.Missing(t, "the bench needs Linux")
	}
	out := t.TempDir()
	bench := exec.Command("go", "run", "./tests/bench", "--binary", rig.Binary(t), "--out", out, "--profile", "--scale", "0.1", "--ramp", "1s", "--duration", "5s", "full")
	bench.Dir = rig.Root(t)
	run := rig.Start(t, bench)
	status := run.Wait()
	var got struct {
		CPU float64 `json:"cpu_us_per_move"`
		RSS float64 `json:"rss_mib"`
	}
	if err := json.Unmarshal([]byte(run.Stdout.String()), &got); status != 0 || err != nil || got.CPU <= 0 || got.RSS <= 0 {
		t.Errorf("exit status %d, %v: %s", status, err, &run.Stdout)
	}
	for _, name := range []string{"full.json", "full.html", "full.svg", "full.cpu.pprof", "full.heap.pprof"} {
		if file, err := os.Stat(filepath.Join(out, name)); err != nil || file.Size() == 0 {
			t.Errorf("%s is missing or empty", name)
		}
	}
}
