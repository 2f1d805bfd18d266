package board_test

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"muster/board"
)

// step plays each part of a line, and after each whatever is routine.
func (w *world) step(l line) {
	if l.verb == "repeat" {
		w.do(l)
		return
	}
	for part := range strings.SplitSeq(l.source, " ; ") {
		w.do(w.resolve(parseLine(l.place, part)))
		w.routines()
	}
}

var runName = regexp.MustCompile(`@(w\d+/)?[a-z0-9-]+`)

// resolve replaces each @name with the view of that Action's latest Run.
func (w *world) resolve(l line) line {
	return parseLine(l.place, runName.ReplaceAllStringFunc(l.source, func(name string) string {
		item := board.ItemID(1)
		if id, rest, has := strings.Cut(name[1:], "/"); has {
			item, name = board.ItemID(l.number(id[1:])), "@"+rest
		}
		for _, r := range slices.Backward(cmp.Or(w.state.Item(item), &board.Item{}).Runs) {
			if r.View != 0 && (name == "@last" || name == "@"+r.Label()) {
				return r.View.String()
			}
		}
		return "v9999"
	}))
}

// routines does what hosts and git do for a Run when nothing goes wrong.
func (w *world) routines() {
	const maxRoutines = 1000
	last := w.last
	defer func() { last.Notices = w.last.Notices; w.last = last }()
	for range maxRoutines {
		next := w.nextRoutine()
		if next == nil {
			return
		}
		w.doAll(line{}, next...)
	}
	panic(errors.New("Runs start and end for ever"))
}

func (w *world) nextRoutine() []string {
	for _, v := range w.state.Views() {
		host, queue := "host "+v.ID.String(), w.state.Queue(v.ID)
		offered := slices.IndexFunc(queue, func(m *board.Message) bool { return m.InFlight() && m.Stage == board.Queued })
		switch life := v.Session.Life; {
		case v.Item == 0:
		case life == board.Launching && !w.slow["start"]:
			return []string{host + " started", host + " conversation talk-" + v.ID.String(), host + " idle"}
		case life == board.Live && offered >= 0 && !w.slow["delivery"]:
			return []string{host + " delivers " + queue[offered].ID.String()}
		case (life == board.Stopping || life == board.Sweeping) && !w.slow["stop"]:
			return []string{host + " dies"}
		}
	}
	for _, job := range w.jobs() {
		if key := job.Key; key.Item != 0 && (key.Kind == "prepare" || key.Kind == "collect") && !w.slow[string(key.Kind)] {
			return []string{fmt.Sprintf("job %s %s epoch=%d", key.Kind, key.Item, key.Epoch)}
		}
	}
	return nil
}

func (w *world) givenWork(l line) {
	w.doAll(l, "add "+l.rest(2))
	id := w.last.Result.Item.String()
	w.step(parseLine(l.place, "approve "+id+" "+l.rest(2)))
	if l.has("accepted") {
		w.step(parseLine(l.place, fmt.Sprintf("reports @%[1]s/last success ; job verify %[1]s ; reports @%[1]s/last pass", id)))
	}
}

// reply ends a turn with a line's text, or with the report that it stands for.
func (w *world) reply(l line) {
	text := l.text
	if l.verb != "replies" {
		text = "Here it is.\n\n```json\n" + reportOf(l) + "\n```\n"
	}
	if v := w.state.View(l.view); v != nil {
		w.idle[v.Run] = l.has("unchanged")
	}
	host := "host " + l.view.String()
	w.doAll(l, fmt.Sprintf("%s reply %q", host, text))
	w.doAll(l, host+" finishes exited="+l.options["exited"])
}

func (w *world) jobs() (jobs []board.Job) {
	for _, it := range w.state.Items() {
		jobs = append(jobs, w.state.Jobs(it)...)
	}
	for _, v := range w.state.Views() {
		jobs = append(jobs, w.state.ViewJobs(v)...)
	}
	return jobs
}

func describeJob(job board.Job) string { return words(job.Key.Kind, job.Key.Item, job.Key.View) }

// finishJob reports on the first job of a kind, even if none is wanted.
func (w *world) finishJob(l line) {
	job := board.Job{Key: board.JobKey{Item: l.item, Kind: board.Kind(l.word(0)), Epoch: l.option("epoch")}}
	for _, wanted := range slices.Backward(w.jobs()) {
		key := wanted.Key
		if key.Kind == job.Key.Kind && (key.Item == l.item || key.View == l.view) && cmp.Or(l.option("epoch"), key.Epoch) == key.Epoch {
			job = wanted
		}
	}
	result := w.yield(l, job)
	switch {
	case l.has("fault"):
		result = board.JobResult{Fault: l.text}
	case l.has("conflicts"):
		result.Conflicts, result.Other = []string{"limit.go"}, "theirs"
	case l.has("refused"):
		result = board.JobResult{HookRefusal: l.text, Tree: result.Tree}
	case l.has("empty"):
		result.Empty, result.Elsewhere = true, strings.Fields(l.options["elsewhere"])
	case l.options["flaw"] != "":
		result.Checks, result.Flaws = nil, []board.Flaw{{Kind: board.FlawKind(l.options["flaw"]), Path: "lib"}}
	}
	if kind := l.options["warns"]; kind != "" {
		result.Warnings = []board.Warning{{Kind: board.WarningKind(kind), Text: "look at check.sh"}}
	}
	if exit, tried := l.options["base_exit"]; tried {
		result.OnBase = &board.Check{Exit: l.number(exit), Output: cmp.Or(l.options["base_says"], l.text)}
	}
	result.LeftOut = strings.Fields(l.options["left_out"])
	if span := l.options["set_back"]; span != "" {
		result.SetBack, result.Other, _ = strings.Cut(span, "..")
	}
	w.apply(l, board.SourceSystem, board.JobFinished{Key: job.Key, Result: result})
}

func (w *world) yield(l line, job board.Job) board.JobResult {
	it := cmp.Or(w.state.Item(job.Key.Item), &board.Item{})
	commit := cmp.Or(it.Head, "base")
	result := board.JobResult{Commit: commit, Tree: commit}
	switch task := job.Task.(type) {
	case board.Prepare:
		if task.Diff && it.Head != "" {
			result.Diff = "+++ limit.go\n+const perMinute = 60"
		}
	case board.Collect:
		r := it.Runs[slices.IndexFunc(it.Runs, func(r *board.Run) bool { return r.Epoch == job.Key.Epoch })]
		if r.Role == board.RoleImplement && !w.idle[r.ID] {
			w.commits++
			result.Commit = fmt.Sprint("c", w.commits)
		}
	case board.Verify:
		result.Checks = checksOf(l, task.Checks)
	case board.StageMerge:
		result.Other, result.Checks = "base", checksOf(l, task.Checks)
	case board.Land:
		if l.has("moved") {
			return board.JobResult{Other: "moved"}
		}
	case board.Tidy:
		return board.JobResult{Kept: l.text}
	}
	return w.yieldForPull(l, job.Task, result)
}

func checksOf(l line, commands []string) (checks []board.Check) {
	for _, command := range commands {
		exit := map[string]int{"fails": 1, "missing": 127}[l.word(1)]
		checks = append(checks, board.Check{Command: command, Exit: exit, TimedOut: l.has("hangs"), Took: time.Minute, Output: l.text, Changed: strings.Fields(l.options["changes"])})
	}
	return checks
}

// itemFacts are what a check can ask about a WorkItem.
var itemFacts = map[string]func(w *world, it *board.Item) string{
	"phase":    func(_ *world, it *board.Item) string { return words(it.Phase, it.Merging.Step) },
	"workflow": func(_ *world, it *board.Item) string { return string(it.Workflow) },
	"watched":  func(_ *world, it *board.Item) string { _, asked := it.Watch(); return fmt.Sprint(asked) },
	"reason":   func(w *world, it *board.Item) string { return w.state.ItemRow(it).Reason },
	"request":  func(_ *world, it *board.Item) string { return it.ShownPull().Summary() },
	"expects": func(w *world, it *board.Item) string {
		switch task := w.state.Jobs(it)[0].Task.(type) {
		case board.CatchUp:
			return task.Known
		case board.CommitForPull:
			return task.Squash.Known
		default:
			return task.(board.PushAndOpen).Known
		}
	},
	"answers": func(w *world, it *board.Item) string {
		return list(w.state.Jobs(it)[0].Task.(board.Reply).Replies, func(r board.PullReply) string { return words(r.To.ID+":", r.Text) })
	},
	"merges_at": func(w *world, it *board.Item) string {
		task := w.state.Jobs(it)[0].Task.(board.MergePull)
		return words(task.Commit, task.Method)
	},
	"follows":    func(_ *world, it *board.Item) string { return words(it.After) },
	"question":   func(_ *world, it *board.Item) string { return it.Question },
	"goal":       func(_ *world, it *board.Item) string { return it.Goal },
	"branch":     func(_ *world, it *board.Item) string { return it.Place.Branch },
	"kept":       func(_ *world, it *board.Item) string { return it.Cleanup.Kept },
	"message_of": func(_ *world, it *board.Item) string { return it.LandingMessage() },
	"warnings": func(_ *world, it *board.Item) string {
		return list(it.Warnings(), func(w board.Warning) string { return string(w.Kind) })
	},
	"assessments": func(_ *world, it *board.Item) string {
		return list(it.Assessments(), func(a board.Assessment) string { return string(a.Result) })
	},
	"disputes": func(_ *world, it *board.Item) string {
		return list(it.Arguments(), func(a board.Argument) string { return string(a.Outcome) })
	},
	"rechecks": func(w *world, it *board.Item) string {
		return words(w.state.Jobs(it)[0].Task.(board.StageMerge).Checks)
	},
	"shows": func(w *world, it *board.Item) string {
		row := w.state.ItemRow(it)
		return words(row.Standing+":", row.Summary)
	},
	"actions": func(_ *world, it *board.Item) string {
		return list(it.Actions, func(a *board.Action) string { return words(a.ID, a.Status) })
	},
	"live": func(_ *world, it *board.Item) string {
		live := slices.DeleteFunc(slices.Clone(it.Runs), func(r *board.Run) bool { return !r.Live() })
		return list(live, func(r *board.Run) string { return words(r.Label(), r.Program.Identity()) })
	},
	"runs": func(_ *world, it *board.Item) string {
		return list(it.Runs, func(r *board.Run) string { return words(r.Label(), r.Status) })
	},
	"failovers": func(_ *world, it *board.Item) string {
		return list(it.Failovers, func(f board.Failover) string { return words(f.From, f.Reason, f.To) })
	},
	"limit_waits": func(_ *world, it *board.Item) string {
		return list(it.LimitWaits, func(w board.LimitWait) string { return words(w.Agent, w.Until.Sub(w.At).Round(time.Second)) })
	},
	"findings": func(_ *world, it *board.Item) string {
		return list(it.Findings, func(f board.Finding) string { return string(f.Severity) })
	},
	"said": func(_ *world, it *board.Item) string {
		return list(it.Conversation, func(r board.Remark) string { return words(r.Author+":", r.Text, r.Effect) })
	},
	"audit": func(_ *world, it *board.Item) string {
		return list(it.PlanChanges, func(p board.PlanChange) string { return strings.Join(p.Changes, ", ") })
	},
	"followups": func(w *world, it *board.Item) string {
		var all []*board.Message
		for _, v := range w.state.ViewsOf(it) {
			all = slices.Concat(all, w.state.Finished(v.ID), w.state.Queue(v.ID))
		}
		return list(slices.DeleteFunc(all, func(m *board.Message) bool { return m.Purpose != "" }), stageOf)
	},
}
