package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// A terminal's control sequences. With wrapping off, it cuts long lines itself.
const (
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l" // the alternate screen, no cursor, no wrapping
	leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"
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
	if _, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && height > 0 {
		lines = lines[:min(len(lines), height)]
	}
	fmt.Print(cursorHome + clearLine + strings.Join(lines, "\r\n"+clearLine) + clearBelow)
}

func (s *screen) close() {
	if s.keyboard != nil {
		_ = term.Restore(int(os.Stdin.Fd()), s.keyboard) // fails only if the terminal has gone
	}
	fmt.Print(leaveScreen)
}
