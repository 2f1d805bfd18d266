package board

import (
	"fmt"
	"slices"
	"strings"
)

// find returns the first row that matches, or nil.
func find[T any](rows []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(rows, matches); i >= 0 {
		return rows[i]
	}
	return nil
}

// lastIndexFunc returns the index of the last element that matches, or -1.
func lastIndexFunc[T any](list []T, matches func(T) bool) int {
	for i, element := range slices.Backward(list) {
		if matches(element) {
			return i
		}
	}
	return -1
}

// with appends to a copy, because an earlier version of the row shares the list.
func with[T any](list []T, more ...T) []T { return slices.Concat(list, more) }

func cloneEach[T any](rows []*T) []*T {
	clones := slices.Clone(rows)
	for i, row := range rows {
		clone := *row
		clones[i] = &clone
	}
	return clones
}

func commaList[ID ~string](ids []ID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = string(id)
	}
	return strings.Join(names, ", ")
}

// NameFiles lists files for a sentence: the first few, and how many more there are.
func NameFiles(paths []string) string {
	text := Plain(strings.Join(paths[:min(len(paths), maxNamedFiles)], ", "))
	if len(paths) > maxNamedFiles {
		text += fmt.Sprintf(" and %d more", len(paths)-maxNamedFiles)
	}
	return text
}
