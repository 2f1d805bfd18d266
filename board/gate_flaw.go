package board

import (
	"fmt"
	"slices"
	"strings"
)

// Flaw is a way in which a commit is not the work that it stands for, whatever
// its checks would say.
type Flaw struct {
	Kind FlawKind
	// Path is relative to the top of the worktree.
	Path string
	// Detail is git's own account, if it gave one.
	Detail string
}

// FlawKind says what is wrong at a [Flaw]'s path.
type FlawKind string

const (
	FlawNested   FlawKind = "nested"   // a repository that is no submodule
	FlawLink     FlawKind = "link"     // a link to something of muster's, which no clone has
	FlawEdited   FlawKind = "edited"   // a submodule with uncommitted changes
	FlawUnpushed FlawKind = "unpushed" // a submodule at a commit that cannot be fetched
)

// needsPerson reports whether the remedy lies outside the repository, where no writer may act.
func (f Flaw) needsPerson() bool { return f.Kind == FlawEdited || f.Kind == FlawUnpushed }

// explain says what is wrong in a worktree, and what to do about it.
func (f Flaw) explain(worktree string) string {
	name := Plain(f.Path)
	there := worktree + "/" + name
	switch f.Kind {
	case FlawNested:
		return fmt.Sprintf("%s is a git repository of its own, so a commit cannot hold its files. Remove %[1]s/.git to make them part of the work.", name)
	case FlawLink:
		return fmt.Sprintf("%s is a link to a file of muster's or of this worktree, by a path that no clone has. Use a relative link within the repository.", name)
	case FlawEdited:
		return fmt.Sprintf("The submodule %s has changes that cannot be merged with this repository's. They are kept in %s. Commit and push them there, or discard them.", name, there)
	default:
		return fmt.Sprintf("The submodule %s is at a commit that cannot be fetched from its remote (%s). It is kept in %s. Push it from there.", name, Summarize(f.Detail), there)
	}
}

func explainFlaws(flaws []Flaw, worktree string) string {
	var sentences []string
	for _, f := range flaws[:min(len(flaws), maxNamedFiles)] {
		sentences = append(sentences, f.explain(worktree))
	}
	return strings.Join(sentences, "\n")
}

func rejectionForFlaws(result JobResult, worktree string) rejection {
	r := rejection{why: strings.TrimSuffix(result.Flaws[0].explain(worktree), "."), tree: result.Tree}
	r.objective = "The work cannot be committed as it is:\n" + explainFlaws(result.Flaws, worktree)
	for _, f := range result.Flaws {
		r.reasons = append(r.reasons, f.Path)
	}
	return r
}

func flawsForPerson(flaws []Flaw) []Flaw {
	return slices.DeleteFunc(slices.Clone(flaws), func(f Flaw) bool { return !f.needsPerson() })
}
