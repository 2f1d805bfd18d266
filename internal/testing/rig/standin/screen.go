package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

const (
	maxBoxRows   = 5
	maxSaidLines = 200
)

// screen is the conversation, above an input box between two rules.
type screen struct {
	said     []string
	box      string
	dialog   *dialog
	planning bool
	// mute keeps the state from a terminal that has not asked for it.
	mute  bool
	drawn string
}

type dialog struct {
	question string
	choices  []string
	selected int
}

// enter takes the alternate screen, with bracketed paste and without wrapping.
func (*screen) enter() { fmt.Print("\x1b[?1049h\x1b[?2004h\x1b[?7l") }

func (s *screen) leave() {
	s.report("clear", "")
	fmt.Print("\x1b[?7h\x1b[?2004l\x1b[?1049l")
}

// greetLikeClaude sets that program's title and modes, and reports its state
// only if the terminal answers the query for it ahead of the device attributes.
func (s *screen) greetLikeClaude(keys *keyboard) {
	fmt.Print("\x1b]0;✳ Claude Code\a\x1b[?1004h\x1b[?1002h\x1b[?1006h\x1b[>1u\x1b]7501;?\x1b\\\x1b[c")
	s.mute = true
	for {
		switch k := keys.next(nil); {
		case k.name != report:
			s.box += k.text
		case strings.HasPrefix(k.text, "\x1b]7501;?"):
			s.mute = false
		case strings.HasSuffix(k.text, "c"):
			return
		}
	}
}

func (s *screen) say(text string) {
	s.said = last(append(s.said, strings.Split(text, "\n")...), maxSaidLines)
}

// report sends the program's status, after the screen that goes with it.
func (s *screen) report(state, message string) {
	s.draw()
	if message != "" {
		state += ":msg=" + base64.StdEncoding.EncodeToString([]byte(message))
	}
	if !s.mute {
		fmt.Print("\x1b]7501;state=" + state + "\x1b\\")
	}
}

func (s *screen) draw() {
	const saveCursor, restoreCursor = "\x1b7", "\x1b8"
	cols, rows, err := term.GetSize(int(os.Stdout.Fd()))
	check(err)
	rule := strings.Repeat("─", cols)
	lines := fit(s.said, cols)
	if d := s.dialog; d != nil {
		lines = append(lines, rule, " "+d.question)
		for i, choice := range d.choices {
			sign := "   "
			if i == d.selected {
				sign = " ❯ "
			}
			lines = append(lines, sign+choice)
		}
		lines[len(lines)-1] += saveCursor
	} else {
		box := fit(last(strings.Split(s.box, "\n"), maxBoxRows), cols-len("> _"))
		footer := fmt.Sprintf("  stand-in %dx%d", cols, rows)
		if s.planning {
			footer += ", plan mode"
		}
		lines = append(lines, strings.Split(rule+"\n❯ "+strings.Join(box, "\n  ")+saveCursor, "\n")...)
		lines = append(lines, rule, footer)
	}
	if frame := "\x1b[H\x1b[J" + strings.Join(last(lines, rows), "\r\n") + restoreCursor; frame != s.drawn {
		s.drawn = frame
		fmt.Print("\x1b[?2026h" + frame + "\x1b[?2026l")
	}
}

// fit cuts lines to a width, and blanks their control characters.
func fit(lines []string, width int) []string {
	fitted := make([]string, len(lines))
	for i, line := range lines {
		fitted[i] = strings.Map(func(r rune) rune { return max(r, ' ') }, fmt.Sprintf("%.*s", max(width, 0), line))
	}
	return fitted
}

func last(lines []string, n int) []string { return lines[max(len(lines)-n, 0):] }
