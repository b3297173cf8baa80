package actortest_test

import (
	"os"
	"strings"
	"testing"
)

func TestTheDocsShowTheExampleThatRuns(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	_, example, found := strings.Cut(read("example_test.go"), "\nfunc ")
	if !found || !strings.Contains(read("../../docs/testing.md"), example) {
		t.Error("docs/testing.md does not show example_test.go as it is")
	}
}
