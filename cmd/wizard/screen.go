package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// A terminal's control sequences.
const (
	enterScreen = "\x1b[?1049h\x1b[?25l" // the alternate screen, without a cursor
	leaveScreen = "\x1b[?25h\x1b[?1049l"
	cursorHome  = "\x1b[H"
	clearLine   = "\x1b[K"
	clearBelow  = "\x1b[J"

	quitKeys = "qQ\x03\x04" // with Ctrl-C and Ctrl-D
)

// screen is the whole terminal, borrowed until close.
type screen struct {
	keyboard *term.State // nil if standard input is no terminal
}

// openScreen returns a context that also ends with a key.
func openScreen(ctx context.Context) (*screen, context.Context) {
	fmt.Print(enterScreen)
	keyboard, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return &screen{}, ctx
	}
	ctx, quit := context.WithCancel(ctx)
	go func() {
		defer quit()
		for key := make([]byte, 1); !strings.ContainsRune(quitKeys, rune(key[0])); {
			if _, err := os.Stdin.Read(key); err != nil {
				return
			}
		}
	}()
	return &screen{keyboard}, ctx
}

// draw overwrites the last text line by line, since clearing the screen first would flicker.
func (*screen) draw(text string) {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 1 && height > 0 {
		lines = lines[:min(len(lines), height)]
		for i, line := range lines {
			if letters := []rune(line); len(letters) >= width {
				lines[i] = string(letters[:width-2]) + ">" // so that a number which is cut is not taken for whole
			}
		}
	}
	fmt.Print(cursorHome + clearLine + strings.Join(lines, "\r\n"+clearLine) + clearBelow)
}

func (s *screen) close() {
	if s.keyboard != nil {
		_ = term.Restore(int(os.Stdin.Fd()), s.keyboard) // fails only if the terminal has gone
	}
	fmt.Print(leaveScreen)
}
