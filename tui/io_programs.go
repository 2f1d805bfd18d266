package tui

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"

	"muster/board"
	"muster/internal/home"
)

const (
	// A pager that ends sooner than this has not waited to be read.
	pagerGlance = time.Second
	// stopPatience is how long a stop may take. Where no shell could continue
	// the board, the system ignores the signal.
	stopPatience = time.Second
)

// surviveQuitKey keeps ctrl+\, which is a detach key elsewhere, from ending the board
// along with an editor or a pager. It is never undone, because the signal can be
// handled later than that program's end. An ignored signal would be inherited.
var surviveQuitKey = sync.OnceFunc(func() { signal.Notify(make(chan os.Signal, 1), syscall.SIGQUIT) })

// cook calls use with the terminal in the modes that the board found it in.
func (t *realTerminal) cook(use func() error) error {
	surviveQuitKey()
	if err := term.Restore(t.fd(), t.cooked); err != nil {
		return err
	}
	failed := use()
	_, err := term.MakeRaw(t.fd())
	return errors.Join(failed, err)
}

// command returns a program that has the terminal.
func (t *realTerminal) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = t.tty.In, t.tty.Out, t.tty.Out
	return cmd
}

func (t *realTerminal) Edit(text string) (string, error) {
	dir, err := os.MkdirTemp("", "muster-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "message.md")
	if err := os.WriteFile(path, []byte(text), home.FileMode); err != nil {
		return "", err
	}
	// As in git, the variable is a shell command, and the path its argument.
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	if err := t.cook(t.command("/bin/sh", "-c", editor+` "$1"`, "sh", path).Run); err != nil {
		return "", fmt.Errorf("the editor (%s) failed: %w", editor, err)
	}
	edited, err := os.ReadFile(path)
	return strings.TrimRight(string(edited), "\r\n"), err
}

func (t *realTerminal) Page(setting, dir, diff string) error {
	pager := cmp.Or(os.Getenv("GIT_PAGER"), setting, os.Getenv("PAGER"), "less")
	// Some pagers read the repository's settings, but none needs to.
	cmd := t.command("/bin/sh", "-c", `cd "$1" 2>/dev/null; shift; `+pager, "sh", dir)
	cmd.Stdin = strings.NewReader(coloured(diff))
	cmd.Env = append(os.Environ(), "LESS="+os.Getenv("LESS")+" -R -+F")
	return t.cook(func() error {
		began := time.Now()
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("the pager (%s) failed: %w", pager, err)
		}
		if time.Since(began) < pagerGlance {
			t.awaitEnter()
		}
		return nil
	})
}

func (t *realTerminal) awaitEnter() {
	fmt.Fprint(t.tty.Out, "\nPress Enter to go back to the board. ")
	_, _ = bufio.NewReader(t.tty.In).ReadString('\n') // the end of input will do too
}

// Converse leaves a failure on the screen until it has been read.
func (t *realTerminal) Converse(intro string, run func(in, out *os.File) error) error {
	return t.cook(func() error {
		fmt.Fprintln(t.tty.Out, intro)
		err := run(t.tty.In, t.tty.Out)
		if err != nil {
			t.awaitEnter()
		}
		return err
	})
}

// coloured gives a diff git's default colours, and spells out any other control sequence.
func coloured(diff string) string {
	diff = board.Visible(diff)
	if os.Getenv("NO_COLOR") != "" {
		return diff
	}
	var out strings.Builder
	var inHeader bool
	for line := range strings.Lines(diff) {
		inHeader = strings.HasPrefix(line, "diff ") || inHeader && line[0] != '@'
		style := map[byte]string{'+': "32", '-': "31", '@': "36"}[line[0]]
		if inHeader {
			style = "1"
		}
		if style != "" {
			line = "\x1b[" + style + "m" + strings.TrimSuffix(line, "\n") + "\x1b[m\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

func (t *realTerminal) Suspend() error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	return t.cook(func() error {
		if err := syscall.Kill(0, syscall.SIGTSTP); err != nil {
			return err
		}
		select {
		case <-continued:
		case <-time.After(stopPatience):
		}
		return nil
	})
}
