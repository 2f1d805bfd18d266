package git

import (
	"strconv"
	"strings"
)

// WholeFiles returns the paths whose changes are all in the start of a diff that was cut. A byte that is not UTF-8 is "?" in them.
func WholeFiles(start string) map[string]bool {
	whole := map[string]bool{}
	var last []string
	for line := range strings.SplitSeq(start, "\n") {
		if names, begins := strings.CutPrefix(line, "diff --git "); begins {
			for _, path := range last {
				whole[path] = true
			}
			// Unless a rename follows, the two names are alike.
			last = []string{strings.TrimPrefix(unquoteName(names[:len(names)/2]), "a/")}
		} else if from, ok := strings.CutPrefix(line, "rename from "); ok {
			last = []string{unquoteName(from)}
		} else if to, ok := strings.CutPrefix(line, "rename to "); ok {
			last = append(last, unquoteName(to))
		}
	}
	for _, path := range last { // a file that has become a link is there twice
		delete(whole, path)
	}
	return whole
}

// unquoteName undoes git's quoting of unusual names, which is also Go's.
func unquoteName(name string) string {
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		name = unquoted
	}
	return strings.ToValidUTF8(name, "?")
}
