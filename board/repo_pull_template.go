package board

import (
	"slices"
	"strings"
)

// pullParts are what a pull request's body has to say. Any may be empty.
type pullParts struct{ summary, testing, issue string }

var (
	templateHeading = lazily(`^ {0,3}(?:#{1,6}\s+\S.*|\*\*[^*]+\*\*:?\s*)$`)
	// blankIssueLine is where a template has the author put the issue's number.
	blankIssueLine = lazily(`(?im)^[-* \t]*(?:close|fixe?|resolve)[sd]?:?[ \t]*(?:#[ \t]*(?:[(<\[{].*|[a-z_ ]*|0+)|<!--.*-->)?[ \t]*$`)
	onlyToTick     = lazily(`(?i)check ?list|\b(?:types?|kind) of\b|breaking|user.facing|release note|changelog`)
	aboutTesting   = lazily(`(?i)\btest|\bverif|\bvalidat|\bqa\b`)
	aboutIssue     = lazily(`(?i)\bissues?\b|\btickets?\b|\brelated\b`)
	aboutSummary   = lazily(`(?i)summary|descri|overview|\bwhat\b|\bchanges?\b|\bwhy\b|motivation|purpose|context`)
)

// templateSection is a heading of a template, and all up to the next. What comes before the first has none.
type templateSection struct{ heading, text string }

func templateSections(template string) []templateSection {
	sections, fenced, commented := []templateSection{{}}, false, false
	for line := range strings.SplitSeq(template, "\n") {
		if !fenced && !commented && templateHeading().MatchString(line) {
			sections = append(sections, templateSection{heading: line})
			continue
		}
		sections[len(sections)-1].text += line + "\n"
		if opens, closes := strings.LastIndex(line, "<!--"), strings.LastIndex(line, "-->"); !fenced && opens != closes {
			commented = opens > closes
		}
		fenced = fenced != (!commented && codeFence().MatchString(line))
	}
	return sections
}

// into puts each part under the template's heading for it, in place of the comments that prompt for it. All else in
// the template stays, and no box is ticked. Without such a heading, the testing goes last and the others first.
func (p pullParts) into(template string) string {
	sections := templateSections(template)
	fill := func(part *string, about func(string) bool) {
		i := slices.IndexFunc(sections, func(s templateSection) bool { return about(s.heading) && !onlyToTick().MatchString(s.heading) })
		if i >= 0 && *part != "" {
			sections[i].text = strings.TrimSpace(*part) + "\n\n" + strings.TrimSpace(htmlComment().ReplaceAllString(sections[i].text, ""))
			*part = ""
		}
	}
	for i, s := range sections {
		if line := blankIssueLine().FindStringIndex(s.text); line != nil && p.issue != "" && !inComment(s.text, line[0]) {
			sections[i].text, p.issue = s.text[:line[0]]+p.issue+s.text[line[1]:], ""
		}
	}
	fill(&p.issue, aboutIssue().MatchString)
	fill(&p.testing, aboutTesting().MatchString)
	fill(&p.summary, func(heading string) bool {
		return aboutSummary().MatchString(heading) && !aboutTesting().MatchString(heading) && !aboutIssue().MatchString(heading)
	})
	blocks := []string{p.summary}
	for _, s := range sections {
		blocks = append(blocks, s.heading, s.text)
	}
	// The issue goes before the rest, so that it is not what a long body loses.
	blocks = append(slices.Insert(blocks, 0, p.issue), section("Testing", p.testing))
	for i := range blocks {
		blocks[i] = strings.TrimSpace(blocks[i])
	}
	return strings.Join(slices.DeleteFunc(blocks, blank), "\n\n")
}

func inComment(text string, at int) bool {
	return strings.LastIndex(text[:at], "<!--") > strings.LastIndex(text[:at], "-->")
}
