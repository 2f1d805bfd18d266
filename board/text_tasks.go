package board

import (
	"slices"
	"strings"
)

var (
	taskLine    = lazily(`^\s*(?:[-*+]|\d+[.)])\s+\[([ xX])\]\s+(\S.*)`)
	blockStart  = lazily(`^\s*(?:$|(?:[-*+]|\d+[.)]|#+)(?:\s|$)|[<>|])`)
	codeFence   = lazily("^\\s*(`{3,}|~{3,})([^`]*)$")
	htmlComment = lazily(`(?s)<!--.*?-->`)
)

// OpenTasks returns the first [MaxCriteria] unticked entries of a Markdown text's
// task lists. One in a block of code or a comment is only an example.
func OpenTasks(text string) (tasks []string) {
	fence, continues := "", false
	for line := range strings.SplitSeq(htmlComment().ReplaceAllString(text, ""), "\n") {
		mark, task := codeFence().FindStringSubmatch(line), taskLine().FindStringSubmatch(line)
		inTask := continues
		continues = false
		switch {
		case fence != "":
			if mark != nil && strings.HasPrefix(mark[1], fence) && blank(mark[2]) {
				fence = ""
			}
		case mark != nil:
			fence = mark[1]
		case task != nil && task[1] == " " && Plain(task[2]) != "":
			tasks, continues = append(tasks, Plain(task[2])), true
		case inTask && strings.TrimLeft(line, " \t") != line && !blockStart().MatchString(line):
			tasks[len(tasks)-1], continues = tasks[len(tasks)-1]+" "+Plain(line), true
		}
	}
	return tasks[:min(len(tasks), MaxCriteria)]
}

// HasTasks reports whether a text has a task list, ticked or not.
func HasTasks(text string) bool {
	return slices.ContainsFunc(strings.Split(text, "\n"), taskLine().MatchString)
}
