package board

import (
	"strconv"
	"testing"
	"time"
)

func TestNoTwoDirectoriesShareABlockOfPorts(t *testing.T) {
	var views []*View
	for i := range MaxPortBlocks - 1 {
		views = append(views, &View{ID: ViewID(i + 1), Dir: "/" + strconv.Itoa(i), Session: Session{Life: Over}, Ports: Ports{First: firstPort + i*PortsPerWorktree}})
	}
	s := NewState(Changes{Views: views})
	do := func(c Command) *View {
		t.Helper()
		result := s.Apply(Request{Source: SourceUser, Now: time.Unix(1, 0), Policy: DefaultPolicy(), Command: c}).Result
		if err := result.Err(); err != nil {
			t.Fatal(err)
		}
		return s.View(result.View)
	}
	want := func(what string, v *View, port int) {
		t.Helper()
		if v.Ports.First != port {
			t.Errorf("%s has port %d, want %d", what, v.Ports.First, port)
		}
	}
	start := func(dir string) *View {
		return do(Create{Dir: dir, Program: Program{Agent: AgentShell, Argv: []string{"sh"}}})
	}
	want("the last that fits", start("/last"), 29_990)
	want("another in its directory", start("/last"), 29_990)
	want("one too many", start("/more"), 0)

	do(Archive{View: 1})
	do(Archive{View: 2})
	want("one that is back at once", do(Unarchive{View: 2}), 20_010)
	want("the heir of an archived one", start("/heir"), 20_000)
	want("one whose block was given away", do(Unarchive{View: 1}), 0)
}
