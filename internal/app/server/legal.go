package server

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxLegalBytes = 256 << 10

// readLegal returns the text of LEGAL_FILE, and "" without that setting.
func readLegal(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	text, err := readText(name)
	if err != nil {
		return "", fmt.Errorf("LEGAL_FILE %s %w", name, err)
	}
	return text, nil
}

func readText(name string) (string, error) {
	var content []byte
	file, err := os.Open(name)
	if err == nil {
		defer file.Close()
		content, err = io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxLegalBytes+1))
	}
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot be read (%w): check the path, and let the server's user read it", err)
	case len(content) > maxLegalBytes:
		return "", errors.New("is longer than 256 KiB: save it as plain text")
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", errors.New("is not text in UTF-8: save it as plain text, with that encoding")
	case strings.TrimSpace(text) == "":
		return "", errors.New("is empty: write your notice in it, or remove the setting")
	}
	return text, nil
}
