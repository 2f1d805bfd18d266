package realagent

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/host/viewer"
	"muster/internal/testing/rig/model"
)

var raced = flag.Int("answers", 3, "how many answers are raced against a closing dialog")

// ask is a question with the options Yes and No. Codex has that tool only in its plan mode, and in a namespace.
func (s *session) ask(question string) model.Step {
	if s.agent != codex {
		return model.Ask(question)
	}
	return model.Call("request_user_input", `{"questions":[{"id":"q","header":"Question","question":"`+question+`",`+
		`"options":[{"label":"Yes","description":"Go on"},{"label":"No","description":"Stop"}]}]}`)
}

func (s *session) awaitResult(text string) {
	s.T.Helper()
	s.Await("the model to hear "+text, func() bool {
		results := s.lastRequest().Results
		return len(results) > 0 && strings.Contains(results[len(results)-1], text)
	})
}

func (s *session) awaitPrompt(text string) {
	s.T.Helper()
	s.Await("the prompt "+text, func() bool {
		return slices.ContainsFunc(s.model.Prompts(), func(prompt string) bool { return sameWords(prompt, text) })
	})
}

// longCommand is taller than any screen here.
func longCommand(file string) string {
	return "touch " + file + strings.Repeat(" &&\ntrue 'and more'", 60) + " && touch " + file + "-end"
}

func TestAnswers(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		hooked := !s.without(s.agent, hooks)
		if s.agent == claude && hooked {
			s.writeHome(claude.settings, claudeClosesDialogs)
		}
		s.allowAndDeny()
		if s.agent == pi { // which has no questions
			return
		}
		s.answerOnTheBoard()
		if s.agent == claude && hooked || s.agent == codex {
			s.race(*raced)
		}
		if s.agent == codex {
			s.send("/plan", "--command")
		}
		s.answerQuestions()
	})
}

func (s *session) allowAndDeny() {
	command := longCommand("allowed")
	if s.agent == pi || s.without(s.agent, hooks) { // then all of it must fit on the screen
		command = "touch allowed-end"
	}
	s.model.On("make files", model.Escalate(command), model.Escalate("touch denied"))
	s.start("make files")
	first := s.AwaitDialog(s.id, command)
	behind := s.send("behind the dialogs")
	s.Must("answer", s.id, "allow", "--dialog", first.ID)
	s.AwaitDialog(s.id, "touch denied")
	s.ExpectRefusal(board.VersionConflict, "answer", s.id, "allow", "--dialog", first.ID)
	s.Must("answer", s.id, "deny", "use the other folder")
	s.awaitPrompt("use the other folder")
	s.await(board.StateIdle)
	s.wantPrompts("make files", "use the other folder")
	if !s.exists("allowed-end") || s.exists("denied") || !s.Message(s.id, behind).Paused {
		s.T.Fatalf("allowed: %t, denied: %t, behind them: %+v", s.exists("allowed-end"), s.exists("denied"), s.Message(s.id, behind))
	}
}

// pressOnBoard types into a board of a phone's width, once it shows a dialog.
func (s *session) pressOnBoard(shows, keys string) {
	screen := s.Terminal(40, 24)
	screen.AwaitText(shows, "X deny")
	screen.Type(keys)
	screen.AwaitText("✓ ")
	screen.Kill()
}

func (s *session) answerOnTheBoard() {
	s.model.On("from the board", model.Escalate("touch by-key"), model.Escalate("touch not-this"))
	s.send("from the board")
	s.AwaitDialog(s.id, "touch by-key")
	s.pressOnBoard("touch by-key", "y")
	s.AwaitDialog(s.id, "touch not-this")
	s.pressOnBoard("touch not-this", "Eask first\r")
	s.awaitPrompt("ask first")
	s.await(board.StateIdle)
	if !s.exists("by-key") || s.exists("not-this") {
		s.T.Fatalf("allowed: %t, denied: %t", s.exists("by-key"), s.exists("not-this"))
	}
}

func (s *session) answerQuestions() {
	s.model.On("ask me", s.ask("Shall I go on?"), s.ask("Which colour?"), s.ask("Once more?"))
	s.send("ask me")
	d := s.AwaitDialog(s.id, "Shall I go on?")
	if d.Kind != board.ReasonQuestion || len(d.Options) != 3 || d.Options[1] != "No" || d.Descriptions[1] != "Stop" {
		s.T.Fatalf("the question is %+v", d)
	}
	s.Must("answer", s.id, "no")
	s.AwaitDialog(s.id, "Which colour?")
	s.awaitResult("No")
	s.Must("answer", s.id, "3", "purple,\nor mauve")
	s.AwaitDialog(s.id, "Once more?")
	s.awaitResult("or mauve")
	s.pressOnBoard("Once more?", "1")
	s.awaitResult("Yes")
	s.await(board.StateIdle)
}

// claudeClosesDialogs has a hook of the person's, which allows a raced command once a file of its name is in the home.
const claudeClosesDialogs = `{"permissions":{"defaultMode":"default"},"hooks":{"PermissionRequest":[{"hooks":[{"type":"command","command":
	"n=$(grep -o 'race-[0-9]*' | head -1); [ $n ] || exit 0; until [ -e {home}/$n ]; do sleep 0.02; done; ` +
	`echo '{\"hookSpecificOutput\":{\"hookEventName\":\"PermissionRequest\",\"decision\":{\"behavior\":\"allow\"}}}'"}]}]}}`

// race closes each dialog just before an answer to it reaches the host. One that reached the
// next dialog would allow that, and its file would be made without the dialog being seen.
func (s *session) race(n int) {
	const together = 3 // Codex puts up the next of these with no sign between
	steps := make([]model.Step, n+1)
	for i := 0; i < n; i += together {
		var calls []model.Step
		for j := i; j < min(i+together, n); j++ {
			calls = append(calls, model.Escalate(fmt.Sprintf("touch race-%03d", j)))
		}
		steps[i] = model.Together(calls...)
	}
	steps[n] = model.Escalate("touch race-999")
	s.model.On("run the race", steps...)
	s.send("run the race")

	random, seen, won := rand.New(rand.NewPCG(1, 1)), map[string]bool{}, 0
	host := viewer.Viewer{Hosts: viewer.Local{Home: s.Home}, Session: s.View(s.id).SessionID()}
	for round := 0; ; round++ {
		var file string
		d := s.AwaitView(s.id, "at the next dialog", func(v api.View) bool {
			if v.Dialog == nil || v.Dialog.Allow == 0 {
				return false
			}
			file = regexp.MustCompile(`race-\d+`).FindString(v.Dialog.Text)
			return !seen[file]
		}).Dialog
		if seen[file] = true; s.exists(file) || (file == "race-999") != (round == n) {
			s.T.Fatalf("round %d is at %s, which exists: %t", round, file, s.exists(file))
		}
		if round == n {
			break
		}
		allow, rival := board.Choice{Dialog: d.ID, Option: d.Allow}, make(chan error, 1)
		switch {
		case round%3 == 0:
			s.Check(host.Type(board.SourceUser, protocol.Key{Name: "Enter"}))
			rival <- nil
		case round%3 == 1 && s.agent == claude:
			s.write(filepath.Join(s.UserHome, file), "")
			rival <- board.ErrDialogGone // either may win
		default:
			go func() { rival <- host.Choose(board.SourceUser, allow) }()
		}
		time.Sleep(time.Duration(random.Int64N(int64(time.Millisecond) << random.IntN(11)))) // up to a second, and mostly far less
		err, closed := host.Choose(board.SourceUser, allow), <-rival
		if err == nil {
			won++
		}
		if err == nil && closed == nil || err != nil && board.CodeOf(err) != board.VersionConflict && board.CodeOf(err) != board.Busy {
			s.T.Fatalf("round %d: the answer gave %v, and what closed the dialog %v", round, err, closed)
		}
		s.write(filepath.Join(s.UserHome, file), "") // which ends the hook
	}
	s.Must("answer", s.id, "deny")
	s.await(board.StateIdle)
	if made, _ := filepath.Glob(filepath.Join(s.Dir, "race-*")); len(made) != n {
		s.T.Fatalf("%d dialogs were allowed, and %d files made", n, len(made))
	}
	s.T.Logf("%d answers: %d came first, and the rest were refused", n, won)
}
