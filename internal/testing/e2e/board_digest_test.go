package e2e

import (
	"testing"
	"time"

	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestABoardThatIsOpenedAgainShowsWhatHappenedMeanwhile(t *testing.T) {
	r, view, b := boardOnIdle(t, rig.Claude, 80, 24)
	b.Press("q")
	rig.Expect(t, "exit", b.Exit(), 0)

	r.Set("board.digest_after", time.Millisecond.String())
	r.Script(script.Turn{Match: "archive", Reply: "They have no date.\nGo by number?"})
	r.Must("send", view, "archive old orders")
	r.AwaitView(view, "its reply", func(v api.View) bool { return v.Unread })

	b = openBoard(r, 80, 24, "Digest", "Finished a turn", "Go by number?")
	queueOnBoard(b, "yes, by number")
	r.AwaitDrained(view, "archive old orders", "yes, by number")
}
