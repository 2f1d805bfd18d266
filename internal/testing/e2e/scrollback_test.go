package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestANarrowTerminalLosesNoHistory(t *testing.T) {
	const lines, last = 9000, "that was all"
	r := parallelRig(t)
	var text strings.Builder
	for n := range lines {
		fmt.Fprintf(&text, "%0130d\n", n)
	}
	text.WriteString(last + "\n")
	view := r.Must("new", "--size", "140x24", "--", "sh", "-c", `cat "$0" -`, r.Write("lines", text.String()))
	r.AwaitScreen(view, last)

	for _, cols := range []int{40, 140} {
		terminal := r.Terminal(cols, 24, "attach", view)
		terminal.AwaitText(last)
		expect(r, "the session's width", len(strings.Fields(r.Must("peek", view, "--history"))[0]), min(cols, 130))
		detachFrom(r, terminal)
	}
	if got := r.Must("peek", view, "--history") + "\n"; got != text.String() {
		t.Errorf("%d lines are left of %d, and the first is %.130s", strings.Count(got, "\n")-1, lines, got)
	}
}
