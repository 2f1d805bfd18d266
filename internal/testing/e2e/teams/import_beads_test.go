package teams

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/testing/rig"
)

// envBeads names the real bd, as .ci/run installs it.
const envBeads = "MUSTER_TEST_BD"

// withBeads gives a world the real bd. Around each close it runs the scripts before-close and after-close, if there are any.
func withBeads(t *testing.T) world {
	real := os.Getenv(envBeads)
	if real == "" {
		t.Skipf("not testing with the real bd: %s does not name the one that .ci/run installs", envBeads)
	}
	w := newWorld(t) // which has no network
	w.Must("status") // so the coordinator's own environment has no bd
	wrapper := w.WriteProgram("beads/bd", fmt.Sprintf(`[ "$1" = close ] || exec %[1]s "$@"
[ ! -e %[2]s/before-close ] || . %[2]s/before-close
%[1]s "$@" || exit
echo "$@" >>%[2]s/closes
[ ! -e %[2]s/after-close ] || . %[2]s/after-close`, real, w.Root))
	w.Setenv("PATH", filepath.Dir(wrapper)+":"+home.Getenv(w.Env, "PATH"))
	w.Setenv("BEADS_NO_DAEMON", "1")
	w.bd("init", "--quiet", "--no-db") // with a database, each call takes a second
	w.Write(".beads/config.yaml", "no-db: true\nissue-prefix: shop\n")
	return w
}

func (w world) bd(args ...string) string {
	w.T.Helper()
	result := w.Start(w.Program("bd", args...)).Wait()
	if result.Code != 0 {
		w.T.Fatalf("bd %q: %s", args, result)
	}
	return result.Stdout
}

func (w world) beadStatus(id string) string {
	w.T.Helper()
	var found []struct{ Status string }
	w.Check(json.Unmarshal([]byte(w.bd("show", id, "--json")), &found))
	return found[0].Status
}

func TestFromBeadsToAClosedIssue(t *testing.T) {
	w := withBeads(t)
	w.Script(rig.Implements("echo work >> work.txt"))
	w.bd("create", "Add limits", "--id=shop-a1", "--priority=0", "--description=Limit it.\n- [ ] Answers 429")
	w.bd("create", "Add users", "--id=shop-b1", "--priority=3", "--deps=shop-a1", "--acceptance=- Can log in\n- Can log out")
	w.bd("create", "Everything", "--id=shop-e1", "--type=epic")

	w.expectIn(w.ExpectExit(1, "work", "import", "beads", "shop-a1", "shop-zz"), "shop-zz")
	terms := []string{"beads", "--risk", "low", "--workflow", "oneshot", "--check", "true"}
	expect(w, "by its id", outcomes(w.imports(append(terms, "shop-a1")...)), "w1=shop-a1*")
	items := w.imports(append(terms, "--blocked")...)
	slices.SortFunc(items, func(a, b api.Imported) int { return cmp.Compare(a.ID, b.ID) })
	expect(w, "with what waits for that", outcomes(items), "w1=shop-a1 w2=shop-b1*")
	expect(w, "the first", fmt.Sprintln(items[0].Priority, items[0].After, items[0].Criteria), "2 [] [Answers 429]\n")
	expect(w, "the second", fmt.Sprintln(items[1].Priority, items[1].After, items[1].Criteria), "-1 [w1] [Can log in Can log out]\n")

	w.Must("work", "approve", "w1", "w2")
	w.AwaitPhase("w1", board.PhaseAccepted)
	expect(w, "before it lands", w.beadStatus("shop-a1"), "open")
	w.Must("work", "merge", "w1")
	expect(w, "once it has", w.beadStatus("shop-a1"), "closed")
	w.expectIn(w.Item("w1").Detail, "closed shop-a1")

	w.AwaitPhase("w2", board.PhaseAccepted)
	refusal := w.WriteProgram("before-close", "echo the database is locked >&2; exit 1")
	w.expectIn(w.Must("work", "merge", "w2"), "shop-b1 is still open", "the database is locked")
	w.Check(os.Remove(refusal))
	w.expectIn(w.Must("work", "done", "w2"), "closed shop-b1")
	expect(w, "after another try", w.beadStatus("shop-b1"), "closed")
}

func TestAnIssueIsClosedOnceAcrossKills(t *testing.T) {
	w := withBeads(t)
	w.Script(rig.Implements("echo work >> work.txt"))
	w.bd("create", "Add limits", "--id=shop-a1")
	w.bd("create", "Not wanted", "--id=shop-b1")
	w.imports("beads", "shop-a1", "shop-b1", "--risk", "low", "--workflow", "oneshot", "--merge")
	w.WriteProgram("before-close", w.Pausing("before"))
	w.WriteProgram("after-close", w.Pausing("after"))
	w.Must("work", "cancel", "w2")
	w.Must("work", "approve", "w1")

	kill := func(bd int) {
		w.Kill(w.Status().CoordinatorPID)
		w.Kill(bd)
		w.Status()
	}
	bd := w.AwaitPausing("before", 1)
	w.ExpectExit(4, "work", "archive", "w1", "--timeout", "1ms")
	kill(bd)
	w.AwaitPausing("before", 2)
	w.Let("before")
	kill(w.AwaitPausing("after", 1))

	w.AwaitItem("w1", "closed", func(it api.Item) bool { return it.Issue.Closing == board.ClosingDone })
	expect(w, "the closes", strings.TrimSpace(w.ReadRoot("closes")), "close --reason=Done in muster as w1, and merged into main -- shop-a1")
	expect(w, "the issues", []string{w.beadStatus("shop-a1"), w.beadStatus("shop-b1")}, []string{"closed", "open"})
	w.Await("its environment to be forgotten", func() bool {
		left, err := os.ReadDir(w.Home.Environments())
		return err == nil && len(left) == 0
	})
}
