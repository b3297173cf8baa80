package config

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/settings.md")

func TestManualIsCurrent(t *testing.T) {
	const page, marker = "../../../docs/settings.md", "-update -->\n"
	have := read(t, page)
	intro, _, _ := strings.Cut(have, marker)
	want := intro + marker + manual()
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if have != want {
		t.Error("docs/settings.md is out of date: run go test ./internal/ops/config -update")
	}
}

func TestEnvExampleShowsTheTrueDefaults(t *testing.T) {
	compose := read(t, "../../../compose.yaml")
	values := map[string]string{}
	for _, line := range regexp.MustCompile(`(?m)^#([A-Z_]+)=(.*)$`).FindAllStringSubmatch(read(t, "../../../.env.example"), -1) {
		name, value := line[1], line[2]
		if knows(&Serve{}, name) {
			values[name] = value
		} else if !strings.Contains(compose, "${"+name+":-"+value) {
			t.Errorf("%s=%s is neither a setting nor a default of compose.yaml", name, value)
		}
	}
	settings := mustServe(t, values)
	if changed := Changed(&settings); len(changed) > 0 || len(values) == 0 {
		t.Errorf("of %d settings in .env.example, these are not defaults: %v", len(values), changed)
	}
}

// manual returns a Markdown table of the settings for each group.
func manual() string {
	var page strings.Builder
	group := ""
	for _, s := range List(&Serve{}) {
		if s.Group != group {
			group = s.Group
			fmt.Fprintf(&page, "\n## %s\n\n| Setting | Default | Commands | Meaning |\n|---|---|---|---|\n", group)
		}
		preset := s.defaultText()
		if s.has("default") {
			preset = "`" + preset + "`"
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n", s.Name, preset, commandsWith(s.Name), s.help())
	}
	return page.String()
}

func commandsWith(name string) string {
	commands := "serve"
	if knows(&Worker{}, name) {
		commands += ", worker"
	}
	if knows(&LoadNode{}, name) {
		commands += ", loadnode"
	}
	if knows(&Evaluate{}, name) {
		commands += ", evaluate"
	}
	return commands
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}
