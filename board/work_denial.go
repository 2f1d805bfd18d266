package board

import (
	"fmt"
	"slices"
	"strings"
)

// Reach is something beyond a contained writer's worktree and caches. It is
// denied until the person grants it.
type Reach struct {
	Kind ReachKind `json:"kind"`
	// What is a host if one is known, a path, or a tool's name. A folder that is still to be made ends in a slash.
	What string `json:"what,omitempty"`
	// Never is set on what cannot be granted without opening too much.
	Never bool `json:"never,omitempty"`
}

// ReachKind says what a [Reach] is for.
type ReachKind string

const (
	ReachNetwork ReachKind = "network"
	ReachWrite   ReachKind = "write"
	ReachTool    ReachKind = "tool"
)

// NameReaches says what they are, as the object of a sentence.
func NameReaches(reaches []Reach) string {
	var names []string
	if hosts := whatOf(reaches, ReachNetwork); hosts != nil {
		names = append(names, strings.TrimSuffix("the network ("+commaList(slices.DeleteFunc(hosts, blank))+")", " ()"))
	}
	if paths := whatOf(reaches, ReachWrite); paths != nil {
		names = append(names, "writing to "+commaList(paths))
	}
	if tools := whatOf(reaches, ReachTool); tools != nil {
		names = append(names, "the use of "+commaList(tools))
	}
	return strings.Join(names, " and ")
}

func whatOf(reaches []Reach, kind ReachKind) (whats []string) {
	for _, reach := range reaches {
		if reach.Kind == kind {
			whats = append(whats, reach.What)
		}
	}
	return whats
}

// AlsoWritable lists the paths that a writer has been granted.
func (b briefing) AlsoWritable() string { return commaList(whatOf(b.Run.Program.Granted, ReachWrite)) }

// noteDenial records on a Run what its host has seen it denied.
func (tx *tx) noteDenial(v *View, reach Reach) {
	reach.What = Redact(Plain(reach.What))
	if r := tx.state.RunOf(v); r != nil && r.Live() && len(r.Denied) < MaxDenials && !slices.Contains(r.Denied, reach) {
		it := tx.openItem(v.Item)
		it.Run(r.ID).Denied = with(r.Denied, reach)
		tx.note(it, "denied", "%s: %s", r.ID, NameReaches([]Reach{reach}))
	}
}

// Denied lists all that the item's writers were denied, each thing once.
func (it *Item) Denied() []Reach { return deniedOf(it.Runs) }

func deniedOf(runs []*Run) (all []Reach) {
	for _, r := range runs {
		for _, reach := range r.Denied {
			if !slices.Contains(all, reach) {
				all = append(all, reach)
			}
		}
	}
	return all
}

// Allowable lists what the work may have stopped for, and is still denied.
func (it *Item) Allowable() []Reach {
	var suspects []*Run
	for _, a := range it.Actions {
		if r := it.LastRun(a.ID); r != nil && a.Stuck() && !it.Phase.Over() {
			suspects = append(suspects, r)
		}
	}
	if suspects == nil && it.Phase == PhaseEscalated && !it.accepted() && it.Escalation != CauseOnCancelled {
		for _, r := range it.Runs {
			if r.Role == RoleImplement {
				suspects = []*Run{r}
			}
		}
	}
	return slices.DeleteFunc(deniedOf(suspects), func(reach Reach) bool { return !it.canAllow(reach) })
}

func (it *Item) canAllow(reach Reach) bool {
	return !reach.Never && (reach.Kind != ReachNetwork || !it.Network) && !slices.Contains(it.Granted, reach)
}

// stoppedByDenial reports whether a Run has said that it failed, with something denied that only the person can allow.
func (it *Item) stoppedByDenial(r *Run) bool {
	return r.Report != nil && r.Report.Outcome == OutcomeFailure && slices.ContainsFunc(r.Denied, it.canAllow)
}

// withDenials adds to a question what the person could allow, if anything.
func (it *Item) withDenials(question string) string {
	if denied := it.Allowable(); len(denied) > 0 {
		return fmt.Sprintf("%s\nIt was denied %s. `muster work allow %s` allows that and retries.", question, NameReaches(denied), it.ID)
	}
	return question
}

// Allow grants an item what is [Item.Allowable], and retries the work that stopped for it. Any other question stands.
type Allow struct {
	Item ItemID `json:"item"`
}

func (Allow) Kind() Kind { return "work_allow" }

func (c Allow) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil {
		return err
	}
	denied := it.Allowable()
	if len(denied) == 0 {
		return Refuse(Invalid, "%s has not stopped for anything that it was denied", it.ID)
	}
	tx.log(Event{})
	allowed := "allowed " + NameReaches(denied)
	for _, a := range it.Actions {
		r := it.LastRun(a.ID)
		wasDenied := r != nil && slices.ContainsFunc(r.Denied, it.canAllow)
		if !a.Stuck() || a.asks() && r != nil && !wasDenied {
			continue
		}
		a.Status, a.Attempts = ActionPending, 0
		if wasDenied {
			a.Guidance = with(a.Guidance, "The person has now "+allowed+".")
		}
	}
	for _, reach := range denied {
		if reach.Kind == ReachNetwork {
			it.Network = true
		} else {
			it.Granted = with(it.Granted, reach)
		}
	}
	tx.remark(it, Remark{Author: SpeakerMuster, Text: "You " + allowed + "."})
	tx.state.allowMoreTokens(it)
	tx.goOn(it)
	return nil
}

// closeNetwork replaces the writers that were started with it. A sandbox is set only at its agent's start.
func (tx *tx) closeNetwork(it *Item) {
	for _, a := range it.work() {
		if r := it.LastRun(a.ID); a.Status == ActionRunning && r != nil && whatOf(r.Program.Granted, ReachNetwork) != nil {
			tx.regenerate(it, a, "the person closed the network")
		}
	}
}
