package rig

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"muster/host/agent"
	"muster/host/keys"
	"muster/host/vt"
)

const (
	terminalHistory = 2000
	// maxPendingInput bounds the keys and answers that wait to be read.
	maxPendingInput = 4096
)

// Terminal is a person's terminal with a program in it. It draws what the
// program writes, and answers its queries.
type Terminal struct {
	*Job
	pty, tty *os.File
	cooked   term.State
	// input keeps keys and answers in the order that they arose, as a terminal does.
	input chan string

	mu      sync.Mutex
	screen  *vt.Terminal
	output  []byte
	changed chan struct{} // closed, and replaced, by each change
}

// Terminal starts muster in a terminal.
func (r *Rig) Terminal(cols, rows int, args ...string) *Terminal {
	r.T.Helper()
	return r.TerminalFor(r.Command(args...), cols, rows)
}

// TerminalFor starts any command in a terminal, after any preparation of that.
func (r *Rig) TerminalFor(cmd *exec.Cmd, cols, rows int, prepare ...func(*vt.Terminal)) *Terminal {
	r.T.Helper()
	t := &Terminal{changed: make(chan struct{}), input: make(chan string, maxPendingInput)}
	var err error
	t.pty, t.tty, err = pty.Open()
	r.Check(err)
	r.Check(pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}))
	cooked, err := term.GetState(int(t.pty.Fd()))
	r.Check(err)
	t.cooked = *cooked

	t.screen = vt.New(cols, rows, vt.Options{History: terminalHistory, Reply: func(answer []byte) { t.Type(string(answer)) }})
	for _, step := range prepare {
		step(t.screen)
	}
	go t.draw()
	go t.send(r.T.Context())
	r.T.Cleanup(func() {
		if r.T.Failed() {
			r.T.Logf("the terminal of %s:\n%s", cmd, t.Text())
		}
		t.tty.Close()
		t.pty.Close()
	})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = t.tty, t.tty, t.tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	t.Job = r.Start(cmd)
	return t
}

func (t *Terminal) send(ctx context.Context) {
	for {
		select {
		case text := <-t.input:
			_, _ = t.pty.WriteString(text) // the program may have gone
		case <-ctx.Done():
			return
		}
	}
}

func (t *Terminal) draw() {
	for buffer := make([]byte, 32<<10); ; {
		n, err := t.pty.Read(buffer)
		if err != nil {
			return
		}
		t.Look(func(screen *vt.Terminal) {
			_, _ = screen.Write(buffer[:n]) // it never fails
			t.output = append(t.output, buffer[:n]...)
			close(t.changed)
			t.changed = make(chan struct{})
		})
	}
}

// Look calls look with the screen, which stands still meanwhile. The terminal
// reads nothing until look returns.
func (t *Terminal) Look(look func(*vt.Terminal)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	look(t.screen)
}

func screenText(screen *vt.Terminal) string { return strings.Join(screen.Text(), "\n") }

// Text returns the screen, a line for each row.
func (t *Terminal) Text() (text string) {
	t.Look(func(screen *vt.Terminal) { text = screenText(screen) })
	return text
}

// Modes returns the modes that the program has set.
func (t *Terminal) Modes() (modes vt.Modes) {
	t.Look(func(screen *vt.Terminal) { modes = screen.Modes() })
	return modes
}

// Output returns every byte that the terminal has been sent.
func (t *Terminal) Output() (output string) {
	t.Look(func(*vt.Terminal) { output = string(t.output) })
	return output
}

// Cooked reports whether the line discipline is as it was at the start.
func (t *Terminal) Cooked() bool {
	t.rig.T.Helper()
	now, err := term.GetState(int(t.pty.Fd()))
	t.rig.Check(err)
	return *now == t.cooked
}

// Type sends bytes as they are.
func (t *Terminal) Type(text string) { t.input <- text }

// Press sends keys that are named as in tmux: Enter, Escape, C-q, Down.
func (t *Terminal) Press(names ...string) {
	for _, name := range names {
		modes := t.Modes()
		key := keys.Encode(name, keys.Modes{AppCursor: modes.AppCursor, Extended: modes.KittyFlags != 0})
		if name == "Escape" && modes.KittyFlags != 0 {
			key = "\x1b[27u"
		}
		t.Type(key)
	}
}

// Paste sends text, in brackets if the program has asked for them.
func (t *Terminal) Paste(text string) {
	if t.Modes().BracketedPaste {
		text = agent.PasteStart + text + agent.PasteEnd
	}
	t.Type(text)
}

// Resize changes the size, and so signals the program.
func (t *Terminal) Resize(cols, rows int) {
	t.rig.T.Helper()
	t.Look(func(screen *vt.Terminal) { screen.Resize(cols, rows) })
	t.rig.Check(pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}))
}

// Await waits until the screen, cursor and modes are as wanted.
func (t *Terminal) Await(what string, ok func(*vt.Terminal) bool) {
	t.rig.T.Helper()
	for deadline := time.After(Patience); ; {
		var done bool
		var changed chan struct{}
		t.Look(func(screen *vt.Terminal) { done, changed = ok(screen), t.changed })
		if done {
			return
		}
		select {
		case <-changed:
		case <-deadline:
			t.rig.T.Fatalf("gave up waiting for %s", what)
		}
	}
}

// AwaitText waits until the screen has all of the texts at once.
func (t *Terminal) AwaitText(texts ...string) {
	t.rig.T.Helper()
	t.Await(strconv.Quote(strings.Join(texts, ", ")), func(screen *vt.Terminal) bool {
		shown := screenText(screen)
		for _, text := range texts {
			if !strings.Contains(shown, text) {
				return false
			}
		}
		return true
	})
}

// AwaitGone waits until the screen does not have a text.
func (t *Terminal) AwaitGone(text string) {
	t.rig.T.Helper()
	t.Await(strconv.Quote(text)+" to go", func(screen *vt.Terminal) bool { return !strings.Contains(screenText(screen), text) })
}

// Exit waits until the program has ended and all its output is drawn, and
// returns its exit code.
func (t *Terminal) Exit() int {
	t.rig.T.Helper()
	code := t.Wait().Code
	const mark = "\x1b_drawn\x1b\\" // which terminals ignore
	if _, err := t.tty.WriteString(mark); err == nil {
		t.Await("the last output", func(*vt.Terminal) bool { return strings.HasSuffix(string(t.output), mark) })
	}
	return code
}
