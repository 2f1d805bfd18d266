package sim

import (
	"cmp"

	"muster/board"
)

// content is what a commit of an item's branch holds, as far as stacks care.
type content struct {
	branch string
	// own is the last commit that changed the branch's own work.
	own string
	// on is the commit that the work stands on, or "" for the base. builtOn keeps that once the item below is done.
	on, builtOn string
}

// contentOf returns that of a branch's commit. A branch that has no commit of its own yet stands on its start.
func (g *git) contentOf(w board.Workspace, commit string) content {
	if c := g.contents[commit]; c.branch == w.Place.Branch {
		return c
	}
	if g.contents[commit].branch == "" {
		commit = ""
	}
	return content{branch: w.Place.Branch, on: commit, builtOn: commit}
}

// sameWork reports whether a review of one commit holds for another.
func (g *git) sameWork(a, b string) bool {
	x, y := g.contents[a], g.contents[b]
	return a == b || x.branch != "" && x.branch == y.branch && x.own == y.own && g.sameWork(x.builtOn, y.builtOn)
}

// restack returns a result only if the checks are not to run.
func (g *git) restack(it *board.Item, task board.Verify) (result board.JobResult, stops bool) {
	w, restack := task.Workspace, task.Restack
	empty := g.sound && g.contents[g.open(w)].branch != w.Place.Branch // which the real gate would not accept
	if empty || restack.Accepted != "" && g.chance(15) {
		g.advance(w) // the person has edited the worktree
	}
	head, target := g.open(w), cmp.Or(w.On, g.branches[baseBranch])
	was := g.contentOf(w, head)
	switch {
	case restack.Name == "":
	case restack.Needs != "" && !g.contains(target, restack.Needs):
		return board.JobResult{Commit: head, Missing: true}, true
	case was.on == w.On && g.contains(head, target):
	case !g.contains(head, target) && g.chance(15):
		return board.JobResult{Commit: head, Tree: head, Other: target, Conflicts: []string{"a.go"}}, true
	default:
		now := content{branch: was.branch, own: was.own, on: w.On, builtOn: w.On}
		if below := g.judge.items[it.On]; w.On == "" && below != nil && below.Phase == board.PhaseDone {
			now.builtOn = below.Head
		}
		head = g.commit(head, target)
		g.branches[w.Branch], g.contents[head] = head, now
	}
	edited := restack.Accepted != "" && g.contentOf(w, head).own != g.contentOf(w, restack.Accepted).own
	return board.JobResult{Commit: head, Edited: edited}, edited
}
