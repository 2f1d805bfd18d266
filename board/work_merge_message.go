package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// trailerPrefix begins each trailer that muster writes, and no line that anyone else does.
const trailerPrefix = "Muster-"

// proposedMessage returns the commit message in a writer's report, or "".
func (r *Report) proposedMessage() string {
	if r == nil || Plain(r.Subject) == "" {
		return ""
	}
	return Summarize(r.Subject) + "\n\n" + r.Body
}

// LandingMessage is the message, less its trailers, of the commit that an item
// lands as: the person's, or else the last that a writer proposed, or else the title.
func (it *Item) LandingMessage() string {
	var proposed string
	for _, r := range it.Runs {
		if r.Status == RunSucceeded {
			proposed = cmp.Or(r.Report.proposedMessage(), proposed)
		}
	}
	lines := strings.Split(Printable(cmp.Or(strings.TrimSpace(it.Message), proposed, Plain(it.Title))), "\n")
	body := slices.DeleteFunc(lines[1:], func(line string) bool {
		return strings.HasPrefix(strings.ToLower(strings.TrimSpace(line)), strings.ToLower(trailerPrefix))
	})
	return strings.TrimSpace(lines[0] + "\n\n" + strings.TrimSpace(strings.Join(body, "\n")))
}

// trailers name the item, its agents and its checks.
func (it *Item) trailers() string {
	var lines []string
	add := func(key, value string) {
		if line := trailerPrefix + key + ": " + Summarize(Redact(value)); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	add("Item", it.ID.String())
	for _, r := range it.Runs {
		if r.Role == RoleImplement && r.View != 0 {
			add("Written-By", r.Program.Identity().String())
		}
	}
	if review := it.lastReview(); review != nil && it.hasWorkOf(review.Commit) {
		add("Reviewed-By", review.Program.Identity().String())
	}
	for _, command := range it.checksAtMerge() {
		add("Check", command)
	}
	for _, objection := range it.Overruling.Objections {
		add("Overruled", objection)
	}
	return strings.Join(lines, "\n")
}

func (it *Item) mergeMessage() string {
	message := it.LandingMessage()
	if it.Landing != LandSquash {
		message = cmp.Or(it.Message, "Merge "+Plain(it.Title))
	}
	return strings.TrimSpace(message) + "\n\n" + it.trailers() + "\n"
}

// runMessage is the message of the commit of what a Run has left.
func (it *Item) runMessage(r *Run) string {
	subject, body := Plain(it.Title), Printable(r.Note)
	if r.Action != ActionID(ActionImplement) {
		subject += " (" + r.Label() + ")"
	}
	if r.Ending != RunSucceeded {
		body = fmt.Sprintf("Unfinished: the Run was %s.", r.Ending)
	} else if proposed := r.Report.proposedMessage(); proposed != "" {
		return Printable(proposed)
	}
	return subject + "\n\n" + strings.TrimSpace(body) + "\n"
}
