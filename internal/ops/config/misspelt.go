package config

import (
	"fmt"
	"slices"
	"strings"
)

// composeSettings are read by the compose files. They pass all of .env on, so a slip in one shows here.
var composeSettings = []string{"DOMAIN", "domain", "HTTP_PORT", "HTTPS_PORT", "IPV6", "PROXY_NET", "CLUSTER_NET", "WIZARD_VERSION",
	"SERVER_CPUS", "SERVER_MEMORY", "AI_CPUS", "AI_MEMORY", "WEBSITE_CPUS", "WEBSITE_MEMORY", "POSTGRES_CPUS", "POSTGRES_MEMORY"}

// Misspelt describes the variables of environ, each "NAME=value", whose names are almost those of
// settings. Such a variable is otherwise ignored without a word. Values are left out, since they may be secret.
func Misspelt(environ []string) (warnings []string) {
	var known []string
	for _, setting := range List(&Serve{}) {
		known = append(known, setting.Name)
	}
	known = append(known, composeSettings...)
	for _, entry := range environ {
		name, _, _ := strings.Cut(entry, "=")
		if slices.Contains(known, name) {
			continue
		}
		for _, setting := range known {
			if nearly(letters(name), letters(setting)) {
				warnings = append(warnings, fmt.Sprintf("%q is not a setting, and has no effect: did you mean %s?", name, setting))
				break
			}
		}
	}
	return warnings
}

func letters(name string) string {
	return strings.ToUpper(strings.NewReplacer("_", "", "-", "").Replace(name))
}

// nearly reports whether a and b differ at most in one letter, or in the order of two.
func nearly(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return len(a) <= 1 && len(b) <= 1 || swapped
}
