package faults

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
	"muster/internal/wire"
)

// runs returns a way to run one binary, which must succeed.
func runs(r *rig.Rig, binary string) func(args ...string) string {
	return func(args ...string) string {
		r.T.Helper()
		result := r.Start(r.Program(binary, args...)).Wait()
		if result.Code != 0 {
			r.T.Fatalf("%s %s: %s", binary, args, result)
		}
		return strings.TrimSpace(result.Stdout)
	}
}

func TestNewerReleaseTakesOverLiveSessions(t *testing.T) {
	r := parallelRig(t)
	// The newer release has the older file, as packages may have it.
	olderPath, newerPath := r.ReleaseBinary("1.9.0"), r.ReleaseBinary("1.10.0")
	r.Check(os.Chtimes(newerPath, time.Time{}, time.Unix(1e9, 0)))
	older, newer := runs(r, olderPath), runs(r, newerPath)

	r.Script(script.Turn{Match: "first", Hold: "go"})
	view := older("new", "--agent", rig.Claude, "--name", "old-name")
	older("send", view, "first", "--wait", "confirmed")
	older("send", view, "queued before")
	agent := r.AwaitLog(view, script.Held, 1).PID
	board := r.TerminalFor(r.Program(olderPath), 100, 30)
	board.AwaitText("old-name")
	attached := r.TerminalFor(r.Program(olderPath, "attach", view), 80, 24)
	attached.AwaitText("The stand-in is ready.")
	expectIn(t, "status", older("status"), "1.9.0")

	newer("rename", view, "new-name")
	board.AwaitText("new-name")
	status := newer("status")
	expectIn(t, "status", status, "1.10.0")
	expect(t, "status for the older", older("status"), status)
	expect(t, "the home's binary", runs(r, r.Home.Binary())("--version"), "muster 1.10.0")

	newer("send", view, "from the newer")
	board.Type(" from the older board")
	board.AwaitText("Follow-up to", "from the older board")
	board.Press("Enter")
	board.AwaitText("queued for")
	r.Release("go")
	r.AwaitPrompts(view, "first", "queued before", "from the newer", "from the older board")
	attached.AwaitText("from the older board")
	expect(t, "agent", r.AwaitLog(view, script.Ended, 4).PID, agent)

	// Even a start by the older release is a start of the newer.
	newer("shutdown")
	expectIn(t, "status", older("status"), "1.10.0")
}

func TestBinaryThatCannotOpenTheDatabaseGivesItsPlaceBack(t *testing.T) {
	r := parallelRig(t)
	r.Status()
	r.Must("shutdown")
	r.Check(os.WriteFile(r.Home.Database(), fromANewerMuster(contents(r, r.Home.Database())), home.FileMode))
	before, err := os.Stat(r.Home.Binary())
	r.Check(err)

	expectError(t, r.Start(r.Program(r.NewerBinary(), "ls")).Wait(), failed, "from a newer muster")
	after, err := os.Stat(r.Home.Binary())
	r.Check(err)
	expect(t, "the same binary", os.SameFile(before, after), true)
	left, _ := filepath.Glob(r.Home.Bin() + "/*") // the pattern is well formed
	expect(t, "files", left, []string{r.Home.Binary()})
}

func TestOlderClientSaysThatItCannotSpeakANewerProtocol(t *testing.T) {
	r := parallelRig(t)
	listener, err := r.Home.Listen(r.Home.Socket())
	r.Check(err)
	defer listener.Close()
	hello := api.Hello()
	hello.Version, hello.Release = api.Version+1, "9.0.0"
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = wire.New(conn, 0).Greet(hello) // the command's error is what counts
			conn.Close()
		}
	}()
	for _, command := range []string{"ls", "events"} {
		expectError(t, r.Run(command), failed, "this muster is older than the running coordinator, 9.0.0")
	}
}
