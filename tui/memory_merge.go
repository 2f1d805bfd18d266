package tui

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// draftGap parts two boards' drafts for the same row.
const draftGap = "\n\n"

// withChanges returns stored notes, which other boards may have written to, with
// what one board has changed between before and after.
func (n *notes) withChanges(before, after notes) notes {
	merged := n.snapshot()
	merged.takeChanges(&before.machineNotes, &after.machineNotes)
	for name, far := range after.Machines {
		merged.of(name).takeChanges(cmp.Or(before.Machines[name], &machineNotes{}), far)
	}
	merged.Task = mergeText(n.Task, before.Task, after.Task)

	merged.Texts = mergeList(n.Texts, before.Texts, after.Texts)
	if len(after.Texts) > 0 && !slices.Equal(before.Texts, after.Texts) {
		merged.addText(after.Texts[len(after.Texts)-1]) // which applies the limits
	}
	if !after.Seen.Equal(before.Seen) && (after.Seen.After(n.Seen) || n.Seen.Equal(before.Seen)) {
		merged.Seen = after.Seen
	}
	if after.ByRepository != before.ByRepository {
		merged.ByRepository = after.ByRepository
	}
	return merged
}

func (n *machineNotes) takeChanges(before, after *machineNotes) {
	for _, about := range keysOf(before.Drafts, after.Drafts) {
		stored, now := n.Drafts[about], after.Drafts[about]
		if now == before.Drafts[about] {
			continue
		}
		if text := mergeText(stored.Text, before.Drafts[about].Text, now.Text); text == now.Text {
			n.setDraft(about, now)
		} else {
			n.keepText(about, text)
		}
	}
	for _, row := range keysOf(before.Comments, after.Comments) {
		n.setComments(row, mergeList(n.Comments[row], before.Comments[row], after.Comments[row]))
	}
	n.Tries = mergeList(n.Tries, before.Tries, after.Tries)
	n.Dirs = mergeChoices(n.Dirs, before.Dirs, after.Dirs)
	for agent, models := range after.Models {
		n.Models[agent] = mergeChoices(n.Models[agent], before.Models[agent], models)
	}
	if after.Agent != before.Agent {
		n.Agent = after.Agent
	}
}

func keysOf[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// mergeText replaces one board's part of a stored draft, or else adds it.
func mergeText(stored, before, after string) string {
	if before == after || stored == after {
		return stored
	}
	parts := []string{stored, after}
	if head, tail, found := strings.Cut(draftGap+stored+draftGap, draftGap+before+draftGap); found && before != "" {
		parts = []string{strings.TrimPrefix(head, draftGap), after, strings.TrimSuffix(tail, draftGap)}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), draftGap)
}

// mergeList takes out of a stored list what one board removed, and appends what it added.
func mergeList[T comparable](stored, before, after []T) []T {
	if slices.Equal(stored, before) {
		return after
	}
	merged := slices.DeleteFunc(slices.Clone(stored), func(v T) bool { return slices.Contains(before, v) && !slices.Contains(after, v) })
	for _, v := range after {
		if !slices.Contains(before, v) && !slices.Contains(merged, v) {
			merged = append(merged, v)
		}
	}
	return merged
}

// mergeChoices is for a list that has the latest first.
func mergeChoices(stored, before, after []string) []string {
	if len(after) == 0 || slices.Equal(before, after) {
		return stored
	}
	return latestFirst(mergeList(stored, before, after), after[0])
}
