package agent

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/host/vt"
)

// launchOf is a first launch of an agent, with an empty home.
func launchOf(t *testing.T, name string, args ...string) Launch {
	t.Helper()
	root := t.TempDir()
	return Launch{
		Program: board.Program{Agent: name, Argv: append([]string{name}, args...)},
		Dir:     "/project", Env: []string{"HOME=" + root}, Scratch: filepath.Join(root, "scratch"),
		Socket: filepath.Join(root, "none"), Hook: []string{"/it's/muster", "hook"},
	}
}

func inHome(l Launch, name string) string { return filepath.Join(filepath.Dir(l.Scratch), name) }

func start(t *testing.T, l Launch) (Adapter, Command) {
	t.Helper()
	adapter := New(l.Program.Agent)
	command, err := adapter.Start(l)
	if err != nil {
		t.Fatal(err)
	}
	return adapter, command
}

// appendLines adds lines to a file, making it if need be, and returns its path.
func appendLines(t *testing.T, path string, lines ...string) string {
	t.Helper()
	before, _ := os.ReadFile(path)
	if err := writeFile(path, append(before, strings.Join(lines, "\n")+"\n"...)); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// valueOf is the argument that follows the last use of a flag.
func valueOf(c Command, flag string) string {
	for i, arg := range slices.Backward(c.Argv[:len(c.Argv)-1]) {
		if arg == flag {
			return c.Argv[i+1]
		}
	}
	return ""
}

func wantSignals(t *testing.T, got []Signal, want ...Signal) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// screenOf draws rows on a terminal. In them, ▮ is the cursor, ▯ a hidden
// cursor, and text between « and » is faint.
func screenOf(rows ...string) *vt.Terminal {
	term := vt.New(60, len(rows)+1, vt.Options{})
	marks := strings.NewReplacer("▮", "\x1b7", "▯", "\x1b7\x1b[?25l", "«", "\x1b[2m", "»", "\x1b[22m")
	_, _ = term.Write([]byte(marks.Replace(strings.Join(rows, "\r\n")) + "\x1b8"))
	return term
}

// typed is a keyboard that notes pastes as [text] and pauses as ~.
type typed struct{ strings.Builder }

func (k *typed) Type(keys string) error {
	k.WriteString(strings.NewReplacer(PasteStart, "[", PasteEnd, "]").Replace(keys))
	return nil
}
func (k *typed) Pause(time.Duration)   { k.WriteString("~") }
func (*typed) Look(func(*vt.Terminal)) {}
func (*typed) Pastes() bool            { return true }
