package rig

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Clone returns a folder with the files that git tracks, as they stand. So an ignored file that a
// build needs is missed, and a developer's own .env stays out.
func Clone(t testing.TB) string {
	t.Helper()
	root, clone := Root(t), t.TempDir()
	files, err := exec.Command(Program(t, "git"), "-C", root, "ls-files", "-z").Output()
	if err != nil {
		Missing(t, "this test needs a git clone: %v", err)
	}
	for name := range strings.SplitSeq(strings.Trim(string(files), "\x00"), "\x00") {
		content, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			continue // deleted, and not yet committed
		}
		path := filepath.Join(clone, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return clone
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// Recipe returns the first block of shell commands in a page of the manual that holds the words.
func Recipe(t testing.TB, page, words string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(Root(t), page))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
		if strings.Contains(block[1], words) {
			return block[1]
		}
	}
	t.Fatalf("%s has no commands with %q", page, words)
	return ""
}
