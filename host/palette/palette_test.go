package palette

import (
	"io"
	"strings"
	"testing"
)

func TestDepthOfATerminal(t *testing.T) {
	for env, want := range map[string]Depth{
		"TERM=xterm-256color COLORTERM=truecolor": Full, "TERM=xterm-ghostty": Full, "TERM=tmux-256color": Full,
		"TERM=screen TMUX=/tmp/s,1,0": Full, "": Full, "TERM=dumb": Full,
		"TERM=xterm-256color TERM_PROGRAM=Apple_Terminal": Indexed, "TERM=xterm-256color NO_COLOR=1": Indexed,
		"TERM=screen-256color COLORTERM=truecolor": Indexed, "TERM=linux": Basic,
	} {
		if got := Of(strings.Fields(env)); got != want {
			t.Errorf("%q: got %d, want %d", env, got, want)
		}
	}
}

func TestColoursAreReducedAndNothingElseChanges(t *testing.T) {
	for params, want := range map[string][2]string{
		"38;2;255;0;0":             {"38;5;196", "91"},
		"1;48;2;0;0;255;4:3":       {"1;48;5;21;4:3", "1;104;4:3"},
		"38:2::255:0:0;48:2:0:0:0": {"38;5;196;48;5;16", "91;40"},
		"58:2::255:0:0":            {"58;5;196", "59"},
		";38;5;2;28;2":             {";38;5;2;28;2", ";32;28;2"},
		"38;5;9;2;1;3;4":           {"38;5;9;2;1;3;4", "91;2;1;3;4"},
		"38;2;1":                   {"38;2;1", "38;2;1"},
		"":                         {"", ""},
	} {
		const around = "38;2;1;2;3m\x1b[38;2H\x1b[>4;2m"
		for i, depth := range []Depth{Indexed, Basic} {
			var got strings.Builder
			if _, err := io.WriteString(depth.Writer(&got), around+"\x1b["+params+"m"+around); err != nil || got.String() != around+"\x1b["+want[i]+"m"+around {
				t.Errorf("%q at depth %d: got %q, want %q: %v", params, depth, got.String(), want[i], err)
			}
		}
	}
}

func TestOutputThatFitsCostsNoAllocation(t *testing.T) {
	w, echo := Indexed.Writer(io.Discard), []byte("a\x1b[1;38;5;200mb\x1b[m")
	if n := testing.AllocsPerRun(10, func() { _, _ = w.Write(echo) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
