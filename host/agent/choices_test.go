package agent

import (
	"strings"
	"testing"

	"muster/board"
)

func TestGeminiAndOpencodeAreNeverResumedWider(t *testing.T) {
	for _, c := range []struct {
		agent, args string
		access      board.Access
		left        string
		has, lacks  string
	}{
		{"gemini", "--yolo", board.AccessOwn, "default", "--approval-mode default", "--yolo"},
		{"gemini", "--approval-mode=auto_edit", board.AccessOwn, "plan", "--approval-mode plan", "auto_edit"},
		{"gemini", "", board.AccessOwn, "yolo", "gemini", "yolo"},
		{"gemini", "", board.AccessWrite, "plan", "--approval-mode plan", "auto_edit"},
		{"gemini", "", board.AccessRead, "auto_edit", "--policy", "auto_edit"},
		{"opencode", "--auto --agent build", board.AccessOwn, "plan", "--agent plan", "--auto"},
		{"opencode", "--auto", board.AccessOwn, "plan auto", "--auto", "build"},
		{"opencode", "", board.AccessOwn, "build auto", "--agent build", "auto"},
	} {
		l := launchOf(t, c.agent, strings.Fields(c.args)...)
		l.Program.Access, l.Left.Mode = c.access, c.left
		_, command := start(t, l)
		if line := strings.Join(command.Argv, " "); !strings.Contains(line, c.has) || strings.Contains(line, c.lacks) {
			t.Errorf("%s %s, left in %s, comes back as %s", c.agent, c.args, c.left, line)
		}
	}
}

func TestOpencodesModeIsReadFromItsBox(t *testing.T) {
	for row, want := range map[string]string{"Plan · m1 mock": "plan", "Build auto · m1": "build auto", "Shell": "", "Bui": ""} {
		if got := New("opencode").(Keeper).Left(screenOf("┃", "┃  ▮", "┃", "┃  "+row)).Mode; got != want {
			t.Errorf("%q is the mode %q, want %q", row, got, want)
		}
	}
}

func TestGeminisModelCountsOnceItChanges(t *testing.T) {
	keeper := New("gemini").(Keeper)
	for _, c := range []struct{ shown, want string }{
		{"gemini-2.5-flash", ""}, {"Auto (Gemini 3)", "auto-gemini-3"}, {"gemini-2.5-flash", "gemini-2.5-flash"},
	} {
		screen := screenOf("YOLO is what the model said", "", "", " Shift+Tab to accept edits", "▄▄▄", " >   Type your message", "▀▀▀", " ~/gemini-x   main   "+c.shown)
		if got := keeper.Left(screen); got != (board.Left{Model: c.want, Mode: "default"}) {
			t.Errorf("with %s shown, it is left as %+v", c.shown, got)
		}
	}
}
