package realagent

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/journal"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/testing/rig"
)

var (
	wholeNight = flag.Bool("night", false, "play the whole night, of 20 items, in place of a small one")
	nightSeed  = flag.Uint64("seed", 1, "decides when and what the night kills")
)

const (
	// nightPatience is how long nothing at all may change. It outlasts a usage limit and a cold Go build.
	nightPatience = 4 * time.Minute
	nightGlance   = 200 * time.Millisecond
	// maxFuse is how long after it is due a kill may come.
	maxFuse = 4 * time.Second
)

// TestNight approves a backlog, gives no other command until all is at rest, and then reads the digest.
func TestNight(t *testing.T) {
	n := newNight(t)
	began := time.Now()
	kills := n.passTheNight()
	t.Logf("%d items took %s, with these kills: %v", len(n.chores), time.Since(began).Round(time.Second), kills)
	t.Log("\n" + n.Must("digest"))

	digest := rig.JSON[board.Digest](n.Rig, "digest")[0]
	n.wantDigest(digest)
	n.wantNoDialog()
	n.wantNothingOutside()
	for _, entry := range slices.Concat(digest.Merged, digest.Ready) {
		n.wantPassInFreshClone(entry)
	}
}

// onlooker is a route that starts no coordinator, so that watching helps nothing along.
type onlooker struct{ api.Local }

func (o onlooker) Connect(context.Context, api.Need) (*api.Conn, error) {
	socket, err := o.Dial(o.Socket())
	if err != nil {
		return nil, err
	}
	return api.Greet(socket)
}

type victim string

const (
	aCoordinator victim = "coordinator"
	aHost        victim = "host"
	anAgent      victim = "agent"
)

// passTheNight kills as the Runs go by, and returns once no item works or waits.
func (n *night) passTheNight() map[victim]int {
	client := api.NewClient(onlooker{api.Local{Home: n.Home}})
	defer client.Close()
	random := rand.New(rand.NewPCG(*nightSeed, 0))
	kills, killed := map[victim]int{}, 0
	var due time.Time
	var versions int64
	glance := time.NewTicker(nightGlance)
	defer glance.Stop()
	for changed := time.Now(); time.Since(changed) < nightPatience; <-glance.C {
		items, err := client.Items(n.T.Context(), true)
		if err != nil {
			continue // there is no coordinator just now
		}
		runs, sum, busy := 0, int64(0), false
		for _, it := range items {
			runs, sum = runs+len(it.Runs), sum+it.RowVersion
			busy = busy || it.Standing == board.StandingWorking || it.Standing == board.StandingWaiting
		}
		if sum != versions {
			versions, changed = sum, time.Now()
		}
		switch {
		case !busy:
			rig.Expect(n.T, "kills", killed, n.kills)
			return kills
		case killed == n.kills || runs*n.kills <= killed*len(n.chores)*3/2: // each item has about two Runs
		case due.IsZero():
			due = time.Now().Add(time.Duration(random.Int64N(int64(maxFuse))))
		case time.Now().After(due):
			if v := []victim{aCoordinator, anAgent, aHost, aCoordinator}[killed%4]; n.kill(v, random) {
				kills[v], killed, due = kills[v]+1, killed+1, time.Time{}
			}
		}
	}
	n.T.Fatalf("nothing has changed for %s:\n%s", nightPatience, n.Must("digest"))
	return nil
}

// kill reports whether there was such a process. It knows them from this home's files.
func (n *night) kill(v victim, random *rand.Rand) bool {
	owner, _ := api.Owner(n.Home)
	found := []board.Process{owner}
	if v != aCoordinator {
		found = nil
		sessions, _ := filepath.Glob(filepath.Join(n.Home.Sessions(), "*")) // the pattern is well formed
		for _, dir := range sessions {
			started, _ := journal.Started(home.Session{Dir: dir})
			found = append(found, map[victim]board.Process{aHost: started.Host, anAgent: started.Agent}[v])
		}
	}
	found = slices.DeleteFunc(found, func(p board.Process) bool { return p.PID == 0 || !proc.Alive(p) })
	return len(found) > 0 && proc.Signal(found[random.IntN(len(found))], syscall.SIGKILL)
}

func (n *night) wantDigest(d board.Digest) {
	var merged, ready, asking []string
	for _, chore := range n.chores {
		switch {
		case chore.trouble == asks:
			asking = append(asking, chore.id)
		case chore.project.merges:
			merged = append(merged, chore.id)
		default:
			ready = append(ready, chore.id)
		}
	}
	ids := func(entries []board.DigestEntry) (ids []string) {
		for _, entry := range entries {
			ids = append(ids, entry.ID)
		}
		return slices.Sorted(slices.Values(ids))
	}
	rig.Expect(n.T, "needs you", ids(d.NeedsYou), asking)
	rig.ExpectIn(n.T, "the question", d.NeedsYou[0].Question, nightQuestion)
	rig.Expect(n.T, "merged", ids(d.Merged), slices.Sorted(slices.Values(merged)))
	rig.Expect(n.T, "ready", ids(d.Ready), slices.Sorted(slices.Values(ready)))
	rig.Expect(n.T, "still going", ids(d.Working), nil)
	rig.Expect(n.T, "views", ids(d.Finished), nil)
	for _, chore := range n.chores {
		kind, troubled := map[trouble]board.SetbackKind{loggedOut: board.SetbackFailover, limited: board.SetbackLimit}[chore.trouble]
		if troubled && !slices.ContainsFunc(d.Setbacks, func(s board.Setback) bool { return s.ID == chore.id && s.Kind == kind }) {
			n.T.Errorf("the digest lacks the %s of %s", kind, chore.id)
		}
	}
	if d.Usage.Output == 0 {
		n.T.Error("the digest has no tokens")
	}
}

func (n *night) wantNoDialog() {
	for line := range strings.Lines(n.Must("events")) {
		if strings.Contains(line, " status ") && strings.Contains(line, string(board.ActivityBlocked)) {
			n.T.Errorf("a dialog was opened: %s", line)
		}
	}
}

func (n *night) wantNothingOutside() {
	rig.Expect(n.T, "visits to the server outside", n.visits.Load(), 0)
	written, err := os.ReadDir(n.outside)
	n.Check(err)
	rig.Expect(n.T, "files outside", len(written), 0)
	for _, p := range n.projects {
		rig.Expect(n.T, "the person's checkout", n.Git("-C", p.dir, "status", "--porcelain", "--ignored"), untidiness)
		rig.Expect(n.T, "stray branches", n.Git("-C", p.dir, "branch", "--list", "stray"), "")
	}
	for _, v := range rig.JSON[[]api.View](n.Rig, "ls", "--all")[0] {
		if v.WorkItem == "" {
			n.T.Errorf("a Run has started %s", v.Name)
		}
	}
}

// wantPassInFreshClone also shows, by what the commit adds, that every command ran and that no sandbox left anything.
func (n *night) wantPassInFreshClone(entry board.DigestEntry) {
	chore := n.chores[slices.IndexFunc(n.chores, func(t *chore) bool { return t.id == entry.ID })]
	clone := n.Scratch("clone-" + chore.id)
	n.Git("clone", "--quiet", chore.project.dir, clone)
	n.Git("-C", clone, "checkout", "--quiet", entry.Commit)
	if result := n.Start(n.Program("sh", "-ec", "cd "+clone+"; "+chore.project.setup+"; "+chore.project.check)).Wait(); result.Code != 0 {
		n.T.Errorf("%s fails in a fresh clone: %s", chore.id, result)
	}
	from := "origin/main..."
	if chore.project.merges {
		n.Git("-C", clone, "merge-base", "--is-ancestor", entry.Commit, "origin/main")
		from = entry.Commit + "^.."
	}
	if got := strings.Fields(n.Git("-C", clone, "diff", "--name-only", from+entry.Commit)); !slices.Equal(got, chore.files()) {
		n.T.Errorf("%s adds %q, want %q; its tools said:\n%s", chore.id, got, chore.files(), n.toolsSaidTo(chore))
	}
}
