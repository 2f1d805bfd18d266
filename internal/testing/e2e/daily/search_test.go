package daily

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func (w world) hits(words ...string) (found []string) {
	w.T.Helper()
	for _, hit := range rig.JSON[[]api.Hit](w.Rig, append([]string{"search"}, words...)...)[0] {
		found = append(found, hit.Subject+" "+string(hit.Kind)+": "+hit.Text)
	}
	return found
}

func TestSearchFindsEveryTurnUntilItIsPruned(t *testing.T) {
	w := inRepository(t)
	item := w.readyItem("Limit the quokkas")
	expect(w, "an item", w.hits("QUOKKA"), []string{"w1 goal: Limit the quokkas"})
	expect(w, "its report", w.hits("wrote", "limiter"), []string{item + " report: Wrote the limiter."})

	w.Script(script.Turn{Match: "wombat", Reply: "ログイン認証に失敗しました"}, script.Turn{Match: "again", Reply: "Try --dry-run in C++."})
	view := w.Idle(rig.Claude)
	w.turn(view, "Why does the wombat fail?")
	w.turn(view, "again")
	w.Must("archive", view)
	w.Must("shutdown")
	expect(w, "a prompt", w.hits("Wombat"), []string{view + " prompt: Why does the wombat fail?"})
	expect(w, "an earlier reply", w.hits("認証"), []string{view + " reply: ログイン認証に失敗しました"})
	for _, typed := range []string{"--dry-run", "c++", `"dry`, "(try*"} {
		expect(w, typed, w.hits(typed), []string{view + " reply: Try --dry-run in C++."})
	}
	expect(w, "nothing", w.Must("search", `"`, "--json"), "[]")
	w.expectIn(w.Must("search", "wombat"), view, "prompt", "archived", "Why does the wombat fail?")
	w.refused(board.Invalid, "search", "wombat", "--limit", "0")

	w.Must("prune", "--older-than", "0s", "--yes")
	expect(w, "after the pruning", w.hits("wombat"), nil)
	expect(w, "what was not pruned", len(w.hits("quokkas")), 1)
	files, err := filepath.Glob(w.Home.Database() + "*")
	w.Check(err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		w.Check(err)
		expect(w, file+" has the word", strings.Contains(string(data), "wombat"), false)
	}
}
