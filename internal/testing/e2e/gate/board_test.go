package gate

import (
	"testing"

	"muster/board"
)

func TestTheBoardSaysWhatWasSetAsideAndWhere(t *testing.T) {
	w := inRepository(t)
	w.Commit(".gitignore", "*.csv\n")
	item := w.gateOf("touch code; echo 1 >results.csv")
	w.Must("work", "merge", item)
	w.Terminal(240, 40).AwaitText("Set aside results.csv in", "kept/"+item)
}

func TestTheBoardShowsAWarning(t *testing.T) {
	w := inRepository(t)
	w.begin(change{base: goTests})
	item := w.gateOf("rm a_test.go")
	w.Terminal(240, 40).AwaitText(w.expectWarning(item, board.WarnTestsRemoved))
}

func TestThePersonOverrulesFromTheBoard(t *testing.T) {
	w := inRepository(t)
	w.begin(change{work: privateKey})
	item := w.automatic()
	w.AwaitPhase(item, board.PhaseEscalated)
	terminal := w.Terminal(120, 40)
	terminal.AwaitText("overrule")
	terminal.Type("Y")
	terminal.AwaitText("as it is?", w.expectWarning(item, board.WarnSensitiveFile), "It then merges by itself.")
	terminal.Type("y")
	terminal.AwaitText("accepted by you")
	w.AwaitPhase(item, board.PhaseDone)
}
