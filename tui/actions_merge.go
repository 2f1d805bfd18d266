package tui

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"muster/board"
	"muster/internal/textutil"
)

// withAcceptedRepoConfig goes on once the person has seen and accepted a repository's commands.
func (m *model) withAcceptedRepoConfig(repoConfig board.RepoConfig, place board.Place, then func()) {
	if m.state.Controls().Accepts(repoConfig, place) {
		then()
		return
	}
	lines := []string{fmt.Sprintf("%s in %s wants to run:", board.RepoConfigFile, board.Plain(m.abbreviate(cmp.Or(place.Repo, place.Dir))))}
	for _, command := range repoConfig.Commands() {
		lines = append(lines, "  $ "+verbatim(command))
	}
	m.confirm("Accept these commands?", strings.Join(lines, "\n"), func() {
		m.doThen(board.AcceptRepoConfig{Fingerprint: repoConfig.Fingerprint(place)}, then)
	})
}

// verbatim returns a command on one line, with nothing in it hidden.
func verbatim(command string) string {
	if board.Plain(command) != command {
		return strconv.Quote(command)
	}
	return command
}

func (m *model) mergeView(v *board.View) {
	m.offerMerge(v, board.MergeView{View: v.ID}, "Merge %s into %s?")
}

func (m *model) squashView(v *board.View) {
	m.offerMerge(v, board.MergeView{View: v.ID, Squash: true}, "Merge %s into %s as one commit?")
}

func (m *model) offerMerge(v *board.View, merge board.MergeView, question string) {
	if !v.Place.Isolated() {
		m.complain("%s has no worktree of its own, so there is nothing to merge", v.Name)
		return
	}
	if v.Place.Remote != "" && v.Pull.State != board.PullOpen {
		m.complain("muster never pushes to %s; %s opens a pull request", v.Place.Base, m.keys.first(scopeView, "pull request"))
		return
	}
	stakes := "Everything in its worktree is committed first. " + m.mergeStakes(v.ID, v.RepoConfig.Checks)
	if v.Place.Remote != "" {
		stakes = "GitHub merges " + v.Pull.Short() + ", if that has all of its work, and the checks and the review there allow it."
	}
	m.confirm(fmt.Sprintf(question, v.Name, v.Place.Base), stakes, func() {
		m.withAcceptedRepoConfig(v.RepoConfig, v.Place, m.doToViewAsShown(v, merge, ""))
	})
}

func (m *model) mergeStakes(id rowID, checks []string) string {
	stakes := "It is merged only if its checks pass on top of the latest base."
	if len(checks) == 0 {
		stakes = "It has no checks, so it is unchecked."
	}
	if n := len(m.memory.Comments[id.String()]); n > 0 {
		stakes = "You have " + textutil.Count(n, "comment") + " on it still unsent. " + stakes
	}
	return stakes + " Local changes that are in the way stop the merge, and are never overwritten."
}

// tellMerge says how a merge has ended, if this change is its end.
func (m *model) tellMerge(id rowID, before, after board.Merging, base, refusal string) {
	switch {
	case !before.UnderWay():
	case after.Step == board.MergeLanded && base != "":
		m.tell("merged %s into %s", m.nameOf(id), base)
	case !after.UnderWay() && refusal != "":
		m.complain("%s was not merged: %s", m.nameOf(id), board.Summarize(refusal))
	}
}

// tellCleanup says what the removal of a worktree has left, if this change is its end.
func (m *model) tellCleanup(id rowID, before, after board.Cleanup) {
	if !before.Settled() && after.Settled() && after.Note() != "" {
		m.tell("%s: %s", m.nameOf(id), board.Plain(after.Note()))
	}
}

func (m *model) overrule(it *board.Item) {
	if !m.notOver(it) {
		return
	}
	if err := it.MayOverrule(); err != nil {
		m.complain("%v", err)
		return
	}
	stakes := "You overrule:\n• " + strings.Join(it.Objections(), "\n• ")
	if it.AutoMerge {
		stakes += "\nIt then merges by itself."
	}
	m.confirm("Accept "+m.nameOf(it.ID)+" as it is?", stakes, m.doAsShown(it, board.Overrule{Item: it.ID}, it.ID.String()+" is accepted by you"))
}
