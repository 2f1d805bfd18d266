// Package inspect finds what a person should look at in an item's work. It
// reads commits, never a worktree, and runs nothing of theirs.
package inspect

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"muster/board"
	"muster/coordinator/git"
)

const (
	maxFileBytes  = 20 << 20 // a larger file is a warning
	maxTextBytes  = 1 << 20  // of a script, a configuration or a test file
	maxDepth      = 8        // of scripts, recipes and includes within each other
	maxCommands   = 10000    // that are followed from an item's checks
	maxNamed      = 5        // files in a warning
	maxNameLength = 120
)

// Change is an item's own work.
type Change struct {
	Repo     git.Repo // at the top of a worktree; only its objects are read
	From, To string   // commits: the base's that the work starts from, and the work's last
	Dir      string   // where the checks run, relative to the top; "." for the top
	Checks   []string // shell commands
	Copy     []string // the copy patterns of .muster.toml
	History  bool     // the commits between From and To will reach the base too, not only To's tree
}

// work is a change that is being read.
type work struct {
	objects  *git.Objects
	old, new tree
	edits    []git.Edit
}

// Warnings returns at most one warning of each kind.
func Warnings(ctx context.Context, c Change) ([]board.Warning, error) {
	edits, err := c.Repo.Edits(ctx, c.From, c.To)
	if err != nil {
		return nil, err
	}
	var onTheWay []git.Edit
	if c.History {
		if onTheWay, err = c.Repo.EditsOnTheWay(ctx, c.From, c.To); err != nil {
			return nil, err
		}
	}
	objects, dirs := c.Repo.Objects(ctx), map[git.Object]map[string]git.Object{}
	w := &work{objects, tree{objects, git.TopOf(c.From), dirs}, tree{objects, git.TopOf(c.To), dirs}, edits}

	var warnings []board.Warning
	warn := func(kind board.WarningKind, clauses ...string) {
		if clauses = slices.DeleteFunc(clauses, func(s string) bool { return s == "" }); len(clauses) > 0 {
			warnings = append(warnings, board.Warning{Kind: kind, Text: "the work " + strings.Join(clauses, "; ")})
		}
	}
	warn(board.WarnChecksChanged, w.changedChecks(c.Checks, c.Dir).after("changes how its checks run"))
	keys, copied, large := w.sensitiveFiles(onTheWay, c.Copy)
	warn(board.WarnSensitiveFile, keys.after("adds a private key"), copied.after("adds a file that is only to be copied into worktrees"),
		large.after(fmt.Sprintf("adds a file over %d MiB", maxFileBytes>>20)))
	deleted, skipped := w.removedTests()
	warn(board.WarnTestsRemoved, deleted.after("deletes tests"), skipped.after("skips tests"))
	if err := objects.Close(); err != nil {
		return nil, err
	}
	return warnings, nil
}

type set map[string]bool

// add reports whether the name is new.
func (s set) add(name string) bool {
	had := s[name]
	s[name] = true
	return !had
}

// after names the first few files behind what is said of them, or returns "".
func (s set) after(said string) string {
	if len(s) == 0 {
		return ""
	}
	names := slices.Sorted(maps.Keys(s))[:min(len(s), maxNamed)]
	for i, name := range names {
		letters := []rune(board.Plain(name))
		if len(letters) > maxNameLength {
			letters = append([]rune("…"), letters[len(letters)-maxNameLength+1:]...)
		}
		names[i] = string(letters)
	}
	text := said + ": " + strings.Join(names, ", ")
	if more := len(s) - len(names); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// pattern is compiled on first use: every hook pays for what is done at start.
type pattern func() *regexp.Regexp

func lazily(expr string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// among reports whether a list, written with spaces, has a word.
func among(word, list string) bool {
	for each := range strings.FieldsSeq(list) {
		if each == word {
			return true
		}
	}
	return false
}
