package board

import "strings"

// replySummary is the beginning of the last reply, as one line. What a shell prints is no Markdown.
func (v *View) replySummary() string {
	if v.Program.Plain() {
		return Summarize(v.Reply)
	}
	return SummarizeMarkdown(v.Reply)
}

// question is the line with which a reply that asks something ends.
func (v *View) question() string {
	if v.Program.Plain() {
		return strings.TrimSpace(Printable(lastLine(v.Reply)))
	}
	return withoutMarkdown(lastLine(v.Reply))
}

// Merged reports whether a view's work has been merged, here or as its pull request, and no turn has begun since.
func (v *View) Merged() bool {
	return (v.Merging.Step == MergeLanded || v.Pull.State == PullMerged) && !v.TurnEnded.After(v.MergedAt) && !v.Session.InTurn()
}

// lastWord is what a view at rest says: that it is merged, and its last reply.
func (v *View) lastWord() string { return v.afterMerged(v.replySummary()) }

func (v *View) afterMerged(summary string) string {
	if !v.Merged() {
		return summary
	}
	return Summarize(strings.TrimSuffix("merged into "+v.Place.Base+" · "+summary, " · "))
}
