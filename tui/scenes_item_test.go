package tui

import (
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
)

// The items of [workDay], and the view of the Run that is going on.
const (
	mergeable board.ItemID = iota + 1
	underWay
	escalated
	drafted
	cancelled

	limiter board.ViewID = 20
)

func repository(dir string) board.Place {
	return board.Place{Dir: dir, Repo: dir, Git: dir + "/.git", Base: "main"}
}

func item(id board.ItemID, title string, phase board.Phase, actions ...*board.Action) *board.Item {
	it := &board.Item{
		ID: id, Created: time.Unix(100+int64(id), 0), Since: time.Now().Add(-9 * time.Minute), Phase: phase, Actions: actions,
		Contract: board.Contract{Title: title, Checks: []string{"go test ./..."}},
		Terms:    board.Terms{Risk: board.RiskMedium, Workflow: board.Reviewed}, Place: repository("/src/api"), Epoch: len(actions),
	}
	it.Place.Branch, it.Place.Worktree = "muster/"+id.String(), "/trees/"+id.String()
	return it
}

func action(id board.ActionID, kind board.ActionKind, status board.ActionStatus, result string, after ...board.ActionID) *board.Action {
	return &board.Action{ID: id, Kind: kind, Status: status, Result: result, DependsOn: after, Generation: 1, Epoch: 1}
}

func attempt(id board.RunID, role board.Role, of board.ActionID, status board.RunStatus, note string) *board.Run {
	return &board.Run{ID: id, Role: role, Action: of, Status: status, Note: note, Program: program("codex"), Started: time.Now().Add(-6 * time.Minute)}
}

// building is a planned item with one Run at work, and that Run's view.
func building(id board.ItemID, session board.ViewID) (*board.Item, *board.View) {
	it := item(id, "Rate limits 速度制限"+controls, board.PhaseImplementing,
		action("plan", board.ActionPlan, board.ActionSucceeded, "Two parts."),
		action("limiter", board.ActionImplement, board.ActionRunning, "", "plan"),
		action("docs", board.ActionImplement, board.ActionSucceeded, "Described the"+controls+" limits.", "plan"),
		action("integrate", board.ActionIntegrate, board.ActionPending, "", "limiter", "docs"),
		action("verify", board.ActionVerify, board.ActionPending, "", "integrate"),
		action("review", board.ActionReview, board.ActionPending, "", "verify"),
	)
	it.Workflow, it.Goal = board.Planned, "Limit each **token** to 20 requests a second."
	it.Runs = []*board.Run{
		attempt(3, board.RoleImplement, "limiter", board.RunReplaced, "the lead gave it new guidance"),
		attempt(4, board.RoleImplement, "limiter", board.RunRunning, ""),
		attempt(5, board.RoleLead, "", board.RunPreparing, ""),
	}
	it.Runs[1].View, it.Runs[2].Turn.Remark = session, 3
	it.Conversation = []board.Remark{
		{Author: board.SpeakerUser, Text: "Leave the CLI alone, only do the library."},
		{Author: board.SpeakerLead, Text: "Done:\n\n- `limiter` starts **again**" + controls + "\n- 文書は変わりません", Effect: "stopped and guided limiter"},
		{Author: board.SpeakerUser, Text: "How long will it take?", Unanswered: true},
	}
	return it, view(session, "w2-limiter", "/trees/w2", time.Minute, works("editing limit.go"), func(v *board.View) { v.Item, v.Run = id, 4 })
}

func workDay() scene {
	ready := item(mergeable, "CSV export", board.PhaseAccepted,
		action("implement", board.ActionImplement, board.ActionSucceeded, "Added the exporter."),
		action("revise", board.ActionImplement, board.ActionSucceeded, "Quoted commas.", "implement"),
		action("verify", board.ActionVerify, board.ActionSucceeded, "`go test ./...` passed", "revise"),
		action("review", board.ActionReview, board.ActionSucceeded, "Fine now.", "verify"),
	)
	ready.Goal, ready.Criteria = "Export the orders as CSV.", []string{"Commas are quoted", "日本語 survives" + controls}
	ready.Actions[2].Checks = []board.Check{{Command: "go test ./...", Took: 1200 * time.Millisecond, Output: "ok  \tshop\t0.4s" + controls + "\n"}}
	ready.Runs = []*board.Run{attempt(1, board.RoleReview, "review", board.RunSucceeded, ""), attempt(2, board.RoleReview, "review", board.RunSucceeded, "")}
	ready.Findings = []board.Finding{
		{Criterion: "Commas are quoted", Severity: board.Blocking, Note: "They are not.", Run: 1},
		{Severity: board.Advisory, Note: "The header could be" + controls + " optional.", Run: 2},
	}
	stuck := item(escalated, "Move to the v2 API", board.PhaseEscalated, action("implement", board.ActionImplement, board.ActionBlocked, "Which region?"+controls))
	stuck.Question, stuck.Place.Dir, stuck.Place.Repo = "implement asks: Which region?", "/src/web", "/src/web"
	draft := item(drafted, "Dark mode", board.PhaseUnapproved)
	draft.RepoConfig.Setup = []string{"npm ci", "true" + controls + "\nrm -r data"}
	work, session := building(underWay, limiter)
	return scene{
		Changes: board.Changes{
			Views: []*board.View{view(asking, "fix-login", "/src/api", 2*time.Minute, asks), view(working, "docs-pass", "/src/web", 0, works("editing README.md")), session},
			Items: []*board.Item{ready, work, stuck, draft, item(cancelled, "Rewrite it all", board.PhaseCancelled)},
		},
		screens: map[board.ViewID]protocol.Screen{asking: dialogScreen(), limiter: shellScreen()},
	}
}

const someDiff = `diff --git a/limit.go b/limit.go
--- a/limit.go
+++ b/limit.go
@@ -7,4 +7,5 @@ func limit() int {
 	// 一秒あたり
-	return burst(token, 10)
+	return burst(token, 20)
+	// ` + controls + `
 }
diff --git a/logo.png b/logo.png
new file mode 100644
Binary files /dev/null and b/logo.png differ
diff --git a/a.txt "b/\346\227\245\033[2J.txt"
rename from a.txt
rename to "\346\227\245\033[2J.txt"
`

func someActivity() api.Activity {
	return api.Activity{
		Recorded: true, Files: []string{"/src/api/watch.go"}, References: []string{"#212"}, Diagnostics: []string{"its hooks" + controls + " are silent"},
		Events: []board.Event{{Kind: "new", Detail: "claude"}, {Kind: "done", Refused: board.Busy}},
		Usage:  board.Usage{Input: 1200, Cached: 48_000, Output: 1_500_000}, Entries: []board.Entry{
			{Kind: board.EntryPrompt, Text: "Fix the flaky test of #212"},
			{Kind: board.EntryCommand, Text: "go test" + controls + " ./...", Ending: board.EndedBadly, Detail: "exit 1"},
			{Kind: board.EntryEdit, Text: "/src/api/watch.go", Ending: board.EndedWell},
			{Kind: board.EntryReply, Text: "Fixed the **race** in `watch.go` (競合状態)."},
		},
	}
}

func pastConversations() []api.Conversation {
	return []api.Conversation{
		{Agent: "claude", Conversation: board.Conversation{ID: "c1"}, Dir: "/src/api", Title: "Why is the build slow?", At: time.Now().Add(-time.Hour)},
		{Agent: "codex", Conversation: board.Conversation{ID: "c2"}, Dir: "/src/web", Title: "日本語" + controls + "の翻訳", At: time.Now().Add(-48 * time.Hour)},
	}
}
