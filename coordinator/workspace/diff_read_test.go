package workspace

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"muster/board"
)

// look returns the changed lines of the workspace's diff behind their files' names, and each file's state and version.
func (f *fixture) look(asked board.Look) (lines string, files map[string]board.ChangedFile, err error) {
	f.Helper()
	c, err := changesOfFiles(f.Context(), f.ws.Place, f.ws.Path, f.env)
	f.must(err)
	diff, all, err := f.runner.Read(f.Context(), "w1", c, asked)
	var kept []string
	for line := range strings.SplitSeq(diff, "\n") {
		if _, name, begins := strings.Cut(line, " b/"); begins && strings.HasPrefix(line, "diff ") {
			kept = append(kept, name+":")
		} else if !strings.HasPrefix(line, "+++") && !strings.HasPrefix(line, "---") && strings.IndexAny(line, "+-") == 0 {
			kept = append(kept, line)
		}
	}
	files = map[string]board.ChangedFile{}
	for _, file := range all {
		files[file.Path] = file
	}
	return strings.Join(kept, " "), files, err
}

func (f *fixture) isNew(want string) {
	f.Helper()
	got, _, err := f.look(board.Look{New: true})
	f.must(err)
	f.equal(got, want)
}

func (f *fixture) markAll() {
	f.Helper()
	_, _, err := f.look(board.Look{MarkAll: true})
	f.must(err)
	f.isNew("")
}

func TestWhatIsNewSinceItWasRead(t *testing.T) {
	f := newFixture(t)
	f.work(f.ws, "sed -i.log 's/^2$/two/' a.txt; echo c > c.txt; mv b.txt moved.txt")
	f.sh(f.ws.Path, `echo draft > '新 *.txt'; ln -s a.txt link; printf 'a\0' > binary; git init -q nested; git -C nested commit -qm x --allow-empty`)
	const repository = `cksum "$(git rev-parse --git-dir)/index"; git for-each-ref; git status --short; git rev-parse --verify -q $(git hash-object binary)^{blob} || :`
	before := f.sh(f.ws.Path, repository)
	f.markAll()
	f.prints(f.ws.Path, repository, before)

	// What was read is then in no commit.
	f.sh(f.ws.Path, `rm -rf nested c.txt; echo final > '新 *.txt'; sed -i.log 's/^two$/TWO/' a.txt; git add -A; git commit -q --amend -m again
		git reflog expire --expire=now --all; git gc -q --prune=now`)
	got, files, err := f.look(board.Look{New: true})
	f.must(err)
	f.equal(strings.HasPrefix(got, "a.txt: -two +TWO c.txt: -c nested: -Subproject") && strings.HasSuffix(got, "新 *.txt: -draft +final"), true)
	f.equal([]board.ReadState{files["a.txt"].State, files["c.txt"].State, files["link"].State}, []board.ReadState{board.ReadEarlier, board.ReadEarlier, board.ReadAll})
	f.markAll()

	// What the base brings is not new, in a file that was read or in another.
	f.commit(f.repo, "sed -i.log 's/^8$/eight/' a.txt; echo theirs > theirs.txt")
	f.isNew("")
	f.sh(f.ws.Path, "git merge -q main")
	f.isNew("")
	f.sh(f.ws.Path, "sed -i.log 's/^5$/five/' a.txt")
	f.isNew("a.txt: -5 +five")
	f.commit(f.ws.Path, ":")
	f.markAll()

	// The resolution of a conflict is.
	f.commit(f.repo, "sed -i.log 's/^2$/deux/' a.txt")
	f.sh(f.ws.Path, "git merge -q main || :")
	if got, _, err := f.look(board.Look{New: true}); err != nil || !strings.Contains(got, "+<<<<<<<") {
		t.Errorf("during the merge, %q is new (%v)", got, err)
	}
	f.commit(f.ws.Path, "git checkout --ours a.txt; sed -i.log 's/^TWO$/DEUX/' a.txt")
	f.isNew("a.txt: -deux +DEUX")

	f.must(os.RemoveAll(f.ws.Path))
	f.isNew("a.txt: -deux +DEUX")
	f.markAll()
}

func TestAMarkIsForTheVersionThatWasShown(t *testing.T) {
	f := newFixture(t)
	f.work(f.ws, "echo 1 | tee one two three")
	_, shown, err := f.look(board.Look{})
	f.must(err)
	f.sh(f.ws.Path, "echo unseen > two")
	_, _, err = f.look(board.Look{Mark: []string{shown["one"].Version, shown["two"].Version}})
	f.equal(board.CodeOf(err), board.VersionConflict)
	f.isNew("three: +1 two: +unseen")

	_, _, err = f.look(board.Look{Unmark: []string{shown["one"].Version}})
	f.must(err)
	f.isNew("one: +1 three: +1 two: +unseen")
}

func TestAMarkFollowsARenameThroughAnUpdate(t *testing.T) {
	f := newFixture(t)
	f.commit(f.repo, "seq 101 120 > long.txt")
	f.work(f.ws, "sed -i.log 's/^2$/two/' a.txt; mv long.txt ours.txt")
	f.markAll()
	f.commit(f.repo, "mv a.txt theirs.txt; sed -i.log 's/^110$/ten/' long.txt")
	f.sh(f.ws.Path, "git merge -q main")
	f.isNew("")
	f.sh(f.ws.Path, "echo more | tee -a ours.txt theirs.txt")
	f.isNew("ours.txt: +more theirs.txt: +more")
}

func TestChangesBeforeTheFirstCommit(t *testing.T) {
	f := newFixture(t)
	f.sh(f.root, "git init -q fresh; echo one > fresh/a.txt")
	f.ws.Path = f.root + "/fresh"
	f.ws.Place = board.Place{Repo: f.ws.Path}
	f.isNew("a.txt: +one")
	f.markAll()
	f.sh(f.ws.Path, "echo two >> a.txt")
	f.isNew("a.txt: +two")
}

func TestWhatIsPastTheCutIsNotMarked(t *testing.T) {
	f := newFixture(t)
	f.work(f.ws, "echo more >> a.txt")
	f.sh(f.ws.Path, `mv b.txt 'b "新".txt'; echo c > 'c b新.txt'; for name in d e; do yes "$(printf %01000d 0)" | head -n 1500 > $name.txt; done; echo f > f.txt`)
	for _, want := range []string{"e.txt f.txt", ""} {
		_, _, err := f.look(board.Look{New: true, MarkAll: true})
		f.must(err)
		_, files, err := f.look(board.Look{New: true})
		f.must(err)
		maps.DeleteFunc(files, func(_ string, file board.ChangedFile) bool { return file.State == board.ReadAll })
		f.equal(strings.Join(slices.Sorted(maps.Keys(files)), " "), want)
	}
}
