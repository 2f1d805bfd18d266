package workspace

import (
	"os"
	"strings"
	"testing"

	"muster/board"
)

func (f *fixture) diff(c Changes, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return c.Diff(f.Context())
}

func TestDiff(t *testing.T) {
	f := newFixture(t)
	changed := func(place board.Place) string {
		t.Helper()
		diff, err := f.diff(changesOfFiles(t.Context(), place, f.ws.Path, f.env))
		f.must(err)
		var files []string
		for line := range strings.Lines(diff) {
			if file, ok := strings.CutPrefix(line, "+++ b/"); ok {
				files = append(files, strings.TrimSpace(file))
			}
		}
		return strings.Join(files, ",")
	}
	_, err := f.diff(changesOfFiles(t.Context(), f.ws.Place, f.ws.Path, f.env))
	f.equal(board.CodeOf(err), board.NotFound)

	f.ws.RepoConfig.Setup = []string{"echo secret > .env"}
	f.work(f.ws, "echo work > c.txt")
	f.commit(f.repo, "echo later > later.txt; git config color.diff always; git config diff.external false; git config diff.noprefix true")
	f.sh(f.ws.Path, "echo x | tee b.txt '新 file' x.log; git init -q nested")
	const index = `cksum "$(git rev-parse --git-dir)/index"`
	before := f.sh(f.ws.Path, index)
	f.equal(changed(f.ws.Place), "b.txt,c.txt,新 file")
	f.equal(changed(board.Place{Repo: f.repo}), "b.txt,新 file")
	f.prints(f.ws.Path, index, before)

	for _, half := range []string{"big", "big too"} { // one alone would count as binary
		f.write(f.ws.Path, half, strings.Repeat("日本語\n", MaxDiffBytes/16))
	}
	diff, err := f.diff(changesOfFiles(t.Context(), f.ws.Place, f.ws.Path, f.env))
	f.must(err)
	f.equal(len(diff) <= MaxDiffBytes && strings.HasSuffix(diff, "bytes left out]\n"), true)

	f.must(os.RemoveAll(f.ws.Path))
	f.equal(changed(f.ws.Place), "c.txt")
}

func TestDiffOfAnItemThatTheBaseHadAlready(t *testing.T) {
	f := newFixture(t)
	head := f.work(f.ws, "echo work > c.txt")
	base := f.commit(f.repo, "git merge -q "+head+"; echo later > later.txt")
	it := &board.Item{Place: f.ws.Place, Merging: board.Merging{Step: board.MergeLanded, Base: base, Commit: head}}
	diff, err := f.diff(ChangesOfItem(t.Context(), it, f.env))
	f.must(err)
	f.equal(diff, "")
}
