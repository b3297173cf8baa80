package aiworker

import (
	"os"
	"sync"
	"time"

	"github.com/wizard/wizard/internal/bots/program"
	"github.com/wizard/wizard/internal/ops/config"
)

// programExitTime is short, since the server's actors have 1.5 s in all to stop.
const programExitTime = 300 * time.Millisecond

// configuredPrograms returns those of AI_PROGRAMS.
func configuredPrograms(options Options) (programs []program.Options) {
	for _, p := range options.Settings.ProgramList() {
		programs = append(programs, program.Options{
			Name: p.Name, Command: p.Command, Env: config.ProgramEnv(os.Environ()), Log: options.Log,
			LoadTimeout: options.Settings.AIProgramLoadTimeout, ExitTimeout: programExitTime,
		})
	}
	return programs
}

// startPrograms returns AI_WORKERS runners for each program, by name.
func startPrograms(options Options) map[string][]*program.Runner {
	runners := map[string][]*program.Runner{}
	for _, p := range options.Programs {
		for range options.Settings.AIWorkers {
			runners[p.Name] = append(runners[p.Name], program.Start(p))
		}
	}
	return runners
}

func (s *shared) closePrograms() {
	var closing sync.WaitGroup
	for _, runners := range s.runners {
		for _, runner := range runners {
			closing.Go(runner.Close)
		}
	}
	closing.Wait()
}
