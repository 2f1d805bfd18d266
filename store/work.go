package store

import (
	"reflect"

	"muster/board"
)

var items = table[board.Item]{"items", 1, func(it *board.Item) []column {
	spent := &it.Counters
	return append([]column{
		{"id", &it.ID}, {"revision", &it.RowVersion}, {"created", moment{&it.Created}}, {"since", moment{&it.Since}},
		{"archived", &it.Archived}, {"archived_at", moment{&it.ArchivedAt}},

		{"issue", document{&it.Issue}}, {"ports", document{&it.Ports}},
		{"title", &it.Title}, {"goal", &it.Goal}, {"criteria", document{&it.Criteria}}, {"checks", document{&it.Checks}},
		{"attachments", document{&it.Attachments}}, {"risk", &it.Risk}, {"workflow", &it.Workflow},
		{"priority", &it.Priority}, {"after", document{&it.After}}, {"auto_merge", &it.AutoMerge},

		{"environment", &it.Environment}, {"staff", document{&it.Staff}},
		{"permissions", &it.Permissions}, {"network", &it.Network}, {"sandbox", &it.Sandbox}, {"granted", document{&it.Granted}},
		{"writer", &it.Writer}, {"reviewed_by", &it.ReviewedBy},
		{"reviewer", &it.Reviewer.Agent}, {"reviewer_model", &it.Reviewer.Model},

		{"phase", &it.Phase}, {"question", &it.Question}, {"waiting", &it.Waiting}, {"head", &it.Head}, {"epoch", &it.Epoch},
		{"spent_runs", &spent.Runs}, {"revisions", &spent.Revisions}, {"recoveries", &spent.Recoveries},
		{"rejection", &spent.Rejection}, {"occasion", &it.Alert.Occasion}, {"alert", &it.Alert.Text}, {"reference", &it.Reference},
		{"escalation", &it.Escalation}, {"waits_for", &it.WaitsFor}, {"max_tokens", &it.MaxTokens}, {"tokens_excused", &it.TokensExcused},
		{"landing", &it.Landing}, {"message", &it.Message}, {"inspection", document{&it.Inspection}}, {"overruling", document{&it.Overruling}},
		{"pulling", document{&it.Pulling}}, {"pr", &it.PR}, {"pull", document{&it.Pull}},
		{"stacked_on", &it.On}, {"stack", document{&it.Stack}}, {"origin", document{&it.Origin}},
		{"drift", document{&it.Drift}}, {"updating", document{&it.Updating}},
		{"failovers", document{&it.Failovers}}, {"spent_failovers", &spent.Failovers}, {"limit_waits", document{&it.LimitWaits}},
	}, placeColumns(&it.Place, &it.RepoConfig, &it.Merging, &it.Cleanup)...)
}}

var actions = partsOf("actions", func(a *board.Action) []column {
	return []column{
		{"id", &a.ID}, {"kind", &a.Kind}, {"status", &a.Status}, {"generation", &a.Generation}, {"epoch", &a.Epoch},
		{"attempts", &a.Attempts}, {"revises", &a.Revises}, {"apart", &a.OwnWorktree}, {"merges", &a.Merges},
		{"commit", &a.Commit}, {"depends_on", document{&a.DependsOn}}, {"objective", &a.Objective},
		{"guidance", document{&a.Guidance}}, {"result", &a.Result}, {"asks", &a.Question.Cause}, {"question", &a.Question.Text}, {"checks", document{&a.Checks}},
	}
})

var runs = partsOf("runs", func(r *board.Run) []column {
	return []column{
		{"id", &r.ID}, {"role", &r.Role}, {"action", &r.Action}, {"generation", &r.Generation}, {"epoch", &r.Epoch},
		{"denied", document{&r.Denied}}, {"port", &r.Port},
		{"program", document{&r.Program}}, {"apart", &r.OwnWorktree}, {"status", &r.Status}, {"ending", &r.Ending},
		{"hopeless", &r.NoRetry}, {"started", moment{&r.Started}}, {"ended", moment{&r.Ended}}, {"view", &r.View},
		{"commit", &r.Commit}, {"tree", &r.Tree}, {"brief_sha", &r.BriefSHA}, {"brief", &r.Brief},
		{"reported", moment{&r.Reported}}, {"problem", &r.Problem}, {"corrections", &r.Corrections},
		{"answers", &r.Turn.Remark}, {"recovers", &r.Turn.Recovers}, {"saw", &r.Turn.Saw}, {"again", &r.Turn.Again},
		{"note", &r.Note}, {"account", &r.Account}, {"typed", document{&r.Typed}}, {"report", document{&r.Report}},
	}
})

var findings = partsOf("findings", func(f *board.Finding) []column {
	return []column{{"run", &f.Run}, {"severity", &f.Severity}, {"criterion", &f.Criterion}, {"note", &f.Note}}
})

var remarks = partsOf("remarks", func(r *board.Remark) []column {
	return []column{
		{"author", &r.Author}, {"at", moment{&r.At}}, {"unanswered", &r.Unanswered}, {"effect", &r.Effect},
		{"text", &r.Text}, {"key", &r.Key},
	}
})

var plans = partsOf("plans", func(p *board.PlanChange) []column {
	return []column{{"at", moment{&p.At}}, {"run", &p.Run}, {"reason", &p.Reason}, {"changes", document{&p.Changes}}}
})

var briefs = table[board.Brief]{"briefs", 0, func(b *board.Brief) []column {
	return []column{{"run", &b.Run}, {"text", &b.Text}}
}}

var controls = table[board.WorkControls]{"desk", 1, func(d *board.WorkControls) []column {
	return []column{{"id", new(1)}, {"paused", &d.Paused}, {"accepted", document{&d.Accepted}}, {"logged_out", document{&d.LoggedOut}}}
}}

// part is one element of one of an item's lists.
type part[T any] struct {
	item     board.ItemID
	position int
	value    T
}

func partsOf[T any](name string, columns func(*T) []column) table[part[T]] {
	return table[part[T]]{name, 2, func(p *part[T]) []column {
		return append([]column{{"item", &p.item}, {"position", &p.position}}, columns(&p.value)...)
	}}
}

// putParts writes the elements that differ from those stored. No list shrinks.
func putParts[T any](w *write, t table[part[T]], item board.ItemID, stored, list []T) {
	for i, value := range list {
		if i >= len(stored) || !reflect.DeepEqual(value, stored[i]) {
			put(w, t, &part[T]{item, i, value})
		}
	}
}

func (w *write) putWork(changes board.Changes) {
	for _, it := range latest(changes.Items, func(it *board.Item) board.ItemID { return it.ID }) {
		stored := w.store.items[it.ID]
		if stored == nil {
			stored = &board.Item{}
		}
		put(w, items, it)
		putParts(w, actions, it.ID, values(stored.Actions), values(it.Actions))
		putParts(w, runs, it.ID, values(stored.Runs), values(it.Runs))
		putParts(w, findings, it.ID, stored.Findings, it.Findings)
		putParts(w, remarks, it.ID, stored.Conversation, it.Conversation)
		putParts(w, plans, it.ID, stored.PlanChanges, it.PlanChanges)
	}
	for _, brief := range changes.Briefs {
		put(w, briefs, &brief)
	}
	if changes.Controls != nil {
		put(w, controls, changes.Controls)
	}
}

// noteStored remembers live items as they are stored. An archived one is written whole.
func (s *Store) noteStored(items []*board.Item) {
	for _, it := range items {
		if s.items[it.ID] = it; it.Archived {
			delete(s.items, it.ID)
		}
	}
}

// Brief returns all that a Run was told.
func (s *Store) Brief(run board.RunID) (string, error) {
	found, err := briefs.read(s.reader, "WHERE run = ?", run)
	if err != nil {
		return "", s.failure("read", err)
	}
	if len(found) == 0 {
		return "", board.Refuse(board.NotFound, "there is no Run %s that has been given a brief", run)
	}
	return found[0].Text, nil
}
