package board_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"muster/board"
)

// workCommands are what a person or an agent can ask of WorkItems.
var workCommands = map[string]func(l line) board.Command{
	"add": func(l line) board.Command {
		contract := board.Contract{Title: "Add rate limits", Goal: cmp.Or(l.text, "Limit requests per key."), Criteria: []string{"429 past the limit"}}
		if !l.has("unchecked") {
			contract.Checks = []string{"make test"}
		}
		return board.AddItem{Contract: contract, Facts: placeOf(l), Terms: board.Terms{
			Risk: board.Risk(l.options["risk"]), Workflow: board.Workflow(l.options["workflow"]),
			Priority: l.option("priority"), After: l.items("after"), AutoMerge: l.has("merge"), PR: l.has("pr"),
		}}
	},
	"amend": func(l line) board.Command {
		return board.EditItem{
			Item: l.item, Title: given(l, "title", l.options["title"]), Goal: given(l, "goal", l.options["goal"]),
			Checks: given(l, "check", []string{l.options["check"]}), Risk: given(l, "risk", board.Risk(l.options["risk"])),
			Workflow: given(l, "workflow", board.Workflow(l.options["workflow"])), Priority: given(l, "priority", l.option("priority")),
			After: given(l, "after", l.items("after")), AutoMerge: given(l, "merge", l.options["merge"] == "true"),
			Message: given(l, "message", l.options["message"]), PR: given(l, "pr", l.options["pr"] == "true"),
		}
	},
	"approve": func(l line) board.Command { return board.Approve{Item: l.item, RunResources: resourcesOf(l)} },
	"say": func(l line) board.Command {
		return board.Say{Item: l.item, Text: l.text, Key: l.options["key"], RunResources: resourcesOf(l)}
	},
	"retry": func(l line) board.Command {
		return board.Retry{Item: l.item, Action: board.ActionID(l.word(0)), Text: l.text}
	},
	"add_note": func(l line) board.Command {
		return board.Note{Item: l.item, Action: board.ActionID(l.word(0)), Text: l.text}
	},
	"send_back": func(l line) board.Command {
		return board.SendBack{Item: l.item, Findings: []board.Finding{{Severity: board.Blocking, Note: l.text}}}
	},
	"merge":          func(l line) board.Command { return board.Merge{Item: l.item} },
	"work_pr":        func(l line) board.Command { return board.OpenPull{Item: l.item} },
	"overrule":       func(l line) board.Command { return board.Overrule{Item: l.item} },
	"cancel":         func(l line) board.Command { return board.Cancel{Item: l.item} },
	"complete":       func(l line) board.Command { return board.Complete{Item: l.item} },
	"unarchive_item": func(l line) board.Command { return board.UnarchiveItem{Item: l.item} },
	"archive_item":   func(l line) board.Command { return board.ArchiveItem{Item: l.item} },
	"pause_work":     func(line) board.Command { return board.PauseWork{} },
	"resume_work":    func(line) board.Command { return board.ResumeWork{} },
	"hand_in":        func(l line) board.Command { return board.HandIn{Text: reportOf(l)} },
	"accept": func(l line) board.Command {
		return board.AcceptRepoConfig{Fingerprint: placeOf(l).RepoConfig.Fingerprint(placeOf(l).Place)}
	},
}

// given returns a value only if the line has the option.
func given[T any](l line, option string, value T) *T {
	if _, has := l.options[option]; has {
		return &value
	}
	return nil
}

func (l line) items(option string) (ids []board.ItemID) {
	for text := range strings.FieldsFuncSeq(l.options[option], func(r rune) bool { return r == ',' }) {
		ids = append(ids, board.ItemID(l.number(text[1:])))
	}
	return ids
}

func placeOf(l line) board.DirFacts {
	dir := "/" + cmp.Or(l.options["repo"], "project")
	facts := board.DirFacts{
		Place: board.Place{Dir: dir, Repo: dir, Git: dir + "/.git", Base: "main"},
		Root:  "/work", Branches: []string{l.options["taken"]},
	}
	if l.has("remote") {
		facts.Place.Remote, facts.Place.Base = "origin", "origin/main"
	}
	if l.options["repo"] == "none" {
		facts.Place = board.Place{Dir: "/notes"}
	}
	if setup := l.options["setup"]; setup != "" {
		facts.RepoConfig.Setup = []string{setup}
	}
	return facts
}

// resourcesOf staffs every role with the line's agents, or a role with its own.
func resourcesOf(l line) board.RunResources {
	staff := board.Staff{}
	for _, role := range board.Roles {
		for name := range strings.SplitSeq(cmp.Or(l.options[string(role)], l.options["agents"], "claude,codex"), ",") {
			if agent, model, _ := strings.Cut(name, ":"); agent != "none" {
				p := board.Program{Agent: agent, Model: model, Argv: []string{agent}, Resumes: agent != "custom", ByDefault: l.options["named"] == "no"}
				if agent == "pi" {
					p.Containment = board.Uncontained
				}
				staff[role] = append(staff[role], p)
			}
		}
	}
	return board.RunResources{Environment: cmp.Or(l.options["env"], "secrets"), Staff: staff}
}

// reportOf spells out the report that a line stands for.
func reportOf(l line) string {
	if start := strings.Index(l.source, "{"); start >= 0 {
		return l.source[start:]
	}
	text, word := cmp.Or(l.text, "So be it."), l.word(0)
	r := board.Report{Summary: text}
	assessed := []board.Assessment{{Criterion: "429 past the limit", Result: board.Met, Evidence: "limit.go:3"}}
	switch {
	case l.verb == "plans":
		r.Actions = proposalsOf(l, l.words)
	case l.verb == "decides":
		r = board.Report{Reply: text, Decision: decisionOf(l, text)}
	case word == "pass":
		r.Findings, r.Assessments = []board.Finding{}, assessed
	case word == "blocking" || word == "advisory":
		r.Findings, r.Assessments = []board.Finding{{Severity: board.Severity(word), Note: text}}, assessed
	default:
		r.Outcome, r.Question = board.ReportOutcome(word), text
	}
	data, err := json.Marshal(r)
	l.must(err)
	return string(data)
}

func decisionOf(l line, text string) board.Decision {
	d := board.Decision{Kind: board.DecisionKind(l.word(0))}
	switch d.Kind {
	case board.DecideAnswer, board.DecideProceed:
	case board.DecideAsk:
		d.Question = text
	case board.DecideGuide:
		for _, id := range l.words[1:] {
			d.Guidance = append(d.Guidance, board.Guidance{Action: board.ActionID(id), Instruction: text})
		}
	case board.DecideReplan:
		d.Actions, d.Contract.Goal = proposalsOf(l, l.words[1:]), l.options["goal"]
	}
	return d
}

// proposalsOf reads "api", "cli:api,db" (with dependencies) and "look?" (research).
func proposalsOf(l line, words []string) (proposals []board.Proposal) {
	for i := range l.option("many") {
		words = append(words, fmt.Sprint(cmp.Or(l.options["prefix"], "a"), i))
	}
	for _, word := range words {
		id, after, _ := strings.Cut(word, ":")
		id, researches := strings.CutSuffix(id, "?")
		p := board.Proposal{ID: board.ActionID(id), Kind: board.ActionImplement, Objective: "Do the " + id + " part."}
		if researches {
			p.Kind = board.ActionResearch
		}
		for id := range strings.FieldsFuncSeq(after, func(r rune) bool { return r == ',' }) {
			p.DependsOn = append(p.DependsOn, board.ActionID(id))
		}
		proposals = append(proposals, p)
	}
	return proposals
}
