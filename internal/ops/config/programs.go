package config

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

// MaxPrograms bounds the entries of AI_PROGRAMS.
const MaxPrograms = 16

var (
	builtInAgents = []string{"random", "heuristic", "search", "beginner", "master"}
	// reservedNames are the yardsticks of evaluate, and the metrics' label for any unknown agent.
	reservedNames = []string{"simple", "random_bidder", "other"}
	agentName     = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,31}$`)
)

// Program is one entry of AI_PROGRAMS.
type Program struct {
	Name string
	// Command is the executable and its arguments.
	Command []string
}

// IsAgentName reports whether an agent could have this name. Such a name is safe in a log, a label and a page.
func IsAgentName(name string) bool { return agentName.MatchString(name) }

func parseAgentName(text string) (string, bool) {
	name := strings.ToLower(text)
	return name, IsAgentName(name)
}

// ProgramList returns the entries of AI_PROGRAMS, which loading the settings has checked.
func (p Programs) ProgramList() []Program {
	programs, _ := parsePrograms(p.AIPrograms)
	return programs
}

// ProgramNames returns the names in AI_PROGRAMS.
func (p Programs) ProgramNames() (names []string) {
	for _, program := range p.ProgramList() {
		names = append(names, program.Name)
	}
	return names
}

func (p Programs) checkPrograms() error {
	if _, err := parsePrograms(p.AIPrograms); err != nil {
		return &Error{"AI_PROGRAMS", " is not allowed: " + err.Error()}
	}
	return nil
}

// checkAgents lets a server name an AI_AGENT that only its workers have.
func (s *Serve) checkAgents() error {
	if len(s.AIWorkerAddrs) > 0 {
		return s.checkPrograms()
	}
	return s.Pool.checkAgents()
}

// checkAgents is for a process that runs a pool, and so must have its AI_AGENT itself.
func (p Pool) checkAgents() error {
	if err := p.checkPrograms(); err != nil {
		return err
	}
	if known := slices.Concat(builtInAgents, p.ProgramNames()); !slices.Contains(known, p.AIAgent) {
		return &Error{"AI_AGENT", fmt.Sprintf("=%q is not allowed: use one of %s, or a name from AI_PROGRAMS", p.AIAgent, strings.Join(known, ", "))}
	}
	return nil
}

func parsePrograms(text string) (programs []Program, err error) {
	// On Windows a backslash is part of a path, and must not escape the next letter.
	rest := filepath.ToSlash(text)
	for {
		if rest = strings.TrimLeft(rest, "; "); rest == "" {
			return programs, nil
		}
		var program Program
		if program, rest, err = cutProgram(rest); err != nil {
			return nil, err
		}
		switch name := program.Name; {
		case slices.Contains(builtInAgents, name) || slices.Contains(reservedNames, name):
			return nil, fmt.Errorf("the name %s is built in, so choose another", name)
		case slices.ContainsFunc(programs, func(p Program) bool { return p.Name == name }):
			return nil, fmt.Errorf("the name %s is used twice", name)
		case len(programs) == MaxPrograms:
			return nil, fmt.Errorf("it has more than %d programs", MaxPrograms)
		}
		programs = append(programs, program)
	}
}

// cutProgram reads name=command, up to the first semicolon outside quotes.
func cutProgram(text string) (program Program, rest string, err error) {
	name, command, found := strings.Cut(text, "=")
	if !found || strings.Contains(name, ";") {
		return program, "", fmt.Errorf("%.40q has no name: write name=command, such as mine=python3 bot.py, with ; between several", text)
	}
	name, ok := parseAgentName(strings.TrimSpace(name))
	if !ok {
		return program, "", fmt.Errorf("%.40q is not a name: write name=command, with up to 32 letters, digits and _ . - in the name", name)
	}
	parser := shellwords.NewParser()
	parser.SetExcludeSeparators([]rune("&|<>()`")...) // there is no shell to give these a meaning
	words, err := parser.Parse(command)
	switch {
	case err != nil:
		return program, "", fmt.Errorf("the command of %s has a quote that is not closed, or ends with a backslash", name)
	case len(words) == 0:
		return program, "", fmt.Errorf("%s has no command", name)
	case parser.Position >= 0:
		rest = string([]rune(command)[parser.Position:])
	}
	return Program{name, words}, rest, nil
}

// foreignSecrets are the prefixes of other variables that lead to the server's secrets: those of
// PostgreSQL's client and image, and systemd's.
var foreignSecrets = []string{"PG", "POSTGRES_", "CREDENTIALS_DIRECTORY=", "NOTIFY_SOCKET="}

// ProgramEnv returns the environment for a program: that of this process, without any of the server's
// settings. Leaving them all out also covers a secret that is added later.
func ProgramEnv(environ []string) []string {
	hidden := slices.Clone(foreignSecrets)
	for _, setting := range List(&Serve{}) {
		hidden = append(hidden, setting.Name+"=")
	}
	// Python would otherwise keep its answers in a buffer. A later entry of the same name wins.
	env := []string{"PYTHONUNBUFFERED=1"}
	for _, entry := range environ {
		upper := strings.ToUpper(entry)
		if !slices.ContainsFunc(hidden, func(prefix string) bool { return strings.HasPrefix(upper, prefix) }) {
			env = append(env, entry)
		}
	}
	return env
}
