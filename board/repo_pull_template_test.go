package board

import "testing"

func TestAPullRequestFollowsTheTemplate(t *testing.T) {
	const tested = "\n\n### Testing\n\nRan it."
	for template, want := range map[string]string{
		"":                 "Closes a/b#1\n\nDid it." + tested,
		"- [ ] I am sure.": "Closes a/b#1\n\nDid it.\n\n- [ ] I am sure." + tested,
		"# Description\n<!-- Say\n# what -->\nFixes # (issue)\n## Type of change\n- [ ] Fix\n## How has this been tested?\n## Checklist\n<!-- Tick -->\n- [ ] Tests": "" +
			"# Description\n\nDid it.\n\nCloses a/b#1\n\n## Type of change\n\n- [ ] Fix\n\n## How has this been tested?\n\nRan it.\n\n## Checklist\n\n<!-- Tick -->\n- [ ] Tests",
		"**Related issue**:\n<!--\nFixes #\n-->\n**What this does**:\n```\n# test\n```": "" +
			"**Related issue**:\n\nCloses a/b#1\n\n**What this does**:\n\nDid it.\n\n```\n# test\n```" + tested,
	} {
		if got := (pullParts{summary: "Did it.", testing: "Ran it.", issue: "Closes a/b#1"}).into(template); got != want {
			t.Errorf("in %q:\n got %q\nwant %q", template, got, want)
		}
	}
}

func TestAViewsPullRequestHasWordsForATitleAndAsksNothing(t *testing.T) {
	v := &View{Name: "fix-the-login", Reply: "Fixed it.\n\nShall I add tests?"}
	for message, want := range map[string]PullText{
		"":                             {"Fix the login", "Fixed it."},
		"Give the cookie a path":       {"Give the cookie a path", "Fixed it."},
		"Set a path\n\nIt had none.\n": {"Set a path", "It had none."},
	} {
		if got := v.PullText(PullSource{Message: message}); got != want {
			t.Errorf("with the commit %q: got %q", message, got)
		}
	}
}

func TestAPullRequestLosesATokenButNoWords(t *testing.T) {
	v := &View{Name: "limits", Reply: "Adds basic rate-limiting. Tried with ghp_0123456789abcdef"}
	if got := v.PullText(PullSource{}).Body; got != "Adds basic rate-limiting. Tried with [removed]" {
		t.Errorf("got %q", got)
	}
}
