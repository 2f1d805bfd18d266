package gate

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"muster/internal/testing/rig"
)

// onSmallDisk returns an accepted item whose merge needs 8 MB in the person's
// checkout, which is on a disk that can fill up.
func onSmallDisk(t *testing.T) (w world, disk, item string) {
	w = outsideGit(t)
	disk = w.Mkdir("disk")
	w.MountSmallDisk(disk)
	w.Dir = w.Mkdir("disk/project")
	w.InitRepository()
	w.commit("echo old >a.txt; echo old >b.txt; echo 'b.txt filter=late' >.gitattributes")
	return w, disk, w.gateOf("echo new >a.txt; yes | head -c 8000000 >b.txt")
}

// expectNoRoom wants a merge to fail for its true cause, and returns what it said.
func (w world) expectNoRoom(item string) string {
	w.T.Helper()
	base, result := w.base(), w.Run("work", "merge", item)
	if result.Code == 0 || !regexp.MustCompile(`(?i)space|disk .*is full|room`).MatchString(strings.ReplaceAll(result.Stderr, w.Root, "")) {
		w.T.Fatalf("want a failure that names the full disk, got %s", result)
	}
	w.expectNotIn("work merge", result.Stderr, "local changes")
	expect(w, "the base", w.base(), base)
	return result.Stderr
}

func (w world) expectMergeWithRoom(item string) {
	w.T.Helper()
	w.Run("work", "approve", item) // which is needed if the item has escalated
	w.Await("the merge", func() bool { return w.Run("work", "merge", item).Code == 0 })
	expect(w, "the size of b.txt", len(w.Read("b.txt")), 8000000)
	expect(w, "the person's checkout", w.Git("status", "--short"), "")
}

func TestAMergeThatCannotFitIsRefusedBeforehand(t *testing.T) {
	w, disk, item := onSmallDisk(t)
	spare := filepath.Join(disk, "spare")
	w.Check(os.WriteFile(spare, make([]byte, 2<<20), 0o600))
	makeRoom := w.Fill(disk)
	w.Check(os.Remove(spare))

	w.expectNoRoom(item)
	expect(w, "the person's files", w.Read("a.txt")+w.Read("b.txt"), "old\nold\n")
	makeRoom()
	w.expectMergeWithRoom(item)
}

func TestADiskThatFillsDuringAMergeIsNamedWithTheWayBack(t *testing.T) {
	w, disk, item := onSmallDisk(t)
	// Git runs this just before it writes b.txt.
	filler := filepath.Join(disk, "filler")
	w.Git("config", "filter.late.smudge", w.WriteProgram("fill", `[ "$PWD" != `+w.Dir+` ] || cat /dev/zero >`+filler+" 2>/dev/null; cat"))

	said := w.expectNoRoom(item)
	expect(w, "the disk filled", rig.Exists(filler), true)
	w.Check(os.Remove(filler))
	w.Git("config", "--unset", "filter.late.smudge")
	if w.Git("status", "--short") != "" {
		w.expectIn("the way back", said, "b.txt", "git restore")
		w.Git("restore", ".")
	}
	w.expectMergeWithRoom(item)
}
