package workspace

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"muster/board"
)

// within returns a test for being one of some paths, or under one of them.
func within(paths []string) func(string) bool {
	set := make(map[string]bool, len(paths))
	for _, p := range paths {
		set[path.Clean(p)] = true
	}
	return func(p string) bool {
		for p = path.Clean(p); p != "." && p != "/"; p = path.Dir(p) {
			if set[p] {
				return true
			}
		}
		return false
	}
}

func not(test func(string) bool) func(string) bool { return func(p string) bool { return !test(p) } }

func without(paths, others []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), within(others))
}

// maxNamed is how many files a message names.
const maxNamed = 20

func named(paths []string) string {
	text := board.Plain(strings.Join(paths[:min(len(paths), maxNamed)], ", "))
	if len(paths) > maxNamed {
		text += fmt.Sprintf(" and %d more", len(paths)-maxNamed)
	}
	return text
}
