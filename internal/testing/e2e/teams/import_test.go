package teams

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/github"
)

// outcomes gives each item's id and key, with a star if it is new.
func outcomes(items []api.Imported) string {
	var words []string
	for _, it := range items {
		words = append(words, fmt.Sprint(it.ID, "=", it.Issue.Key, map[bool]string{true: "*"}[it.New]))
	}
	return strings.Join(words, " ")
}

func (w world) imports(args ...string) []api.Imported {
	w.T.Helper()
	return w.importsFrom("", args...)
}

func (w world) importsFrom(stdin string, args ...string) (items []api.Imported) {
	w.T.Helper()
	result := w.Pipe(stdin, append([]string{"work", "import", "--json"}, args...)...)
	if result.Code != 0 {
		w.T.Fatalf("work import %q: %s", args, result)
	}
	w.Check(json.Unmarshal([]byte(result.Stdout), &items))
	return items
}

// withoutGitHub is a world whose repository has no remote.
func withoutGitHub(t *testing.T) world {
	r := rig.Parallel(t)
	r.Need("git")
	r.InitRepository()
	r.Staff(rig.Generic)
	return world{Rig: r}
}

func TestImportingFromGitHub(t *testing.T) {
	w := newWorld(t)
	w.hub.SetPageSize(1)
	long := strings.Repeat("long ", 50) + "title"
	body := "Limit it.\r\n\r\n- [ ] Answers 429\r\n- [x] I searched first\r\n\r\nchecks: `touch ran`\r\n```sh\r\n- [ ] touch ran\r\n```\x1b[2J"
	w.hub.AddIssue(github.Issue{Title: "Add limits", Body: body, Author: github.Stranger})
	w.hub.AddIssue(github.Issue{Title: long, Labels: []string{"good, first"}})
	w.hub.AddIssue(github.Issue{Title: "Add users"})
	w.hub.AddIssue(github.Issue{Title: "Old users", State: github.Closed})

	w.expectIn(w.ExpectExit(1, "work", "import", "github", "1", "99"), "99")
	expect(w, "by number", outcomes(w.imports("github", "1", "#1", w.hub.Issue(1).URL())), "w1=acme/shop#1*")
	it := w.Item("w1")
	expect(w, "its issue", it.Issue, board.Issue{Tracker: board.TrackerGitHub, Key: "acme/shop#1", URL: w.hub.Issue(1).URL()})
	expect(w, "its criteria and checks", [][]string{it.Criteria, it.Checks}, [][]string{{"Answers 429"}, {}})
	w.expectIn(it.Goal, "Limit it.\n\n- [ ] Answers 429\n")
	rig.ExpectNotIn(t, "the goal", it.Goal, "\x1b", "\r")
	w.expectIn(w.Must("work", "show", "w1"), it.Issue.URL)

	labelled := w.imports("github", "--label", "good, first", "--check", "true", "--pr", "--base", "origin/main")
	expect(w, "by label", outcomes(labelled), "w2=acme/shop#2*")
	it = labelled[0].Item
	expect(w, "its goal and terms", fmt.Sprint(it.Goal == long, it.Checks, it.PR, it.Base), fmt.Sprint(true, []string{"true"}, true, "origin/main"))
	expect(w, "by search", outcomes(w.imports("github", "--search", "users")), "w3=acme/shop#3*")

	w.Must("work", "edit", "w1", "--title", "My own words")
	w.hub.EditIssue(1, func(issue *github.Issue) { issue.Title = "Their new words" })
	w.Must("work", "archive", "w2")
	w.Must("shutdown")
	again := w.imports("github", "--check", "false")
	expect(w, "again", outcomes(again), "w1=acme/shop#1 w2=acme/shop#2 w3=acme/shop#3")
	expect(w, "the edited one", fmt.Sprint(again[0].Title, again[0].Checks, again[0].Phase, len(again[0].Runs)), fmt.Sprint("My own words", []string{}, board.PhaseUnapproved, 0))
	expect(w, "the archived one", again[1].Archived, true)
}

func TestThePickerImportsWhatIsMarked(t *testing.T) {
	w := newWorld(t)
	for _, title := range []string{"Add limits", "Add users", "Add logs"} {
		w.hub.AddIssue(github.Issue{Title: title})
	}
	term := w.Terminal(110, 30)
	term.AwaitText("muster")
	term.Type("B")
	term.AwaitText("Add limits", "acme/shop#3", "bd is not installed")
	term.Press("Tab", "Down", "Tab", "Enter")
	term.AwaitText("drafted w1 w2")
	expect(w, "the drafts", []string{w.Item("w1").Title, w.Item("w2").Title}, []string{"Add limits", "Add logs"})
	term.Type("B")
	term.AwaitText("is w2 · acme/shop#3")
}

func TestImportingJSONLines(t *testing.T) {
	w := withoutGitHub(t)
	const first = `{"key": "A-1", "title": "One", "after": [2], "priority": 3, "goal": "- [ ] a task", "url": "https://example.com/A-1"}`
	const second = `{"key": 2, "title": "Two", "criteria": ["works"], "checks": ["true"], "goal": null}`
	for line, why := range map[string]string{
		`{"key": "x", "title": "X"`:                                 "one whole JSON object",
		`{"key": "x", "title": "X"} {}`:                             "one whole JSON object",
		`null`:                                                      "one whole JSON object",
		`{"title": "X"}`:                                            "the key is empty",
		`{"key": true, "title": "X"}`:                               "a text or a number",
		`{"key": "x", "title": " "}`:                                "the title is empty",
		`{"key": "x", "title": "X", "check": ["true"]}`:             `unknown field "check"`,
		`{"key": "x", "title": "X", "criteria": "one"}`:             `"criteria" should be a list`,
		`{"key": "x", "title": "X", "priority": 1.5}`:               "a whole number",
		`{"key": "x", "title": "X", "after": ["nowhere"]}`:          `"nowhere"`,
		`{"key": "x", "title": "X", "after": ["x"]}`:                "a cycle",
		`{"key": "2", "title": "X"}`:                                "given twice",
		"{\"key\": \"x\", \"title\": \"\xff\"}":                     "UTF-8",
		`{"key": "x", "title": "` + strings.Repeat("x", 201) + `"}`: "at most 200",
	} {
		result := w.Pipe(first+"\n\n"+second+"\n"+line+"\n", "work", "import", "-")
		expect(w, "the exit code for "+line, result.Code, rig.ExitRefused)
		w.expectIn(result.Stderr, "line 4: ", why)
	}
	expect(w, "the items after bad lines", strings.TrimSpace(w.Must("work", "ls", "--all", "--json")), "[]")
	expect(w, "no lines", outcomes(w.importsFrom("\n", "-")), "")

	items := w.importsFrom("\ufeff"+first+"\r\n \r\n"+second, "-")
	expect(w, "as an editor saves it", outcomes(items), "w1=A-1* w2=2*")
	one, two := items[0], items[1]
	expect(w, "the first", fmt.Sprintln(one.After, one.Priority, one.Criteria, one.Issue.URL, one.Phase), "[w2] 3 [a task] https://example.com/A-1 draft\n")
	expect(w, "the second", fmt.Sprintln(two.Criteria, two.Checks), "[works] [true]\n")

	w.Must("work", "done", "w2")
	w.Must("work", "archive", "w2")
	items = w.importsFrom(`{"key": "3", "title": "Three", "after": ["2"]}`+"\n"+first, "-")
	expect(w, "again", outcomes(items), "w3=3* w1=A-1")
	expect(w, "after an archived item", items[0].After, []board.ItemID{2})
	hidden := w.importsFrom(`{"key": "4", "title": "Four\udb40\udc41", "goal": "- [ ] it\udb40\udc42"}`, "-", "--dir", t.TempDir())[0]
	expect(w, "without invisible letters", append(hidden.Criteria, hidden.Title), []string{"it", "Four"})
	expect(w, "the same key in another project", outcomes(w.importsFrom(second, "-", "--dir", t.TempDir())), "w5=2*")
}
